// Setting a warp up: its lanes, its arguments and the variables that it sees.
#include "analysis/device/WarpRun.h"

#include "analysis/ir/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cuconst {

WarpRun::WarpRun(const DeviceCode &code, const Warps &warps, Budget budget)
    : Machine(budget), code(code), warps(warps) {
  distrustsTestedValues = false;
}

void WarpRun::placeLanes() {
  const Extent &block = warps.block;
  const Extent &given = warps.launch->block;
  const auto anyBelow = [&](int64_t count, int64_t step = 1) {
    Number number =
        count <= step ? Number::constant(0) : Number::uniform(freshTerm(), 0, count - step, step);
    number.sources = FromPosition;
    return number;
  };
  Row row;
  std::iota(row.begin(), row.end(), 0);
  const Number lanes = Number::known(row, FromPosition);
  std::array<Number, 3> &thread = builtins["threadIdx"];
  if (warps.index) {
    rank = apply(Operator::Add, UInt32, lanes, Number::constant(*warps.index * WarpSize));
    Number rest = rank;
    for (const size_t axis : {0, 1, 2}) {
      thread[axis] = apply(Operator::Remainder, UInt32, rest, Number::constant(block[axis]));
      rest = apply(Operator::Divide, UInt32, rest, Number::constant(block[axis]));
      if (axis && !given[axis] && block[axis] == 1)
        thread[axis] = anyBelow(MaxThreads);
    }
    if (const int64_t left = warps.threads() - *warps.index * WarpSize; left < WarpSize)
      state.active.options = {(LaneMask{1} << left) - 1};
    return;
  }
  rank = apply(Operator::Add, UInt32, lanes, anyBelow(warps.inBlock() * WarpSize, WarpSize));
  for (const size_t axis : {0, 1, 2}) {
    thread[axis] = anyBelow(given[axis] ? block[axis] : MaxThreads);
    if (block[0] % WarpSize && block[axis] > 1) {
      thread[axis] = Number::scattered(freshTerm(), FromPosition);
      thread[axis].low = 0;
      thread[axis].high = block[axis] - 1;
    }
  }
  if (block[0] % WarpSize == 0)
    thread[0] = given[1] == 1 && given[2] == 1
                    ? rank
                    : apply(Operator::Add, UInt32, lanes, anyBelow(block[0], WarpSize));
}

void WarpRun::placeBlock() {
  const auto launched = [&](int64_t first, int64_t last, int64_t step = 1) {
    Number number =
        first == last ? Number::constant(first) : Number::uniform(freshTerm(), first, last, step);
    number.sources = FromLaunch;
    return number;
  };
  for (const size_t axis : {0, 1, 2}) {
    const int64_t threads = warps.launch->block[axis];
    const int64_t step = !axis && warps.block[0] % WarpSize == 0 ? WarpSize : 1;
    builtins["blockDim"][axis] =
        threads ? launched(threads, threads) : launched(step, MaxThreads, step);
    const int64_t blocks = warps.launch->grid[axis];
    builtins["gridDim"][axis] = blocks ? launched(blocks, blocks) : launched(1, MaxBlocks[axis]);
    Number &index = builtins["blockIdx"][axis];
    index = launched(warps.blocks[axis].first, warps.blocks[axis].last);
    if (blocks != 1)
      index.sources |= FromBlock;
  }
}

Argument WarpRun::entryArgument(FunctionRef entry, size_t position) {
  const Module &module = *entry.module;
  const Local &local = entry->locals[Function::parameter(position)];
  const Type &type = module.types[local.type];
  const bool isFunctor = entry->side != Side::Kernel && warps.launch->site;
  if (entry->side != Side::Kernel && !isFunctor)
    return {unknown()};
  const auto inObject = [&](Object::Kind kind, const Value &everywhere) {
    const Value address = pointerTo({.kind = kind,
                                     .size = type.size,
                                     .site = {&module, local.place},
                                     .name = &module.strings[local.name]},
                                    {});
    state.locals.edit(address.object) = Contents({0, Unbounded, everywhere, true});
    return address;
  };
  Value value = Number::uniform(freshTerm());
  if (isFunctor && position < entry->hiddenParameters())
    return {inObject(Object::Local, value)};
  if (isFunctor) {
    const bool isIndex = warps.launch->passesIndex && position == entry->hiddenParameters();
    value = isIndex ? apply(Operator::Add, Int64, rank,
                            Number::uniform(freshTerm(), 0, INT32_MAX - MaxThreads))
                    : Number::scattered(freshTerm(), FromData | FromMemory);
    value.origin = {&module, local.place};
    if (local.passing == Passing::Aggregate || type.name.ends_with("&"))
      return {inObject(Object::Local, isIndex ? unknown() : value)};
    return {value};
  }
  value.number = bound(value.number, type.leaf);
  if (local.passing == Passing::Aggregate)
    value = inObject(Object::Parameter, Number::uniform(freshTerm()));
  const auto give = [&](const KnownBytes &known, Number number) {
    number.sources = FromLaunch;
    if (known.parameter == position && value.object)
      state.locals.edit(value.object).write({known.offset, known.size, number});
    else if (known.parameter == position)
      value = number;
  };
  for (const KnownBytes &known : warps.launch->arguments)
    give(known, Number::constant(known.value));
  for (const KnownBytes &pointer :
       warps.values ? warps.launch->pointers : std::vector<KnownBytes>())
    give(pointer, Number::uniform(freshTerm(), 1, Unbounded / 2));
  return {value};
}

