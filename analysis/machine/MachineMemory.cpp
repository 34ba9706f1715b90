// The machine's loads and stores.
#include "analysis/machine/Machine.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace cuconst {

/// Whether an object holds nothing until this run writes to it.
bool Machine::startsEmpty(ObjectId object) const {
  const Object &described = objects[object];
  return described.kind != Object::Global && described.kind != Object::Outside &&
         !described.isExposed;
}

Memory &Machine::memoryOf(ObjectId object) {
  return objects[object].isExposed ? state.exposed
         : startsEmpty(object)     ? state.locals
                                   : state.globals;
}

const Contents &Machine::contents(ObjectId object) {
  const bool isLost = !object || objects[object].hasEscaped;
  if (!isLost)
    if (const Contents *found = memoryOf(object).find(object))
      return *found;
  const Number cause{.sources = objects[object].sources(), .reason = objects[object].reason};
  Contents made = isLost ? Contents({0, Unbounded, unknownFrom(cause), true})
                         : untouched(object, state.generation);
  scratch = std::move(made);
  return scratch;
}

Contents &Machine::editContents(ObjectId object) {
  if (memoryOf(object).find(object))
    return memoryOf(object).edit(object);
  Contents first = untouched(object, state.generation);
  return memoryOf(object).edit(object) = std::move(first);
}

std::optional<Value> Machine::peek(const Value &address, int64_t size) {
  if (!address.object || objects[address.object].hasEscaped || !address.number.value())
    return std::nullopt;
  return contents(address.object).read(address.number.base, size);
}

/// The alternatives of a pointer that can be followed: a null pointer is tested before its use.
static llvm::SmallVector<Value, 2> targetsOf(const Value &address) {
  llvm::SmallVector<Value, 2> targets;
  llvm::copy_if(address.alternatives(), std::back_inserter(targets),
                [](const Value &each) { return !each.integer(); });
  return targets;
}

Value Machine::loadEach(const Value &address, Scalar type, Site site) {
  std::optional<Value> result;
  for (const Value &each : targetsOf(address)) {
    const Value found = load(each, type, site);
    result = result ? choose(bound(mix(each.object, address.number), Bool), found, *result) : found;
  }
  return result ? *result : unknown();
}

void Machine::storeEach(const Value &address, const Cell &cell, Site site) {
  const llvm::SmallVector<Value, 2> targets = targetsOf(address);
  for (const Value &each : targets) {
    Cell written = cell;
    if (const std::optional<Value> old =
            targets.size() > 1 ? peek(each, cell.size) : std::nullopt) {
      const Condition isThis = hasConditions() ? pointsTo(address, each, site) : Always;
      written.value = choose(bound(mix(each.object, address.number), Bool),
                             Case{isThis, cell.value}, Case{!isThis, *old});
    }
    store(each, std::move(written), site);
  }
}

std::optional<Value> Machine::pickPointer(llvm::ArrayRef<Cell> cells, const Number &offset,
                                          int64_t size) {
  if (!offset.isUniform())
    return std::nullopt;
  llvm::SmallVector<const Cell *> distinct;
  llvm::SmallVector<const Cell *> represented;
  llvm::SmallDenseSet<const Function *> functions;
  for (const Cell &cell : cells) {
    const Object &target = objects[cell.value.object];
    // A table of functions may have holes.
    if (cell.value.isNull())
      continue;
    if (!cell.value.object || cell.size != size)
      return std::nullopt;
    const bool isRepeat = cells.size() > MaxChoices && target.function &&
                          !functions.insert(representativeOf(*target.function, target.site)).second;
    (isRepeat ? represented : distinct).push_back(&cell);
    if (distinct.size() > MaxChoices)
      return std::nullopt;
  }
  if (distinct.empty() || (distinct.size() + represented.size() < cells.size() &&
                           !objects[distinct.front()->value.object].function))
    return std::nullopt;
  // These then get runs of their own.
  for (const Cell *cell : represented)
    escape(cell->value);
  Value picked = distinct.front()->value;
  for (const Cell *cell : llvm::drop_begin(distinct))
    picked = choose(bound(mix(cell->offset, offset), Bool), cell->value, picked);
  if (picked.choices && offset.sources & FromCaller) {
    auto choices = std::make_shared<Choices>(*picked.choices);
    choices->isCallers = true;
    picked.choices = std::move(choices);
  }
  return picked;
}

Value Machine::loadFrom(const Contents &held, const Value &address, int64_t size) {
  const Number &offset = address.number;
  const auto at = [&](int64_t position) {
    std::optional<Value> found = held.read(position, size);
    return found ? std::move(*found) : unknown();
  };
  if (const std::optional<int64_t> position = offset.value())
    return at(*position);
  const int64_t from = std::clamp<int64_t>(offset.low, 0, INT32_MAX);
  const int64_t to = std::clamp<int64_t>(offset.high, from, INT32_MAX);
  if (offset.isConcrete() && offset.rows->size() == 1 && (to - from) / size < MaxGather) {
    std::optional<Value> result;
    llvm::SmallDenseSet<int64_t> done;
    for (const int64_t position : offset.rows->front())
      if (std::optional<Value> found = held.read(position, size);
          found && done.insert(position).second) {
        Value here = apply(Operator::Equal, Int64, offset, Number::constant(position));
        here.origin = address.origin;
        result = result ? choose(here, *found, *result) : *found;
      }
    return result ? *result : unknown();
  }
  const llvm::ArrayRef<Cell> cells = held.overlapping(from, to - from + size);
  if (cells.empty())
    return unknown();
  if (std::optional<Value> picked = pickPointer(cells, offset, size))
    return *picked;
  Value result = held.summarise(from, to - from + size);
  for (const Cell &cell : cells)
    if (cell.value.object)
      escape(cell.value);
  if (result.number.isUniform())
    result.origin = address.origin;
  // An entry of a table that a handle's number picks is no part of that handle.
  Number picker = offset;
  picker.sources &= ~FromHandle;
  if (result.number.value() != 0)
    result.number = mix(0, result.number, picker);
  return result;
}

