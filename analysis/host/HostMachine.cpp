#include "analysis/host/HostMachine.h"

#include "analysis/ir/Text.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

HostMachine::HostMachine(Study &study, Routine root, bool startsProgram)
    : Machine(hostBudget(root->nodes.size())), study(study), root(root),
      startsProgram(startsProgram) {
  state.generation = startsProgram ? 0 : freshTerm();
}

const Symbol *HostMachine::shadowOf(const Value &pointer) const {
  const Variable *variable = objects[pointer.object].variable;
  return variable && variable->isSymbol() ? &study.program.symbolOf(*variable) : nullptr;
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
  return addressOf(study.program.symbolOf(module, variable)).object;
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
  const bool neverChanges = !variable->isExternal && !study.written.test(variable.index);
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
  const Routine initialiser{&variable.unit->code,
                            &variable.unit->code.functions[variable->initialiser]};
  const bool hasCode = initialiser->runsAtStart();
  // Such an initialiser runs before `main`, on memory that is zero.
  if (!variable->hasInitialiser || (hasCode && startsProgram && !variable->isConst))
    firstValues[object] = Contents({0, Unbounded, Number::constant(0), true});
  if (hasCode || !hasRoomFor(*initialiser.function))
    return;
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
  const UnreadName elsewhere = study.program.unread(wordOf(variable->name));
  const bool isNamedElsewhere =
      !variable->isDefined || elsewhere.isUsed || elsewhere.isUsedOutside ||
      (isGuessed && study.program.isNamedWhereInactive(wordOf(variable->name)));
  // Without a database, a generated parser or a routine in another language may be missing.
  if (!isNamedElsewhere && !isGuessed && study.program.isWhole())
    return;
  objects[object].isExposed = true;
  objects[object].doubt =
      study.doubt({.site = variable.site(variable->place),
                   .message = text("files that were not read may change '{0}'; lint them together",
                                   variable.name()),
                   .name = wordOf(variable->name)});
  if (isNamedElsewhere)
    firstValues.erase(object);
}

/// A small variable that this call sets for the next one. Of one that other files name too, such as
/// an option, we ask more: the function that tests it must be one that sets it.
bool HostMachine::mayBeOnceFlag(const Object &global) const {
  const unsigned index = study.program.symbolOf(*global.variable).index;
  const Routine setter = global.isExposed ? frame->routine : root;
  return !startsProgram && global.size <= 8 && !global.variable->isThreadLocal &&
         study.effects.of(*setter.function).writes.test(index);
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
  held.doubt = described.doubt;
  const bool isFlag = described.variable && mayBeOnceFlag(described);
  held.sources = isFlag ? FromStatic : described.sources();
  return Contents({0, Unbounded, held, true});
}

void HostMachine::escape(const Value &pointer) {
  // An escape holds on every path, so it matters whether unread code keeps the run from this one.
  const DoubtId onWay =
      std::max(latestThrower(), state.path ? state.path->condition.doubt : DoubtId());
  forEachReachable(pointer, [&](const Value &reached) {
    Object &object = objects[reached.object];
    study.hasLostTrack |= object.function != nullptr;
    if (const Symbol *symbol = shadowOf(reached))
      study.facts.uses[symbol].shadowEscapes = true;
    else if (!object.isReadOnly() && object.kind != Object::Handle &&
             !std::exchange(object.hasEscaped, true))
      object.doubt = std::max(object.doubt, onWay);
  });
}

void HostMachine::expose(ObjectId id, DoubtId doubt) {
  Object &object = objects[id];
  const bool isPlainMemory =
      !object.isReadOnly() && object.kind != Object::Handle && !shadowOf(pointerTo(id, {}));
  if (!isPlainMemory)
    return;
  object.doubt = std::max(object.doubt, doubt);
  if (object.isExposed)
    return;
  Contents held = contents(id);
  object.isExposed = hasHandedOver = true;
  firstValues.erase(id);
  state.exposed.edit(id) = std::move(held);
}

void HostMachine::handOver(const Argument &argument, DoubtId doubt, bool mayKeep) {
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
      study.facts.uses[symbol].shadowEscapes = true;
      study.facts.uses[symbol].takenBy = std::max(study.facts.uses[symbol].takenBy, doubt);
    }
  };
  llvm::for_each(given.alternatives(), noteShadow);
  for (const Value &each : written) {
    llvm::SmallVector<Value, 4> all;
    forEachReachable(each, [&](const Value &reached) { all.push_back(reached); });
    clobber(each, Unbounded, {.doubt = doubt});
    for (const Value &reached : all) {
      noteShadow(reached);
      onForgotten(reached, doubt);
      expose(reached.object, doubt);
    }
  }
  if (isWritable && isOneObject)
    clobber(given, type->size, {.doubt = doubt});
}

void HostMachine::withNewThreadLocals(llvm::function_ref<void()> body) {
  std::vector<std::pair<ObjectId, Contents>> outer;
  for (const unsigned index : study.threadLocals) {
    const Symbol &variable = study.program.variables[index];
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

void HostMachine::forgetGlobals(const Effects &effects, DoubtId doubt) {
  for (const unsigned index : effects.writes | effects.follows) {
    const Symbol &variable = study.program.variables[index];
    if (variable->isSymbol() && !effects.writes.test(index))
      continue;
    const Value address = addressOf(variable);
    if (effects.writes.test(index)) {
      clobber(address, Unbounded, {.doubt = doubt});
      onForgotten(address, doubt);
      continue;
    }
    const Contents held = contents(address.object);
    for (const Cell &cell : held.cells())
      clobber(cell.value, Unbounded, {.doubt = doubt});
  }
}

} // namespace cuconst
