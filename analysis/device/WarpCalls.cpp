// Calls and warp-level intrinsics in device code.
#include "analysis/machine/NumberRows.h"
#include "analysis/device/WarpRun.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cuconst {

static unsigned sourceLane(Intrinsic kind, unsigned lane, int64_t operand, unsigned width) {
  const unsigned first = lane / width * width;
  const int64_t wanted = kind == Intrinsic::Shuffle       ? first + (operand & (width - 1))
                         : kind == Intrinsic::ShuffleUp   ? lane - operand
                         : kind == Intrinsic::ShuffleDown ? lane + operand
                                                          : lane ^ (operand & 31);
  const bool isOutside =
      wanted >= first + width || (kind != Intrinsic::ShuffleXor && wanted < first);
  return isOutside ? lane : wanted;
}

/// Lanes of one group of `width` hold the same number.
static Number groupsOf(int64_t width) {
  Row groups;
  for (unsigned lane = 0; lane < WarpSize; ++lane)
    groups[lane] = lane / std::max<int64_t>(width, 1);
  return Number::known(groups, 0);
}

Number WarpRun::shuffle(Intrinsic kind, const Number &value, const Number &lane,
                        const Number &width) {
  const int64_t lanes = width.value().value_or(0);
  if (value.isUniform())
    return value;
  if (lanes < 1 || lanes > WarpSize || !llvm::isPowerOf2_64(lanes))
    return unknown().number;
  Number result = value;
  if (lane.isConcrete() && (!lane.rows || lane.rows->size() == 1)) {
    const Row operands = rowsOf(lane)[0];
    auto rows = std::make_shared<Rows>(*value.rows);
    for (auto [to, from] : llvm::zip(*rows, *value.rows))
      for (unsigned each = 0; each < WarpSize; ++each)
        to[each] = from[sourceLane(kind, each, operands[each], lanes)];
    result.rows = rows;
    if (!result.exact)
      result.term = freshTerm();
    result.exchanged = kind == Intrinsic::ShuffleXor ? value.identity() : 0;
    return normalise(result);
  }
  result = kind == Intrinsic::Shuffle
               ? mix(freshTerm(), apply(Operator::And, UInt32, lane, Number::constant(lanes - 1)),
                     groupsOf(lanes))
               : Number::scattered(freshTerm(), lane.sources);
  result.exchanged = kind == Intrinsic::ShuffleXor ? value.identity() : 0;
  result.low = value.low;
  result.high = value.high;
  result.limit = std::min<unsigned>(result.limit, countWays(value, Active{}).max);
  if (!result.isUniform())
    result.sources |= value.sources;
  return result;
}

Value WarpRun::intrinsic(const Node &node, llvm::ArrayRef<Value> operands) {
  const auto kind = static_cast<Intrinsic>(node.detail);
  const std::array<Number, 3> &size = builtins["blockDim"];
  const auto threads = [&] {
    return apply(Operator::Multiply, UInt32, size[0],
                 apply(Operator::Multiply, UInt32, size[1], size[2]));
  };
  const Site site{&module, node.place};
  Value result = Number::uniform(freshTerm(), 0, INT32_MAX);
  switch (kind) {
  case Intrinsic::Uniform:
    break;
  case Intrinsic::RankInBlock:
    result = rank;
    break;
  case Intrinsic::RankInGrid:
    result = apply(Operator::Add, Int64, rank,
                   apply(Operator::Multiply, Int64, result.number, threads()));
    break;
  case Intrinsic::BlockSize:
    result = threads();
    break;
  case Intrinsic::Vote:
    result = bound(mix(freshTerm(), groupsOf(operands[1].number.base)), node.type);
    if (!result.number.isUniform())
      result.number.sources = FromData;
    break;
  case Intrinsic::Atomic:
    if (!interceptWrite(operands[0], 4, operands.back(), site))
      clobber(operands[0]);
    result = bound(Number::scattered(freshTerm(), FromData), node.type);
    break;
  case Intrinsic::Fetch:
    result = bound(fetch(operands[0], site).number, node.type);
    break;
  default:
    result = shuffle(kind, operands[0].number, operands[1].number, operands[2].number);
  }
  result.origin = site;
  return result;
}

Value WarpRun::libraryCall(const Call &call) {
  if (std::optional<Value> computed = calculate(call))
    return *computed;
  const Function &callee = *call.callee.function;
  if (callee.name == "memcpy" || callee.name == "memset")
    if (interceptWrite(call.arguments[0].value, 1, {}, call.site))
      return call.arguments[0].value;
  // The C library and the math functions give equal results for equal arguments.
  const bool isPure =
      (callee.scope.empty() || callee.scope == "std" || callee.scope.starts_with("__half")) &&
      call.arguments.size() > callee.hasResultAddress && callee.name != "malloc" &&
      !callee.name.starts_with("__nvvm") && !callee.name.starts_with("__match");
  Value result = isPure ? Number::uniform(freshTerm()) : unknown().number;
  bool readsMemory = callee.name.starts_with("tex") || callee.name.starts_with("surf");
  for (const Argument &argument : llvm::drop_begin(call.arguments, callee.hasResultAddress)) {
    Value input = argument.value;
    if (const Variable *symbol = constantAt(input)) {
      // The function reads there, at a cost that we do not know.
      Value somewhere = input;
      somewhere.number.sources |= FromUnseen;
      recordRead(somewhere, 1, call.site);
      if (argument.passing == Passing::Writable && callee.name != "memcpy")
        seen.escaped.insert(symbol);
    } else if (input.object && objects[input.object].kind == Object::Local) {
      input.number = mix(0, input.number, contents(input.object).summarise().number);
      readsMemory = true;
    }
    result.number = mix(0, result.number, input.number);
  }
  if (!result.number.isUniform()) {
    result.number.sources |= readsMemory ? FromData : 0;
    result.origin = call.site;
    // We cannot tell how few values a function of the position has.
    if (!(result.number.sources & FromData))
      result.number.sources |= FromUnseen;
  }
  for (const Argument &argument : call.arguments)
    if (const Object &object = objects[argument.value.object];
        argument.passing == Passing::Writable && argument.value.object &&
        object.kind == Object::Local) {
      Value whole = argument.value;
      whole.number = Number::constant(0);
      const Number before = contents(whole.object).summarise().number;
      Value written = result;
      written.number = mix(freshTerm(), result.number, before);
      store(whole, {0, object.size > 0 ? object.size : Unbounded, written, true}, {});
    }
  // A pointer or reference from a library may lead anywhere.
  if (call.type == Address)
    return unknown();
  result.number = bound(result.number, call.type);
  return result;
}

Value WarpRun::call(const Call &call) {
  if (call.callee && call.callee->isSystem)
    return libraryCall(call);
  if (call.callee && canEnter(*call.callee.function)) {
    seen.entered.insert(call.callee.function);
    const Value returned = enter(call);
    if (!call.callee->isBroken)
      return returned;
  } else if (call.callee) {
    seen.skipped.insert(call.callee.function);
  } else if (sketch) {
    giveUp();
  }
  for (const Argument &argument : call.arguments) {
    forEachReachable(argument.value, [&](const Value &reached) {
      if (const Variable *symbol = constantAt(reached);
          symbol && argument.passing != Passing::ReadOnly)
        seen.escaped.insert(symbol);
    });
    if (argument.passing != Passing::ReadOnly)
      clobber(argument.value);
  }
  return bound(unknown().number, call.type);
}

} // namespace cuconst