Value Machine::load(const Value &address, Scalar type, Site site) {
  std::optional<Value> taken = intercept(address, type.bytes(), type, site);
  Value result = taken             ? std::move(*taken)
                 : address.choices ? loadEach(address, type, site)
                 : address.object  ? loadFrom(contents(address.object), address, type.bytes())
                                   : unknownFrom(address.number);
  if (!taken)
    mapCases(result, address, [&](const Value &each) {
      return each.object ? loadFrom(contents(each.object), each, type.bytes()) : result;
    });
  if (!result.object)
    simplify(result);
  if (result.object || result.choices)
    return result;
  // A cell may have been written as another type of the same size.
  if (!result.number.exact || result.number.low == -Unbounded)
    result.number = bound(std::move(result.number), type);
  else if (type.isInteger() && type != Bool)
    result.number = convert(result.number, Int64, type);
  if (!result.origin && !result.number.isUniform())
    result.origin = site;
  return result;
}

void Machine::store(const Value &address, Cell cell, Site site) {
  if (interceptWrite(address, cell.size, cell.value, site))
    return;
  if (address.choices && address.choices->isUniform)
    return storeEach(address, cell, site);
  if (!address.object || objects[address.object].hasEscaped) {
    escape(cell.value);
    if (address.choices)
      clobber(address);
    return;
  }
  if (const std::optional<int64_t> offset = address.number.value()) {
    cell.offset = *offset;
    if (*offset >= 0 && *offset < INT32_MAX)
      editContents(address.object).write(std::move(cell));
    return;
  }
  // Any cell in reach may be the one.
  escape(cell.value);
  const int64_t from = std::clamp<int64_t>(address.number.low, 0, INT32_MAX);
  const int64_t size = std::clamp<int64_t>(address.number.high, from, INT32_MAX) - from + cell.size;
  Contents &held = editContents(address.object);
  Value mixed = held.summarise(from, size);
  mixed.number = mix(0, mixed.number, mix(0, cell.value.number, address.number));
  if (!cell.value.number.isUniform())
    mixed.origin = cell.value.origin;
  held.write({from, size, mixed, true});
}

void Machine::copy(const Value &to, const Value &from, int64_t size, Site site) {
  noteCopy(to, from, site);
  if (size <= 0)
    return;
  std::optional<Value> whole = intercept(from, size, {}, site);
  const std::optional<int64_t> source = from.number.value();
  if (!whole && !from.object)
    whole = unknownFrom(from.number);
  if (!whole && !source)
    whole = loadFrom(contents(from.object), from, size);
  if (whole || !source) {
    store(to, {0, size, whole.value_or(unknown()), true}, site);
    return;
  }
  const std::vector<Cell> cells = contents(from.object).slice(*source, size);
  const std::optional<int64_t> target = to.number.value();
  if (!to.object || !target || objects[to.object].hasEscaped) {
    for (const Cell &cell : cells)
      escape(cell.value);
    store(to, {0, size, contents(from.object).summarise(*source, size), true}, site);
    return;
  }
  if (interceptWrite(to, size, cells.size() == 1 ? cells[0].value : Value(), site))
    return;
  Contents &held = editContents(to.object);
  held.erase(*target, size);
  for (Cell cell : cells) {
    cell.offset += *target;
    held.write(std::move(cell));
  }
}

void Machine::forEachReachable(const Value &value, llvm::function_ref<void(const Value &)> visit) {
  if (!value.object && !value.choices)
    return;
  llvm::SmallDenseSet<ObjectId> seen;
  llvm::SmallVector<Value, 4> pending{value};
  while (!pending.empty()) {
    const Value next = pending.pop_back_val();
    if (next.choices)
      llvm::append_range(pending, next.choices->values);
    if (!next.object || !seen.insert(next.object).second)
      continue;
    if (const Contents *held = memoryOf(next.object).find(next.object))
      for (const Cell &cell : held->cells())
        if (cell.value.object || cell.value.choices)
          pending.push_back(cell.value);
    visit(next);
  }
}

void Machine::clobber(const Value &pointer, int64_t size, const Number &cause) {
  const auto forget = [&](const Value &reached) {
    if (objects[reached.object].isReadOnly() || objects[reached.object].kind == Object::Handle)
      return;
    const bool isPart = size != Unbounded && reached.number.value();
    const int64_t from = isPart ? reached.number.base : 0;
    Value lost = unknownFrom(cause);
    lost.number.sources |= objects[reached.object].sources();
    Contents &held = editContents(reached.object);
    // No call changes an object's class.
    llvm::SmallVector<Cell, 0> vtables;
    llvm::copy_if(held.overlapping(from, isPart ? size : Unbounded), std::back_inserter(vtables),
                  [&](const Cell &cell) { return objects[cell.value.object].dynamicClass; });
    held.write({from, isPart ? size : Unbounded, lost, true});
    for (Cell &cell : vtables)
      held.write(std::move(cell));
  };
  if (size != Unbounded && pointer.object)
    forget(pointer);
  else
    forEachReachable(pointer, forget);
}

} // namespace cuconst
