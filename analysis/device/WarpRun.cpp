// Setting a warp up, and watching its accesses.
#include "analysis/device/WarpRun.h"

#include "analysis/machine/NumberRows.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cuconst {

void ReadCost::include(const ReadCost &other) {
  const Ways worst{std::max(ways.min, other.ways.min), std::max(ways.max, other.ways.max)};
  const bool isOtherWorse =
      std::tie(other.seenWays, other.ways.min) > std::tie(seenWays, ways.min) || !name;
  const bool wasFolded = isFolded || other.isFolded;
  const bool wasCopied = isCopiedToShared || other.isCopiedToShared;
  if (isOtherWorse)
    *this = other;
  ways = worst;
  isFolded = wasFolded;
  isCopiedToShared = wasCopied;
}

void Observations::include(const Observations &other) {
  for (const auto &[key, cost] : other.reads)
    reads[key].include(cost);
  faults.insert(other.faults.begin(), other.faults.end());
  pointersRead.insert(other.pointersRead.begin(), other.pointersRead.end());
  escaped.insert_range(other.escaped);
  entered.insert_range(other.entered);
  skipped.insert_range(other.skipped);
  steps += other.steps;
}

WarpRun::WarpRun(const Module &module, Warp warp, uint64_t steps, bool isQuick, bool withParameters)
    : Machine({.steps = steps,
               .stepsInLoop = steps / 8,
               .trips = isQuick ? 1U : 300U,
               .doubtfulTrips = 1}),
      module(module), warp(warp), withParameters(withParameters) {}

Number WarpRun::launched(int64_t size, int64_t most, int64_t step) {
  Number number = size ? Number::constant(size) : Number::uniform(freshTerm(), step, most, step);
  number.sources = FromLaunch;
  return number;
}

