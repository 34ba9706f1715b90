#include "analysis/machine/Scalars.h"

#include "analysis/machine/NumberRows.h"

namespace cuconst {

template <class T> static std::optional<T> computeCommon(Operator op, T a, T b) {
  switch (op) {
  case Operator::Min:
    return std::min(a, b);
  case Operator::Max:
    return std::max(a, b);
  case Operator::Less:
    return a < b;
  case Operator::LessEqual:
    return a <= b;
  case Operator::Greater:
    return a > b;
  case Operator::GreaterEqual:
    return a >= b;
  case Operator::Equal:
    return a == b;
  case Operator::NotEqual:
    return a != b;
  case Operator::Add:
    return a + b;
  case Operator::Subtract:
    return a - b;
  case Operator::Divide:
    return b == 0 ? 0 : a / b;
  default:
    return std::nullopt;
  }
}

int64_t compute(Operator op, Scalar type, int64_t x, int64_t y) {
  if (type.kind == Scalar::Float) {
    const auto a = std::bit_cast<double>(x);
    const auto b = std::bit_cast<double>(y);
    const double result = computeCommon(op, a, b).value_or(a * b);
    return isComparison(op) ? result != 0 : fromDouble(result, type);
  }
  const auto widened = [&](int64_t v) {
    return type.kind == Scalar::Unsigned ? Wide{static_cast<uint64_t>(v)} : Wide{v};
  };
  const Wide a = widened(x);
  const Wide b = widened(y);
  const bool shiftsOut = y < 0 || y >= type.bits;
  switch (op) {
  case Operator::Multiply:
    return wrap(static_cast<uint64_t>(x) * static_cast<uint64_t>(y), type);
  case Operator::Remainder:
    return b == 0 ? 0 : wrap(a % b, type);
  case Operator::ShiftLeft:
    return shiftsOut ? 0 : wrap(static_cast<uint64_t>(x) << y, type);
  case Operator::ShiftRight:
    return wrap(a >> (shiftsOut ? 64 : y), type);
  case Operator::And:
    return x & y;
  case Operator::Or:
    return x | y;
  case Operator::Xor:
    return x ^ y;
  default:
    return wrap(computeCommon(op, a, b).value_or(0), type);
  }
}

} // namespace cuconst
