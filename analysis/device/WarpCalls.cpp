// Calls and warp-level intrinsics in device code.
#include "analysis/device/WarpRun.h"

#include "analysis/ir/Text.h"
#include "analysis/link/Relevance.h"
#include "analysis/machine/NumberRows.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

/// A run that is over budget still enters a function of this many nodes that calls nothing.
static constexpr size_t SmallFunction = 128;

static unsigned sourceLane(Intrinsic kind, unsigned lane, int64_t operand, unsigned width) {
  const unsigned first = lane / width * width;
  const int64_t requested = kind == Intrinsic::Shuffle       ? first + (operand & (width - 1))
                            : kind == Intrinsic::ShuffleUp   ? lane - operand
                            : kind == Intrinsic::ShuffleDown ? lane + operand
                                                             : lane ^ (operand & 31);
  const bool isOutside =
      requested >= first + width || (kind != Intrinsic::ShuffleXor && requested < first);
  return isOutside ? lane : requested;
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
  const auto kind = node.detailAs<Intrinsic>();
  const std::array<Number, 3> &size = builtins["blockDim"];
  const auto threads = [&] {
    return apply(Operator::Multiply, UInt32, size[0],
                 apply(Operator::Multiply, UInt32, size[1], size[2]));
  };
  const Site site = siteOf(node);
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
      result.number.sources = FromData | FromMemory;
    break;
  case Intrinsic::Atomic:
    if (!interceptWrite(operands[0], 4, operands.back(), site))
      clobber(operands[0]);
    result = bound(Number::scattered(freshTerm(), FromData | FromMemory), node.type);
    break;
  case Intrinsic::Fetch:
    result = bound(fetch(operands[0], site).number, node.type);
    break;
  case Intrinsic::Shuffle:
  case Intrinsic::ShuffleUp:
  case Intrinsic::ShuffleDown:
  case Intrinsic::ShuffleXor:
    result = shuffle(kind, operands[0].number, operands[1].number, operands[2].number);
    result.origin = operands[0].origin ? operands[0].origin : site;
    return result;
  default:
    llvm::for_each(operands, [&](const Value &operand) { escape(operand); });
    return bound(unknown().number, node.type);
  }
  result.origin = site;
  return result;
}

static bool isOfTemplateLibrary(const Function &function) {
  return llvm::is_contained({"std", "cuda", "thrust", "cub"},
                            llvm::StringRef(function.scope).split("::").first);
}

/// A template takes a pointer to what is not const, although it only reads.
static bool keepsNoAddress(const Function &function) {
  return function.name == "memcpy" || isOfTemplateLibrary(function);
}

/// An object of a library, such as a span or an iterator, may hold the address of what it reads.
static bool isView(const Argument &argument) {
  return argument.isOneObject() && !argument.type->libraryName.empty();
}

void WarpRun::noteReadAsBits(const Value &value) {
  const ObservedRead *read = value.isConverted ? nullptr : readsById[value.loadedFrom];
  if (const Symbol *symbol = read ? read->symbol : constantAt(value))
    seen.sightings.readAsBits.insert(symbol);
}