void WarpRun::placeLanes() {
  const Extent &block = warp.block;
  const Extent &given = warp.launch->block;
  const int64_t threads = block[0] * block[1] * block[2];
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
  if (warp.index) {
    rank = apply(Operator::Add, UInt32, lanes, Number::constant(*warp.index * WarpSize));
    Number rest = rank;
    for (const size_t axis : {0, 1, 2}) {
      thread[axis] = apply(Operator::Remainder, UInt32, rest, Number::constant(block[axis]));
      rest = apply(Operator::Divide, UInt32, rest, Number::constant(block[axis]));
    }
    if (const int64_t left = threads - *warp.index * WarpSize; left < WarpSize)
      state.active.options = {(LaneMask{1} << left) - 1};
  } else {
    rank =
        apply(Operator::Add, UInt32, lanes, anyBelow(llvm::alignTo(threads, WarpSize), WarpSize));
    for (const size_t axis : {0, 1, 2}) {
      thread[axis] = anyBelow(given[axis] ? block[axis] : 1024);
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
  for (const size_t axis : {0, 1, 2}) {
    const int64_t blocks = warp.launch->grid[axis];
    const int64_t most = axis ? 65535 : INT32_MAX;
    const bool isAssumedWide = !axis && block[0] % WarpSize == 0;
    builtins["blockDim"][axis] = launched(given[axis], 1024, isAssumedWide ? WarpSize : 1);
    builtins["gridDim"][axis] = launched(blocks, most);
    Number &index = builtins["blockIdx"][axis];
    index = warp.blockIndex ? Number::constant((*warp.blockIndex)[axis])
                            : anyBelow(blocks ? blocks : most);
    index.sources = FromLaunch;
    if (warp.index && !given[axis] && axis && block[axis] == 1)
      thread[axis] = anyBelow(1024);
  }
}

Machine::Argument WarpRun::entryArgument(const Function &entry, Id parameter) {
  const Local &local = entry.locals[parameter];
  const Type &type = module.types[local.type];
  const bool isFunctor = entry.side != Side::Kernel && warp.launch->site;
  const Id hidden = entry.hasResultAddress + entry.hasThis;
  if (entry.side != Side::Kernel && !isFunctor)
    return {unknown()};
  const auto inObject = [&](Object::Kind kind, Cell first) {
    const Value address = pointerTo({.kind = kind,
                                     .size = type.size,
                                     .site = {&module, local.place},
                                     .name = &module.strings[local.name]},
                                    {});
    state.locals.edit(address.object) = Contents(std::move(first));
    return address;
  };
  Value value = Number::uniform(freshTerm());
  if (isFunctor && parameter <= hidden)
    return {inObject(Object::Local, {0, Unbounded, value, true})};
  if (isFunctor) {
    const bool isIndex = warp.launch->passesIndex && parameter == hidden + 1;
    value = isIndex ? apply(Operator::Add, Int64, rank,
                            Number::uniform(freshTerm(), 0, INT32_MAX - 1024))
                    : Number::scattered(freshTerm(), FromData);
    value.origin = {&module, local.place};
    if (local.passing == Passing::Aggregate || type.name.ends_with("&"))
      return {inObject(Object::Local, {0, Unbounded, isIndex ? unknown() : value, true})};
    return {value};
  }
  value.number = bound(value.number, type.leaf);
  if (local.passing == Passing::Aggregate)
    value = inObject(Object::Parameter, {0, Unbounded, Number::uniform(freshTerm()), true});
  for (const KnownBytes &known : warp.launch->arguments) {
    if (known.parameter != parameter)
      continue;
    Number number = Number::constant(known.value);
    number.sources = FromLaunch;
    if (value.object)
      state.locals.edit(value.object).write({known.offset, known.size, number});
    else
      value = number;
  }
  return {value};
}

Observations WarpRun::run(const Function &entry) {
  placeLanes();
  Call start{.callee = {&module, &entry}};
  for (Id parameter = 1; parameter <= entry.parameters; ++parameter)
    start.arguments.push_back(entryArgument(entry, parameter));
  seen.entered.insert(&entry);
  enter(start);
  seen.steps = steps;
  return std::move(seen);
}

std::optional<Observations> WarpRun::runSketch(const Function &entry, Sketch &given) {
  given.prepare(entry);
  sketch = &given;
  Observations found = run(entry);
  if (isTired() || !found.escaped.empty() || !found.faults.empty())
    return std::nullopt;
  return found;
}

size_t WarpRun::omit(const Id &operand) {
  const Omission *omission = sketch ? sketch->omissionAt(operand) : nullptr;
  if (!omission)
    return 0;
  bool reachesSymbol = false;
  llvm::SmallVector<Id, 16> lost;
  for (const Id local : llvm::concat<const Id>(omission->written, omission->read)) {
    const Value address = localAddress(local, {});
    forEachReachable(address, [&](const Value &reached) {
      reachesSymbol |= constantAt(reached) != nullptr;
      if (reached.object != address.object || llvm::binary_search(omission->written, local))
        lost.push_back(reached.object);
    });
  }
  if (reachesSymbol)
    return 0;
  for (const Id object : lost)
    objects[object].hasEscaped |= !objects[object].variable;
  return omission->count;
}

Id WarpRun::globalObject(const Module &, Id variable) {
  Id &object = globals[variable];
  const Variable &declared = module.variables[variable];
  if (!object)
    object = pointerTo({.kind = Object::Global,
                        .size = module.types[declared.type].size,
                        .type = &module.types[declared.type],
                        .site = {&module, declared.place},
                        .name = &declared.qualifiedName,
                        .variable = &declared},
                       {})
                 .object;
  return object;
}

Contents WarpRun::untouched(Id object, uint64_t) {
  Contents held;
  if (const Variable *variable = objects[object].variable;
      variable && variable->space == Space::Builtin)
    for (const auto &[axis, number] : llvm::enumerate(builtins[variable->name]))
      held.write({4 * static_cast<int64_t>(axis), 4, number});
  return held;
}

const Variable *WarpRun::constantAt(const Value &address) const {
  const Variable *variable = objects[address.object].variable;
  return variable && variable->space == Space::Constant ? variable : nullptr;
}

void WarpRun::escape(const Value &pointer) {
  forEachReachable(pointer, [&](const Value &reached) {
    if (const Variable *symbol = constantAt(reached))
      seen.escaped.insert(symbol);
    else if (objects[reached.object].kind == Object::Local)
      objects[reached.object].hasEscaped = true;
  });
}

/// Whether `size` bytes at `offset` may include the byte at `position`.
static bool mayCover(const Number &offset, int64_t size, int64_t position) {
  if (position < offset.low || offset.sources & FromUnseen)
    return position >= offset.low;
  const auto reaches = [&](int64_t start) {
    const Wide gap = Wide{position} - start;
    return offset.term ? (gap % offset.step + offset.step) % offset.step < size
                       : gap >= 0 && gap < size;
  };
  return position < Wide{offset.high} + size &&
         (!offset.exact ||
          llvm::any_of(rowsOf(offset), [&](const Row &row) { return llvm::any_of(row, reaches); }));
}

Id WarpRun::recordRead(const Value &address, int64_t size, Site site) {
  const Object &object = objects[address.object];
  const Number &offset = address.number;
  // An operator that takes `table[i]` by reference is not the line to change.
  const Frame *owner = frame;
  while (address.isPickedThere && address.named && owner && owner->serial != address.frame)
    owner = owner->caller;
  const Site load = owner && owner != frame ? std::exchange(site, address.named) : Site{};
  ReadCost cost{.symbol = object.variable,
                .name = object.name,
                .declaration = object.site,
                .function = (owner ? owner : frame)->routine.site(),
                .load = load,
                .ways = countWays(offset, state.active),
                .sources = offset.sources,
                .isInLoop = loops > 0,
                .isFolded = offset.value() && !offset.sources,
                .cause = address.origin,
                .launch = warp.launch};
  if (object.variable)
    for (const PointerSlot &slot : object.type->pointers)
      if (mayCover(offset, size, slot.offset))
        seen.pointersRead.emplace(object.variable, slot.offset);
  if (object.size > 0 && !offset.isConcrete())
    cost.ways.max = std::clamp<int64_t>(
        1 + (object.size - size) / std::max<int64_t>(size, offset.exact ? 1 : offset.grain), 1,
        cost.ways.max);
  cost.ways.min = doubtfulLoops ? 1 : std::min(cost.ways.min, cost.ways.max);
  if (offset.sources & FromUnseen || (state.path && state.path->isUnseen))
    cost.ways.min = 1;
  else
    cost.seenWays = cost.ways.max;
  if (sketch &&
      (!offset.isUniform() || offset.sources & FromUnseen || (state.path && state.path->isUnseen)))
    giveUp();

  ReadCost &worst = seen.reads[{site.place, object.site.place}];
  if (cost.seenWays > worst.seenWays && offset.exact)
    for (const Row &row : *offset.rows)
      for (const LaneMask lanes : state.active.options)
        if (cost.lanes.empty() && countDistinct(row, lanes) == cost.ways.max)
          for (unsigned lane = 0; lane < WarpSize; ++lane)
            cost.lanes.push_back(
                lanes >> lane & 1 ? row[lane] - std::min<int64_t>(0, std::ranges::min(row)) : -1);
  if (cost.lanes.empty() && cost.seenWays == worst.seenWays)
    cost.lanes = worst.lanes;
  worst.include(cost);
  readsById.push_back(&worst);
  return readsById.size() - 1;
}

void WarpRun::checkAlignment(const Value &address, int64_t width, Site site) {
  const Number &offset = address.number;
  if (!address.cast || !offset.exact || offset.step % width || offset.sources & FromUnseen ||
      (offset.rows && (offset.rows->size() > 1 || state.active.options.size() > 1)))
    return;
  const int64_t alignment = std::min(width, objects[address.object].type->alignment);
  llvm::SmallVector<int64_t> remainders;
  for (unsigned lane = 0; lane < WarpSize; ++lane)
    if (state.active.possible() >> lane & 1)
      remainders.push_back((offset.rows ? offset.rows->front()[lane] : offset.base) & (width - 1));
  const int64_t remainder = *llvm::max_element(remainders);
  if (!remainder || (state.active.partial && !llvm::all_equal(remainders)))
    return;
  const bool isCertain = remainder % alignment || !llvm::all_equal(remainders);
  const Variable *symbol = constantAt(address);
  seen.faults.try_emplace({site.place, symbol},
                          isCertain ? DeviceFault::Misaligned : DeviceFault::LikelyMisaligned,
                          symbol->key, site.location(), address.cast.location(), width, remainder);
}

Value WarpRun::fetch(const Value &address, Site site) {
  Value value = mix(freshTerm(), address.number);
  value.number.sources = (address.number.sources & FromUnseen) | FromLaunch;
  if (!value.number.isUniform()) {
    value.number.sources |= FromData;
    value.origin = site;
  }
  return value;
}

std::optional<Value> WarpRun::intercept(const Value &address, int64_t size, Scalar type,
                                        Site site) {
  if (address.choices) {
    const std::vector<Value> &choices = address.choices->values;
    const auto isConstant = [&](const Value &choice) { return constantAt(choice) != nullptr; };
    if (sketch && llvm::any_of(choices, isConstant))
      giveUp();
    if (address.choices->isUniform && llvm::all_of(choices, isConstant))
      for (const Value &choice : choices)
        recordRead(choice, size, site);
    const bool mayBeLocal = llvm::any_of(choices, [&](const Value &choice) {
      return choice.object && objects[choice.object].kind == Object::Local;
    });
    return mayBeLocal ? unknown() : fetch(address, site);
  }
  const Object &object = objects[address.object];
  if (constantAt(address) && site) {
    if (type.kind != Scalar::None)
      checkAlignment(address, size, site);
    else if (address.castAlignment > 1)
      checkAlignment(address, address.castAlignment, site);
    Value value = fetch(address, site);
    value.loadedFrom = recordRead(address, size, site);
    return value;
  }
  if (object.kind == Object::Parameter && !address.number.isUniform()) {
    if (withParameters && site)
      recordRead(address, size, site);
    return fetch(address, site);
  }
  const bool isTracked =
      address.object &&
      (object.variable ? object.variable->space == Space::Builtin : object.kind != Object::String);
  return isTracked ? std::nullopt : std::optional(fetch(address, site));
}

bool WarpRun::interceptWrite(const Value &address, int64_t, const Value &value, Site site) {
  Object &object = objects[address.object];
  if (const Variable *symbol = constantAt(address)) {
    seen.escaped.insert(symbol);
    seen.faults.try_emplace({site.place, symbol}, DeviceFault::Write, symbol->key, site.location(),
                            address.origin.location());
    return true;
  }
  // A parameter that is written lives in local memory.
  if (object.kind == Object::Parameter)
    object.kind = Object::Local;
  if (address.choices || (address.object && !object.variable))
    return false;
  const bool mayBeShared = object.variable ? object.variable->space == Space::Shared
                                           : address.number.sources & FromUnseen;
  if (ReadCost *read = readsById[value.loadedFrom];
      read && mayBeShared && !(read->sources & FromData))
    read->isCopiedToShared = true;
  escape(value);
  return true;
}

} // namespace cuconst
