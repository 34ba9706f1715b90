// A warp's loads and stores, and the faults among them.
#include "analysis/device/WarpRun.h"

#include "analysis/machine/NumberRows.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

/// The offset of each lane that may be active, for a number with at most one row.
static llvm::SmallVector<int64_t, WarpSize> offsetsOf(const Number &offset, const Active &active) {
  if (!offset.rows)
    return {offset.base};
  llvm::SmallVector<int64_t, WarpSize> offsets;
  for (unsigned lane = 0; lane < WarpSize; ++lane)
    if (active.possible() >> lane & 1)
      offsets.push_back(offset.rows->front()[lane]);
  return offsets;
}

void WarpRun::checkAlignment(const Value &address, int64_t width, Site site) {
  const Number &offset = address.number;
  if (!address.cast || !offset.exact || offset.step % width || offset.sources & FromUnseen ||
      (offset.rows && (offset.rows->size() > 1 || state.active.options.size() > 1)))
    return;
  auto remainders = offsetsOf(offset, state.active);
  for (int64_t &each : remainders)
    each &= width - 1;
  const int64_t remainder = *llvm::max_element(remainders);
  if (!remainder || (state.active.partial && !llvm::all_equal(remainders)))
    return;
  const int64_t alignment = std::min(width, objects[address.object].type->alignment);
  const bool isCertain = remainder % alignment || !llvm::all_equal(remainders);
  const Symbol *symbol = constantAt(address);
  seen.sightings.misalignments.try_emplace(keyOf(site, *symbol), symbol, site, address.cast, width,
                                           remainder, isCertain);
}

static const Decision *latestUndecided(const Decision *path) {
  while (path && path->undecided && path->parent && path->parent->undecided == path->undecided)
    path = path->parent;
  return path && path->undecided ? path : nullptr;
}

/// Whether all the undecided tests on a path are like `if (i < n)`, which some thread is meant to
/// pass.
static bool hasOnlyBoundsGuards(const Decision *path) {
  for (path = latestUndecided(path); path; path = latestUndecided(path->parent))
    if (path->condition.isUniform() || path->condition.sources & (FromData | FromUnseen))
      return false;
  return true;
}

static bool hasUniformGuard(const Decision *path) {
  for (path = latestUndecided(path); path; path = latestUndecided(path->parent))
    if (path->condition.isUniform() && !path->isWayOn && !(path->condition.sources & FromBlock))
      return true;
  return false;
}

/// The lanes of `wave[shift + threadIdx.x]` lie too far apart for a small table, whatever `shift`
/// is.
void WarpRun::checkSpan(const Value &address, int64_t size, Site site) {
  const Symbol &symbol = *constantAt(address);
  const Number &offset = address.number;
  const int64_t end = objects[address.object].size;
  if (!offset.exact || offset.isUniform() || offset.rows->size() > 1 || state.active.partial ||
      offset.sources & FromUnseen || !warps.isBlockKnown() || !warps.index || end <= 0 ||
      !symbol->isDefined)
    return;
  const auto [lowest, highest] = std::ranges::minmax(offsetsOf(offset, state.active));
  if (highest - lowest + size > end)
    seen.extents.add(keyOf(site, symbol),
                     {&symbol, site, highest - lowest, size, true, warps.launch->site});
}

