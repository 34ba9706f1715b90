#include "analysis/host/HostMachine.h"

#include "analysis/ir/Text.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

HostMachine::HostMachine(HostContext &hostContext, FunctionRef root, bool startsProgram)
    : Machine(hostBudget(root->nodes.size())), hostContext(hostContext), root(root),
      startsProgram(startsProgram) {
  state.generation = startsProgram ? 0 : freshTerm();
  conditions = std::make_shared<Conditions>();
}

Bytes bytesAt(const Number &offset, std::optional<int64_t> size) {
  const bool isBounded = size && *size < INT32_MAX && offset.high < INT32_MAX;
  return {std::clamp<int64_t>(offset.low, 0, INT32_MAX),
          isBounded ? offset.high + *size : Unbounded};
}

Value HostMachine::newInput(int64_t low, int64_t high) {
  const Number number = Number::uniform(freshTerm(), low, high);
  inputs.insert(number.term >> 1);
  return number;
}

static Data dataOf(llvm::ArrayRef<Cell> cells, int64_t start) {
  Data data{.pieces = std::vector<Data::Piece>(), .isKnown = true};
  for (const Cell &cell : cells) {
    if (cell.value.isNull())
      continue;
    const Number &number = cell.value.number;
    data.pieces->push_back({Bytes{cell.offset, cell.end()}.movedBy(start), cell.value.identity(),
                            !cell.isSummary, cell.isSummary ? std::nullopt : cell.value.integer()});
    data.fingerprint = combine(data.fingerprint, combine(cell.offset, cell.value.identity()));
    data.isKnown &= number.isConcrete();
    data.isCallers |= !number.value() && number.sources & FromCaller;
    data.isPerThread |= !number.value() && number.sources & FromPosition;
  }
  return data;
}

Data HostMachine::dataAt(const Value &address, Bytes target) {
  const Object &object = objectAt(address);
  const bool isTracked = address.object && !object.hasEscaped && address.number.value();
  const std::vector<Cell> cells =
      isTracked
          ? contents(address.object)
                .slice(address.number.base, std::min(target.end - target.begin, Unbounded / 2))
          : std::vector<Cell>();
  Data data = cells.empty() ? Data() : dataOf(cells, target.begin);
  if (cells.empty()) {
    const bool isUnseenVector = object.kind == Object::Heap && object.size < 0 && object.detail;
    // Each kernel that is given device memory makes a new version of it.
    const uint64_t memory = object.kind == Object::DeviceMemory
                                ? combine(address.object, object.detail)
                            : isUnseenVector ? object.detail
                                             : address.object;
    data.fingerprint = combine(memory, address.number.identity());
    data.isVolatile = object.hasEscaped && object.kind != Object::DeviceMemory;
  }
  const SourceSet sources = address.number.value() ? 0 : address.number.sources;
  data.isCallers |= object.kind == Object::Outside || sources & FromCaller;
  data.isPerThread |= (sources & FromPosition) != 0;
  return data;
}

Data HostMachine::initialDataOf(const Symbol &symbol) {
  const FunctionRef initialiser{&symbol.unit->code,
                                &symbol.unit->code.functions[symbol->initialiser]};
  if (initialiser->runsAtStart() || !hasRoomFor(*initialiser.function))
    return {};
  // The shadow does not get the initialiser's value.
  const ObjectId shadow = addressOf(symbol).object;
  const llvm::SaveAndRestore unchanged(firstValues);
  runInitialiser(initialiser, shadow);
  return dataOf(firstValues[shadow].slice(0, symbol.type().size), 0);
}

const Symbol *HostMachine::shadowOf(const Value &pointer) const {
  const Variable *variable = objects[pointer.object].variable;
  return variable && variable->isSymbol() ? &hostContext.program.symbolOf(*variable) : nullptr;
}

Value HostMachine::read(const Value &address, Scalar type) {
  const llvm::SaveAndRestore quiet(isQuiet, true);
  return load(address, type, {});
}

void HostMachine::write(const Value &address, Cell cell) {
  const llvm::SaveAndRestore quiet(isQuiet, true);
  store(address, std::move(cell), {});
}

void HostMachine::copyBytes(const Value &to, const Value &from, int64_t size) {
  const llvm::SaveAndRestore quiet(isQuiet, true);
  copy(to, from, size, {});
}

Value HostMachine::newSetting(const Value &first) {
  const Value setting = pointerTo({.kind = Object::Global}, {});
  firstValues[setting.object] = Contents({0, 8, first});
  return setting;
}