Observations WarpRun::run(FunctionRef entry) {
  placeLanes();
  placeBlock();
  Call start{.callee = entry};
  for (size_t position = 0; position < entry->parameterCount; ++position)
    start.arguments.push_back(entryArgument(entry, position));
  seen.sightings.entered.insert(entry.function);
  enter(start);
  countWork();
  localCopies.addIdle(seen.extents);
  seen.steps = budget.spent;
  if (budget.refusal && !isBrief) {
    const Reason reason{
        Gap::Budget, budget.refusal,
        text("the analysis of '{0}' reached its step limit, so its reads from here on are "
             "not checked; review them, then add NOLINT(budget)",
             entry->name)};
    for (const unsigned index : code.effects.of(*entry.function).reads)
      blame(code.program.variables[index], reason);
  }
  return std::move(seen);
}

Observations WarpRun::runBriefly(FunctionRef entry) {
  isBrief = true;
  return run(entry);
}

std::optional<Observations> WarpRun::runSlice(FunctionRef entry, const FunctionSet &relevant) {
  slice.emplace(code.program.graph, relevant, entry);
  Observations found = run(entry);
  const Sightings &sightings = found.sightings;
  if (isOverBudget() || !sightings.escaped.empty() || !sightings.misalignments.empty())
    return std::nullopt;
  return found;
}

size_t WarpRun::omit(const NodeId &operand) {
  const Omission *omission = slice ? slice->omissionAt(operand) : nullptr;
  if (!omission)
    return 0;
  bool reachesSymbol = false;
  llvm::SmallVector<ObjectId, 16> lost;
  for (const LocalId local : llvm::concat<const LocalId>(omission->written, omission->read)) {
    const Value address = localAddress(local, {});
    forEachReachable(address, [&](const Value &reached) {
      reachesSymbol |= constantAt(reached) != nullptr;
      if (reached.object != address.object || llvm::binary_search(omission->written, local))
        lost.push_back(reached.object);
    });
  }
  if (reachesSymbol)
    return 0;
  for (const ObjectId object : lost)
    objects[object].hasEscaped |= !objects[object].variable;
  return omission->count;
}

ObjectId WarpRun::globalObject(const Module &module, VariableId variable) {
  const Symbol &symbol = code.program.symbolOf(module, variable);
  ObjectId &object = globals[&symbol];
  if (!object)
    object = pointerTo({.kind = Object::Global,
                        .size = symbol.deviceType().size,
                        .type = &symbol.deviceType(),
                        .site = symbol.site(symbol->place),
                        .name = &symbol.name(),
                        .variable = symbol.variable},
                       {})
                 .object;
  return object;
}

Contents WarpRun::untouched(ObjectId object, uint64_t) {
  Contents held;
  if (const Variable *variable = objects[object].variable;
      variable && variable->space == Space::Builtin)
    for (const auto &[axis, number] : llvm::enumerate(builtins[variable->name]))
      held.write({4 * static_cast<int64_t>(axis), 4, number});
  return held;
}

const Symbol *WarpRun::constantAt(const Value &address) const {
  const Variable *variable = objects[address.object].variable;
  return variable && variable->space == Space::Constant ? &code.program.symbolOf(*variable)
                                                        : nullptr;
}

void WarpRun::escape(const Value &pointer) {
  forEachReachable(pointer, [&](const Value &reached) {
    if (const Symbol *symbol = constantAt(reached))
      seen.sightings.escaped.insert(symbol);
    else if (objects[reached.object].kind == Object::Local)
      objects[reached.object].hasEscaped = true;
  });
}

void WarpRun::lose(const Node &node, llvm::ArrayRef<Value> named) {
  const ReasonId reason =
      reasons.add({Gap::ParseError, siteOf(node),
                   frame->functionRef.module->strings[node.ref.as<std::string>()]});
  for (const Value &value : named) {
    if (constantAt(value)) {
      Value anywhere = value;
      anywhere.number = unknown().number;
      recordRead(anywhere, 1, siteOf(node));
    }
    escape(value);
    if (objects[value.object].kind == Object::Local)
      objects[value.object].reason = reason;
  }
}

void WarpRun::blame(const Symbol &symbol, const Reason &reason) {
  seen.sightings.reasons.try_emplace(keyOf(reason.site, symbol), &symbol, reason);
}

} // namespace cuconst