/// A known offset counts only if no undecided test could be what keeps it inside. In
///
///   if (flag) for (k = 0; k < 7; ++k) sum += taps[k];
///
/// no such test lies between one trip and the next, so where `taps[0]` is read, `taps[6]` is too.
/// With `if (k < n)` in the loop, each trip has such a test of its own.
void WarpRun::checkExtent(const Value &address, int64_t size, Site site) {
  const Symbol &symbol = *constantAt(address);
  const Number &offset = address.number;
  const AccessKey key = keyOf(site, symbol);
  const Decision *undecided = latestUndecided(state.path);
  if (warps.values && !hasUniformGuard(undecided))
    seen.extents.unconditional.insert(&symbol);
  if (!undecided && offset.term)
    checkSpan(address, size, site);
  const bool hasKnownLanes =
      offset.isUniform() || (offset.rows->size() == 1 && !undecided && !state.active.partial);
  const bool isAssumed = offset.sources & FromPosition && !warps.isBlockKnown();
  if (!offset.isConcrete() || !hasKnownLanes || isAssumed || offset.sources & FromUnseen)
    return;
  const auto [entry, isFirst] = lastReads.try_emplace(key);
  LastRead &last = entry->second;
  const bool follows = !isFirst && last.undecided == undecided;
  const bool isFirstUnderGuards = undecided && isFirst && hasOnlyBoundsGuards(undecided);
  const bool isSure = !undecided || isFirstUnderGuards || (follows && last.wasSure);
  const bool isWrongIfOutside = !undecided || (follows && last.wasInside) ||
                                (isFirstUnderGuards && !loops && !offset.sources);
  // No test can keep a literal index inside.
  const bool isLiteral = offset.value() && !offset.sources && !loops;
  last = {undecided, isSure, follows && last.wasInside};

  const int64_t end = objects[address.object].size;
  const bool hasKnownEnd = end > 0 && symbol->isDefined;
  for (const int64_t each : offsetsOf(offset, state.active))
    if (each >= 0 && (!hasKnownEnd || each <= end - size)) {
      last.wasInside = true;
      if (isSure && each < ConstantBankSize)
        seen.extents.surelyRead.try_emplace(key, &symbol).first->second.add(each, each + size);
    } else if ((isWrongIfOutside || isLiteral) && hasKnownEnd) {
      seen.extents.add(key, {&symbol, site, each, size, !isWrongIfOutside, warps.launch->site});
    }
}

/// Counts the places at which each lane needs a sector of global memory to itself.
void WarpRun::noteGlobalAccess(const Value &address, Site site) {
  constexpr int64_t SectorSize = 32;
  const Number &offset = address.number;
  if (address.object || offset.isUniform() || offset.sources & FromUnseen)
    return;
  const bool isStrided =
      offset.exact &&
      std::abs(saturate(Wide{offset.rows->front()[1]} - offset.rows->front()[0])) > SectorSize;
  const bool isGathered = offset.sources & FromData && offset.limit == WarpSize;
  if (isStrided || isGathered)
    noteSlowPlace(site);
}

void WarpRun::noteSlowPlace(Site site) {
  slowPlaces.insert(site);
  seen.slowPlaces = slowPlaces.size();
}

Value WarpRun::fetch(const Value &address, Site site) {
  noteGlobalAccess(address, site);
  Value value = mix(freshTerm(), address.number);
  value.number.sources = (address.number.sources & (FromUnseen | FromMemory)) | FromLaunch;
  if (!value.number.isUniform()) {
    value.number.sources |= constantAt(address) ? FromData : FromData | FromMemory;
    value.origin = site;
  }
  return value;
}

std::optional<Number> WarpRun::knownValueAt(const Value &address, int64_t size) const {
  if (!warps.values || !address.number.value())
    return std::nullopt;
  const Bytes bytes{address.number.base, address.number.base + size};
  for (const KnownValue &known : *warps.values)
    if (known.symbol == constantAt(address)->index &&
        (known.value ? known.bytes == bytes : known.bytes.contains(bytes))) {
      Number number = Number::constant(known.value);
      number.sources = FromLaunch;
      return number;
    }
  return std::nullopt;
}

Value WarpRun::fetchOneOf(const Value &address, int64_t size, Site site) {
  const std::vector<Value> &choices = address.choices->values;
  const auto isConstant = [&](const Value &choice) { return constantAt(choice) != nullptr; };
  const bool isTraced = address.choices->isUniform && llvm::all_of(choices, isConstant);
  for (const Value &choice : llvm::make_filter_range(choices, isConstant)) {
    if (slice)
      giveUp();
    if (isTraced)
      recordRead(choice, size, site, true);
    else
      recordUnseenRead(choice, site);
  }
  const bool mayBeLocal = llvm::any_of(choices, [&](const Value &choice) {
    return choice.object && objects[choice.object].kind == Object::Local;
  });
  return mayBeLocal ? unknown() : fetch(isTraced ? choices.front() : address, site);
}

