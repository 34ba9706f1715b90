// What a branch's condition says of the variables in it. After
//
//   if (n < 1 || n > 7) return;
//
// `n` keeps its name, and its range is 1 to 7; so `n * n * 4` is at most 196.
#include "analysis/machine/Machine.h"

namespace cuconst {

/// Conditions are looked into this deep.
static constexpr unsigned MaxDepth = 8;

/// The value of an expression without effects; nothing for any other.
std::optional<Value> Machine::preview(const Node &node, unsigned depth) {
  const Function &function = *frame->functionRef.function;
  if (node.op == Op::Constant || node.op == Op::Local || node.op == Op::Global)
    return evaluate(function.nodes.idOf(node));
  if (depth > MaxDepth ||
      !llvm::is_contained({Op::Load, Op::Field, Op::Convert, Op::Binary}, node.op))
    return std::nullopt;
  std::optional<Value> first = preview(function.operand(node, 0), depth + 1);
  if (!first || node.op == Op::Convert)
    return first;
  if (node.op == Op::Field)
    return first->plus(node.value);
  if (node.op == Op::Load)
    return peek(*first, node.type.bytes());
  const std::optional<Value> second = preview(function.operand(node, 1), depth + 1);
  if (!second || !first->integer() || !second->integer())
    return std::nullopt;
  return apply(node.detailAs<Operator>(), node.type, first->number, second->number);
}

static Operator negated(Operator op) {
  switch (op) {
  case Operator::Less:
    return Operator::GreaterEqual;
  case Operator::LessEqual:
    return Operator::Greater;
  case Operator::Greater:
    return Operator::LessEqual;
  case Operator::GreaterEqual:
    return Operator::Less;
  default:
    return op == Operator::Equal ? Operator::NotEqual : Operator::Equal;
  }
}

/// The operator that gives the same with its operands swapped.
static Operator mirrored(Operator op) {
  switch (op) {
  case Operator::Less:
    return Operator::Greater;
  case Operator::LessEqual:
    return Operator::GreaterEqual;
  case Operator::Greater:
    return Operator::Less;
  case Operator::GreaterEqual:
    return Operator::LessEqual;
  default:
    return op;
  }
}

/// The Op::Load under conversions that lose nothing, or null.
static const Node *readIn(const Function &function, const Node &node) {
  const bool losesNothing =
      node.op == Op::Convert && node.type.isInteger() && node.type.bits >= node.value;
  if (losesNothing)
    return readIn(function, function.operand(node, 0));
  return node.op == Op::Load && node.type.isInteger() ? &node : nullptr;
}

void Machine::narrowVariable(const Node &read, Operator op, int64_t limit) {
  const std::optional<Value> address = preview(frame->functionRef->operand(read, 0));
  std::optional<Value> held = address ? peek(*address, read.type.bytes()) : std::nullopt;
  if (!held || held->isPointer() || held->number.value())
    return;
  // The range of exact rows has to cover the inactive lanes too.
  if (held->number.exact && !held->number.isUniform())
    return;
  Number &number = held->number = bound(held->number, read.type);
  const int64_t high = op == Operator::Less                                 ? limit - 1
                       : op == Operator::LessEqual || op == Operator::Equal ? limit
                                                                            : Unbounded;
  const int64_t low = op == Operator::Greater                                 ? limit + 1
                      : op == Operator::GreaterEqual || op == Operator::Equal ? limit
                                                                              : -Unbounded;
  if (std::max(low, number.low) > std::min(high, number.high))
    return;
  // A loop's own bound is no promise that the loop gets there.
  if (high < number.high && !wideningLoops)
    number.sources |= FromGuard;
  number.low = std::max(low, number.low);
  number.high = std::min(high, number.high);
  editContents(address->object).write({address->number.base, read.type.bytes(), *held});
}

/// The ranges of the variables in a test that we cannot follow say too much from now on.
void Machine::markAsTested(const Node &expression, unsigned depth) {
  const Function &function = *frame->functionRef.function;
  if (expression.op != Op::Load) {
    const bool isArithmetic = expression.op == Op::Binary || expression.op == Op::Convert;
    for (const NodeId operand : isArithmetic &&depth < MaxDepth ? function.operandsOf(expression)
                                                                : llvm::ArrayRef<NodeId>())
      markAsTested(function.nodes[operand], depth + 1);
    return;
  }
  const std::optional<Value> address = preview(function.operand(expression, 0));
  std::optional<Value> held = address ? peek(*address, expression.type.bytes()) : std::nullopt;
  if (!held || held->isPointer() || held->number.value() || held->number.sources & FromUnseen)
    return;
  held->number.sources |= FromUnseen;
  editContents(address->object).write({address->number.base, expression.type.bytes(), *held});
}

static bool mayWrite(const Function &function, const Node &node, unsigned depth) {
  return depth > MaxDepth || llvm::is_contained({Op::Store, Op::Copy, Op::Call}, node.op) ||
         llvm::any_of(function.operandsOf(node), [&](NodeId each) {
           return mayWrite(function, function.nodes[each], depth + 1);
         });
}

void Machine::narrow(const Node &condition, bool truth, unsigned depth) {
  const Function &function = *frame->functionRef.function;
  if (!depth && mayWrite(function, condition, 0))
    return;
  const auto operand = [&](size_t position) -> const Node & {
    return function.operand(condition, position);
  };
  const auto isConstant = [](const Node &node, bool value) {
    return node.op == Op::Constant && (node.value != 0) == value;
  };
  if (condition.op == Op::Convert)
    return narrow(operand(0), truth, depth + 1);
  if (condition.op == Op::If) {
    // `a && b` that holds, or `a || b` that does not.
    if (isConstant(operand(truth ? 2 : 1), !truth)) {
      narrow(operand(0), truth, depth + 1);
      narrow(operand(truth ? 1 : 2), truth, depth + 1);
    }
    return;
  }
  if (condition.op != Op::Binary || !isComparison(condition.detailAs<Operator>()) ||
      !condition.type.isInteger())
    return;
  const Operator op =
      truth ? condition.detailAs<Operator>() : negated(condition.detailAs<Operator>());
  const bool isNot =
      isConstant(operand(1), false) && (op == Operator::Equal || op == Operator::NotEqual);
  if (isNot && !readIn(function, operand(0)))
    return narrow(operand(0), op == Operator::NotEqual, depth + 1);
  for (const size_t side : {0, 1}) {
    const Node *read = readIn(function, operand(side));
    const std::optional<Value> limit = read ? preview(operand(1 - side)) : std::nullopt;
    if (!limit || !limit->integer() || std::abs(limit->number.base) > INT32_MAX)
      continue;
    const Operator seen = side ? mirrored(op) : op;
    // As an unsigned number, a negative one is above every limit.
    const bool mayWrap =
        read->type.kind == Scalar::Signed && condition.type.kind == Scalar::Unsigned;
    if (!mayWrap || seen == Operator::Less || seen == Operator::LessEqual)
      narrowVariable(*read, seen, limit->number.base);
    return;
  }
  if (distrustsTestedValues)
    markAsTested(condition);
}

} // namespace cuconst