Value WarpRun::libraryCall(const Call &call) {
  if (std::optional<Value> computed = calculate(call))
    return *computed;
  const Function &callee = *call.callee.function;
  if (const Api *api = apiOf(callee); api && api->is<model::BitCast, model::HostCopy>())
    for (const Argument &argument : call.arguments)
      noteReadAsBits(argument.value);
  const bool writesMemory = callee.name == "memcpy" || callee.name == "memset";
  if (writesMemory && interceptWrite(call.arguments[0].value, 1, {}, call.site)) {
    if (call.arguments.size() > 1 && constantAt(call.arguments[1].value))
      recordUnseenRead(call.arguments[1].value, call.site);
    return call.arguments[0].value;
  }
  // The C library and the math functions give equal results for equal arguments.
  const bool isPure =
      (callee.scope.empty() || callee.scope == "std" || callee.scope.starts_with("__half")) &&
      call.arguments.size() > callee.hasResultAddress && callee.name != "malloc" &&
      !callee.name.starts_with("__nvvm") && !callee.name.starts_with("__match");
  Value result = isPure ? Number::uniform(freshTerm()) : unknown().number;
  const bool isTexture = callee.name.starts_with("tex") || callee.name.starts_with("surf");
  bool readsMemory = isTexture;
  // Which elements of a range each lane gets is the library's affair.
  const auto anywhereIn = [&](Value range) {
    range.number = unknown().number;
    return range;
  };
  for (const Argument &argument : llvm::drop_begin(call.arguments, callee.hasResultAddress)) {
    Value input = argument.value;
    if (const Symbol *symbol = constantAt(input)) {
      const bool isRange = argument.type->isPointer() && isOfTemplateLibrary(callee);
      recordUnseenRead(isRange ? anywhereIn(input) : input, call.site);
      if (argument.passing == Passing::Writable && !keepsNoAddress(callee))
        seen.sightings.escaped.insert(symbol);
    } else if (input.object && objects[input.object].kind == Object::Local) {
      if (isView(argument))
        for (const Cell &cell :
             contents(input.object).slice(input.number.base, argument.type->size))
          if (constantAt(cell.value))
            recordUnseenRead(anywhereIn(cell.value), call.site);
      const Value held = contents(input.object).summarise();
      input.number = mix(0, input.number, held.number);
      input.origin = held.origin;
      readsMemory = true;
    }
    const bool addsData = input.number.sources & ~result.number.sources & FromData;
    if (!input.number.isUniform() && (result.number.isUniform() || addsData))
      result.origin = input.origin;
    result.number = mix(0, result.number, input.number);
  }
  if (!result.number.isUniform()) {
    result.number.sources |= readsMemory ? FromData : 0;
    result.number.sources |= isTexture ? FromMemory : 0;
    if (isTexture || !result.origin)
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

/// A run that is over budget still enters what leads to a symbol, or is handed one.
bool WarpRun::isWorthEntering(const Call &call) {
  const Function &callee = *call.callee.function;
  // A run that has spent its budget on unrolling should still see what a quick run sees.
  const bool hasBudget = budget.trips > 1 ? budget.spent < 3 * budget.steps : !isOverBudget();
  if (hasBudget || !code.effects.of(callee).reads.empty() ||
      (callee.callees.empty() && callee.nodes.size() <= SmallFunction))
    return true;
  bool carriesSymbol = false;
  for (const Argument &argument : call.arguments)
    forEachReachable(argument.value, [&](const Value &reached) {
      carriesSymbol |= constantAt(reached) != nullptr;
    });
  return carriesSymbol;
}

static Reason reasonFor(const Call &call) {
  if (!call.callee)
    return {Gap::UnseenCode, call.site,
            "the target of this indirect call is not known, so its effect on reads of constant "
            "memory is not checked; review it, then add NOLINT(unseen-code)"};
  if (call.callee->body)
    return {Gap::Budget, call.site,
            text("this call of '{0}' is nested too deeply to analyse, and may compute an index "
                 "into constant memory; review it, then add NOLINT(budget)",
                 call.callee->name)};
  return {Gap::UnseenCode, call.site,
          text("the device function '{0}' has no body here, and may pick the element that is "
               "read; lint the file that defines it too",
               call.callee->name),
          call.callee, nameHash(call.callee->name)};
}

Value WarpRun::skipCall(const Call &call) {
  if (call.callee && call.callee->body)
    seen.sightings.skipped.insert(call.callee.function);
  else if (!call.callee && slice)
    giveUp();
  Number result = unknown().number;
  result.reason = reasons.add(reasonFor(call));
  for (const Argument &argument : call.arguments) {
    forEachReachable(argument.value, [&](const Value &reached) {
      const Symbol *symbol = constantAt(reached);
      if (!symbol)
        return;
      // We do not know the parameters of a function whose header is missing. One member or
      // element is taken to be passed as a value.
      if (call.callee && call.callee->isUndeclared && !argument.type->isPointer() &&
          !argument.type->isArray) {
        recordRead(reached, 1, call.site);
        return;
      }
      Value anywhere = reached;
      anywhere.number = result;
      recordRead(anywhere, 1, call.site);
      if (argument.passing != Passing::ReadOnly)
        seen.sightings.escaped.insert(symbol);
    });
    if (argument.passing != Passing::ReadOnly)
      clobber(argument.value, Unbounded, result);
  }
  return bound(result, call.type);
}

Value WarpRun::call(const Call &call) {
  if (call.callee && call.callee->isSystem && !call.callee->body)
    return libraryCall(call);
  if (!call.callee)
    noteSlowPlace(call.site);
  const FunctionRef callee =
      call.callee ? code.program.graph.resolve(call.callee).onDevice() : FunctionRef();
  std::optional<Call> linked;
  if (callee.function != call.callee.function)
    linked.emplace(call).callee = callee;
  const Call &made = linked ? *linked : call;
  if (!callee || !hasRoomFor(*callee.function) || !isWorthEntering(made))
    return skipCall(made);
  seen.sightings.entered.insert(callee.function);
  if (slice)
    slice->prepare(callee);
  return enter(made);
}

} // namespace cuconst