std::optional<Value> WarpRun::intercept(const Value &address, int64_t size, Scalar type,
                                        Site site) {
  countWork();
  if (isBrief && isOverBudget())
    giveUp();
  if (address.choices)
    return fetchOneOf(address, size, site);
  if (constantAt(address) && site) {
    if (type.kind != Scalar::None)
      checkAlignment(address, size, site);
    else if (address.castAlignment > 1)
      checkAlignment(address, address.castAlignment, site);
    checkExtent(address, size, site);
    Value value = fetch(address, site);
    value.number = knownValueAt(address, size).value_or(value.number);
    value.loadedFrom = recordRead(address, size, site);
    value.isConverted = false;
    const Symbol &symbol = *constantAt(address);
    if (type != symbol.type().leaf)
      seen.sightings.castReads.emplace(&symbol, type);
    localCopies.noteRead(value.loadedFrom, keyOf(site, symbol), symbol, address);
    return value;
  }
  localCopies.noteLoad(address, size);
  // A union or a cast reads a local as another type than it was written with.
  if (const std::optional<Value> held = type.kind ? peek(address, size) : std::nullopt)
    if (const ObservedRead *read = held->isConverted ? nullptr : readsById[held->loadedFrom];
        read && read->symbol && read->symbol->type().leaf.kind && read->symbol->type().leaf != type)
      seen.sightings.castReads.emplace(read->symbol, type);
  if (address.number.sources & FromData && type.isInteger() && type.bits >= 32)
    indirectLoads.insert(site);
  const Object &object = objects[address.object];
  if (object.kind == Object::Parameter && !address.number.isUniform()) {
    if (code.withParameters && site)
      recordRead(address, size, site);
    return fetch(address, site);
  }
  const bool isBuiltin = object.variable && object.variable->space == Space::Builtin;
  if (isBuiltin && object.variable->name == "blockIdx")
    for (const auto [axis, isUsed] : llvm::enumerate(seen.usesBlockIndex))
      isUsed |= size != 4 || address.number.value() == 4 * static_cast<int64_t>(axis);
  const bool isTracked =
      isBuiltin || (address.object && !object.variable && object.kind != Object::String);
  return isTracked ? std::nullopt : std::optional(fetch(address, site));
}

/// A value that goes to shared memory and is made only of table entries is the advised fix.
void WarpRun::markStaged(const Value &stored, Site store) {
  if (ObservedRead *read = readsById[stored.loadedFrom]) {
    read->isCopiedToShared |= !read->isByData;
    unstored.remove(read);
    return;
  }
  if (stored.number.sources & FromMemory || !stored.origin)
    return;
  // A converted value remembers only one of its reads. The others are of its table, or stand in its
  // line or in that of the store.
  const auto isOrigin = [&](const ObservedRead *read) {
    return (read->load ? read->load : read->where) == stored.origin;
  };
  const auto *origin = llvm::find_if(unstored, isOrigin);
  if (origin == unstored.end())
    return;
  const auto lineOf = [](Site site) { return site.module->places[site.place].line; };
  for (ObservedRead *read : unstored)
    read->isCopiedToShared |=
        read->symbol == (*origin)->symbol ||
        llvm::is_contained({lineOf((*origin)->where), lineOf(store)}, lineOf(read->where));
}

void WarpRun::storeToLocal(const Value &address, int64_t size, const Value &value) {
  const Object &local = objects[address.object];
  const bool isScalar = local.type ? local.size <= local.type->leaf.bytes() : local.size <= size;
  if (isScalar)
    return;
  seen.copiesToLocal |= value.loadedFrom != 0;
  // Only these runs are the same with and without shortcuts, and unroll the loop of a copy.
  if (isBrief && budget.trips > 1)
    localCopies.noteStore(address, size, value, seen.extents);
}

bool WarpRun::interceptWrite(const Value &address, int64_t size, const Value &value, Site site) {
  Object &object = objects[address.object];
  if (const Symbol *symbol = constantAt(address)) {
    seen.sightings.escaped.insert(symbol);
    seen.sightings.writes.try_emplace(keyOf(site, *symbol), symbol, site, address.origin);
    return true;
  }
  // A parameter that is written lives in local memory.
  if (object.kind == Object::Parameter)
    object.kind = Object::Local;
  if (address.object && object.kind == Object::Local)
    storeToLocal(address, size, value);
  if (address.choices || (address.object && !object.variable))
    return false;
  noteGlobalAccess(address, site);
  const bool isShared = object.variable && object.variable->space == Space::Shared;
  const bool mayBeShared = !object.variable && address.number.sources & FromUnseen;
  if (isShared || (mayBeShared && value.loadedFrom))
    markStaged(value, site);
  else
    unstored.clear();
  escape(value);
  return true;
}

} // namespace cuconst