ObjectId HostMachine::globalObject(const Module &module, VariableId variable) {
  return addressOf(hostContext.program.symbolOf(module, variable)).object;
}

Value HostMachine::addressOf(const Symbol &variable) {
  if (const ObjectId known = globals.lookup(&variable))
    return pointerTo(known, {});
  const Value made = pointerTo({.kind = Object::Global,
                                .size = variable.type().size,
                                .type = &variable.type(),
                                .site = variable.site(variable->place),
                                .name = &variable->name,
                                .variable = variable.variable,
                                .hasEscaped = variable->space == Space::Managed ||
                                              (variable->isVolatile && !variable->isSymbol())},
                               {});
  globals[&variable] = made.object;
  findFirstValue(variable, made.object);
  exposeIfShared(variable, made.object);
  return made;
}

void HostMachine::findFirstValue(const Symbol &variable, ObjectId object) {
  const bool neverChanges = (!variable->isExternal && !hostContext.written.test(variable.index)) ||
                            unwritten.test(variable.index);
  const bool isOnHost = variable->space == Space::Host || variable->space == Space::LikelyHost;
  const bool isUntouched = isOnHost && (startsProgram || neverChanges);
  const auto isDefinition = [](const Declaration &each) {
    return each->isDefined && !each->isInline;
  };
  const bool isDefinedOnce =
      variable->isDefined &&
      (variable->isSymbol() || llvm::count_if(variable.declarations, isDefinition) <= 1);
  if (!isDefinedOnce || !(variable->isConst || isUntouched))
    return;
  const FunctionRef initialiser{&variable.unit->code,
                                &variable.unit->code.functions[variable->initialiser]};
  const bool hasCode = initialiser->runsAtStart();
  // Such an initialiser runs before `main`, on memory that is zero.
  if (!variable->hasInitialiser || (hasCode && startsProgram && !variable->isConst))
    firstValues[object] = Contents({0, Unbounded, Number::constant(0), true});
  if (!hasCode && hasRoomFor(*initialiser.function))
    runInitialiser(initialiser, object);
}

/// Runs it apart from the program, and keeps what it leaves as the object's first value.
void HostMachine::runInitialiser(FunctionRef initialiser, ObjectId object) {
  const llvm::SaveAndRestore quiet(isQuiet, true);
  const llvm::SaveAndRestore apart(state, State{});
  const llvm::SaveAndRestore free(budget, hostBudget(initialiser->nodes.size()));
  firstValues[object] = Contents({0, Unbounded, Number::constant(0), true});
  enter({.callee = initialiser});
  Contents first = state.isLive ? contents(object) : Contents({0, Unbounded, unknown(), true});
  firstValues[object] = std::move(first);
  // What it has allocated keeps its contents too, unless a library's callers may have changed them.
  forEachReachable(pointerTo(object, {}), [&](const Value &reached) {
    if (objectAt(reached).kind != Object::Heap)
      return;
    Contents held =
        startsProgram ? contents(reached.object) : Contents({0, Unbounded, unknown(), true});
    firstValues[reached.object] = std::move(held);
  });
}

/// Units that we have not parsed may name the variable.
void HostMachine::exposeIfShared(const Symbol &variable, ObjectId object) {
  if (!variable->isExternal || variable->isSymbol() || (variable->isConst && variable->isDefined))
    return;
  const bool isGuessed = variable->space == Space::LikelyHost;
  const UnreadName elsewhere = hostContext.program.unread(nameHash(variable->name));
  const bool isNamedElsewhere =
      !variable->isDefined || elsewhere.isUsed || elsewhere.isUsedOutside ||
      (isGuessed && hostContext.program.isNamedWhereInactive(nameHash(variable->name)));
  // Without a database, a generated parser or a function in another language may be missing.
  if (!isNamedElsewhere && !isGuessed && hostContext.program.isWhole())
    return;
  objects[object].isExposed = true;
  objects[object].reason = hostContext.addReason(
      {.site = variable.site(variable->place),
       .message =
           text("files that were not read may change '{0}'; lint them together", variable.name()),
       .name = nameHash(variable->name)});
  if (isNamedElsewhere)
    firstValues.erase(object);
}

Contents HostMachine::untouched(ObjectId object, uint64_t generation) {
  const Object &described = objects[object];
  const bool isGlobal = described.kind == Object::Global;
  if (!isGlobal && described.kind != Object::Outside && !described.isExposed)
    return described.kind == Object::Heap ? firstValues.lookup(object) : Contents();
  if (!described.isExposed || described.isReadOnly())
    generation = 0;
  if (const auto first = firstValues.find(object); first != firstValues.end() && !generation)
    return first->second;
  Number held = Number::uniform(combine(object, generation));
  held.reason = described.reason;
  held.sources = described.sources();
  return Contents({0, Unbounded, held, true});
}

