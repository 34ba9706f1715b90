// Evaluates arithmetic library functions and CUDA intrinsics for Machine, the abstract interpreter,
// so that an index such as `table[min(threadIdx.x, 3)]` stays known. A Number describes a value in
// all 32 lanes of a warp; a Lane `x` holds the arguments in one lane, as x[0], x[1] and x[2].
#include "analysis/machine/Machine.h"
#include "analysis/machine/NumberRows.h"

#include "llvm/ADT/StringSwitch.h"

#include <bit>
#include <cmath>

namespace cuconst {
namespace {

/// A function that can be evaluated lane by lane when all its arguments are known.
struct Calculation {
  llvm::StringLiteral name;
  unsigned operands;
  int64_t (*function)(Lane);
  /// If not zero, the result lies in [0, most] even for unknown arguments, as 0 to 32 for __popc.
  int64_t most = 0;
};

uint32_t word(int64_t value) { return static_cast<uint32_t>(value); }

/// Applies a floating-point function. A lane stores a float or a double as the bits of a double.
template <double (*Function)(double)> int64_t onReal(Lane x) {
  return std::bit_cast<int64_t>(Function(std::bit_cast<double>(x[0])));
}

/// sqrtf: the root is rounded to single precision.
double singleRoot(double x) { return std::sqrt(static_cast<float>(x)); }

/// __byte_perm(a, b, s): nibble i of `s` picks result byte i from `a` (0 to 3) or `b` (4 to 7).
int64_t permuteBytes(Lane x) {
  const uint64_t bytes = uint64_t{word(x[1])} << 32 | word(x[0]);
  uint32_t result = 0;
  for (unsigned i = 0; i < 4; ++i)
    result |= (bytes >> 8 * (x[2] >> 4 * i & 7) & 255) << 8 * i;
  return result;
}

constexpr std::array<Calculation, 20> Calculations{{
    {"__popc", 1, [](Lane x) -> int64_t { return std::popcount(word(x[0])); }, 32},
    {"__clz", 1, [](Lane x) -> int64_t { return std::countl_zero(word(x[0])); }, 32},
    {"__ffs", 1,
     [](Lane x) -> int64_t { return word(x[0]) ? std::countr_zero(word(x[0])) + 1 : 0; }, 32},
    {"__brev", 1, [](Lane x) -> int64_t { return llvm::reverseBits(word(x[0])); }},
    {"__umulhi", 2,
     [](Lane x) -> int64_t { return word(uint64_t{word(x[0])} * word(x[1]) >> 32); }},
    {"__byte_perm", 3, permuteBytes},
    {"floorf", 1, onReal<std::floor>},
    {"floor", 1, onReal<std::floor>},
    {"ceilf", 1, onReal<std::ceil>},
    {"ceil", 1, onReal<std::ceil>},
    {"roundf", 1, onReal<std::round>},
    {"round", 1, onReal<std::round>},
    {"truncf", 1, onReal<std::trunc>},
    {"trunc", 1, onReal<std::trunc>},
    {"fabsf", 1, onReal<std::fabs>},
    {"fabs", 1, onReal<std::fabs>},
    {"sqrtf", 1, onReal<singleRoot>},
    {"sqrt", 1, onReal<std::sqrt>},
    {"log2", 1, onReal<std::log2>},
    {"exp2", 1, onReal<std::exp2>},
}};

} // namespace

/// Returns the result of the call, which may be only partly known. Returns nullopt if the function
/// is not modelled here, or if an argument is a pointer to an object or is an aggregate.
std::optional<Value> Machine::calculate(const Call &call) {
  const std::string &name = call.callee->name;
  llvm::SmallVector<Number, 3> numbers;
  Value result;
  for (const Argument &argument : call.arguments) {
    if (argument.value.object || argument.passing == Passing::Aggregate)
      return std::nullopt;
    numbers.push_back(argument.value.number);
    // Pass on the source location at which the value began to differ between lanes.
    if (!numbers.back().isUniform())
      result.origin = argument.value.origin;
  }
  const auto op = llvm::StringSwitch<std::optional<Operator>>(name)
                      .Cases({"min", "umin", "llmin", "ullmin", "fminf", "fmin"}, Operator::Min)
                      .Cases({"max", "umax", "llmax", "ullmax", "fmaxf", "fmax"}, Operator::Max)
                      .Cases({"__mul24", "__umul24"}, Operator::Multiply)
                      .Default(std::nullopt);
  const auto converted = [&](size_t i) {
    return convert(numbers[i], call.arguments[i].type->leaf, call.type);
  };
  // __mul24 and __umul24 ignore the top byte of each operand. Treat them as a plain multiplication
  // unless an operand is known not to fit in 24 bits.
  const auto isTooWide = [&](int64_t value) {
    return name == "__umul24" ? !llvm::isUInt<24>(value) : !llvm::isInt<24>(value);
  };
  const auto hasTooWideLane = [&](const Number &each) {
    return each.isConcrete() &&
           (each.rows ? llvm::any_of(*each.rows,
                                     [&](const Row &row) { return llvm::any_of(row, isTooWide); })
                      : isTooWide(each.base));
  };
  if (op == Operator::Multiply && llvm::any_of(numbers, hasTooWideLane))
    return std::nullopt;
  if (op && numbers.size() == 2) {
    result.number = apply(*op, call.type, converted(0), converted(1));
    return result;
  }
  // Compute abs(x) as max(x, -x), which also works when only the range of x is known.
  if ((name == "abs" || name == "labs" || name == "llabs") && numbers.size() == 1) {
    const Number negated = apply(Operator::Subtract, call.type, Number::constant(0), converted(0));
    result.number = apply(Operator::Max, call.type, converted(0), negated);
    return result;
  }
  for (const Calculation &known : Calculations) {
    // Skip an overload that mixes integers and floats, such as sqrt(int): no entry converts them.
    if (known.name != name || known.operands != numbers.size() ||
        (call.type.kind == Scalar::Float) != (call.arguments[0].type->leaf.kind == Scalar::Float))
      continue;
    // `mix` builds the fallback: an unknown value identified by the table index and the arguments,
    // so equal arguments give equal results. If all arguments are known, `mapLanes` replaces it.
    llvm::SmallVector<const Number *, 3> operands;
    for (const Number &number : numbers) {
      operands.push_back(&number);
      result.number = mix(&known - Calculations.data(), result.number, number);
    }
    if (const std::optional<Number> exact = mapLanes(operands, known.function)) {
      result.number = *exact;
    } else if (known.most) {
      result.number.low = 0;
      result.number.high = known.most;
    } else {
      result.number = bound(result.number, call.type);
    }
    return result;
  }
  return std::nullopt;
}

} // namespace cuconst