void HostMachine::escape(const Value &pointer) {
  // An escape holds on every path, so it matters whether unread code keeps the run from this one.
  const ReasonId onWay = state.path ? state.path->condition.reason : ReasonId();
  forEachReachable(pointer, [&](const Value &reached) {
    Object &object = objects[reached.object];
    hostContext.hasLostTrack |= object.function != nullptr;
    if (const Symbol *symbol = shadowOf(reached))
      hostContext.facts.uses[symbol].shadowEscapes = true;
    else if (!object.isReadOnly() && object.kind != Object::Handle &&
             !std::exchange(object.hasEscaped, true))
      object.reason = std::max(object.reason, onWay);
  });
}

void HostMachine::expose(ObjectId id, ReasonId reason) {
  Object &object = objects[id];
  const bool isPlainMemory =
      !object.isReadOnly() && object.kind != Object::Handle && !shadowOf(pointerTo(id, {}));
  if (!isPlainMemory)
    return;
  object.reason = std::max(object.reason, reason);
  if (object.isExposed)
    return;
  Contents held = contents(id);
  object.isExposed = hasHandedOver = true;
  firstValues.erase(id);
  state.exposed.edit(id) = std::move(held);
}

void HostMachine::handOver(const Argument &argument, ReasonId reason, bool mayKeep) {
  const Value &given = argument.value;
  // A library's object is no way to the members beside it.
  const Type *type = argument.type;
  const bool isOneObject = argument.isOneObject() && !mayKeep;
  const bool isWritable = argument.passing != Passing::ReadOnly;
  llvm::SmallVector<Value, 4> written;
  if (isWritable && !isOneObject)
    written.push_back(given);
  else if (given.object)
    // What a const object points to can still change.
    for (const Cell &cell : contents(given.object)
                                .overlapping(isOneObject ? given.number.base : 0,
                                             isOneObject ? type->size : Unbounded))
      if (cell.value.isPointer())
        written.push_back(cell.value);

  const auto noteShadow = [&](const Value &reached) {
    if (const Symbol *symbol = shadowOf(reached)) {
      hostContext.facts.uses[symbol].shadowEscapes = true;
      hostContext.facts.uses[symbol].takenBy =
          std::max(hostContext.facts.uses[symbol].takenBy, reason);
    }
  };
  llvm::for_each(given.alternatives(), noteShadow);
  for (const Value &each : written) {
    llvm::SmallVector<Value, 4> all;
    forEachReachable(each, [&](const Value &reached) { all.push_back(reached); });
    clobber(each, Unbounded, {.reason = reason});
    for (const Value &reached : all) {
      noteShadow(reached);
      onForgotten(reached, reason);
      expose(reached.object, reason);
    }
  }
  if (isWritable && isOneObject)
    clobber(given, type->size, {.reason = reason});
}

void HostMachine::withNewThreadLocals(llvm::function_ref<void()> body) {
  std::vector<std::pair<ObjectId, Contents>> outer;
  for (const unsigned index : hostContext.threadLocals) {
    const Symbol &variable = hostContext.program.variables[index];
    const ObjectId object = addressOf(variable).object;
    const bool needsCode = variable.unit->code.functions[variable->initialiser].runsAtStart();
    outer.emplace_back(object, contents(object));
    editContents(object) =
        needsCode ? Contents({0, Unbounded, unknown(), true}) : untouched(object, state.generation);
  }
  body();
  for (auto &[object, held] : outer)
    editContents(object) = std::move(held);
}

void HostMachine::forgetExposed() {
  state.exposed = {};
  state.generation = freshTerm();
}

void HostMachine::forgetGlobals(const Effects &effects, ReasonId reason) {
  for (const unsigned index : effects.writes | effects.follows) {
    const Symbol &variable = hostContext.program.variables[index];
    if (variable->isSymbol() && !effects.writes.test(index))
      continue;
    const Value address = addressOf(variable);
    if (effects.writes.test(index)) {
      clobber(address, Unbounded, {.reason = reason});
      onForgotten(address, reason);
      continue;
    }
    const Contents held = contents(address.object);
    for (const Cell &cell : held.cells())
      clobber(cell.value, Unbounded, {.reason = reason});
  }
}

} // namespace cuconst
