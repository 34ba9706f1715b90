// The machine's loads and stores.
#include "analysis/machine/Machine.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace cuconst {

/// A read of at most this many different cells is followed cell by cell.
static constexpr int64_t MaxGather = 32;

bool Machine::isGlobal(Id object) const {
  return objects[object].kind == Object::Global || objects[object].kind == Object::Outside;
}

const Contents &Machine::contents(Id object) {
  const bool isLost = !object || objects[object].hasEscaped;
  if (!isLost)
    if (const Contents *found = (isGlobal(object) ? state.globals : state.locals).find(object))
      return *found;
  Contents made =
      isLost ? Contents({0, Unbounded, unknown(), true}) : untouched(object, state.generation);
  scratch = std::move(made);
  return scratch;
}

Contents &Machine::editContents(Id object) {
  Memory &memory = isGlobal(object) ? state.globals : state.locals;
  if (memory.find(object))
    return memory.edit(object);
  Contents first = untouched(object, state.generation);
  return memory.edit(object) = std::move(first);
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
  Value result = held.summarise(from, to - from + size);
  for (const Cell &cell : cells)
    if (cell.value.object)
      escape(cell.value);
  if (result.number.isUniform())
    result.origin = address.origin;
  if (result.number.value() != 0)
    result.number = mix(0, result.number, offset);
  return result;
}

Value Machine::load(const Value &address, Scalar type, Site site) {
  std::optional<Value> taken = intercept(address, type.bytes(), type, site);
  Value result =
      taken ? std::move(*taken) : loadFrom(contents(address.object), address, type.bytes());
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
  if (size <= 0)
    return;
  std::optional<Value> whole = intercept(from, size, {}, site);
  const std::optional<int64_t> source = from.number.value();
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

Value Machine::allocate(const Type &type, const Value &count, bool isInitialised, Site site) {
  const std::optional<int64_t> number = count.number.value();
  const bool isSized =
      number && !count.object && *number >= 0 && *number < INT32_MAX && type.size > 0;
  const Value made = pointerTo({.kind = Object::Heap,
                                .size = isSized ? *number * type.size : -1,
                                .type = &type,
                                .site = site,
                                .detail = count.identity()},
                               site);
  if (isInitialised)
    clobber(made);
  return made;
}

Value Machine::ownedBy(const Value &container) {
  const std::optional<int64_t> offset = container.number.value();
  const std::optional<Value> held =
      offset ? contents(container.object).read(*offset, 8) : std::nullopt;
  return held && objects[held->object].kind == Object::Heap ? *held : Value();
}

Value Machine::storageOf(const Value &container, const Type &element, Site site) {
  Value elements = ownedBy(container);
  if (elements.object)
    return pointerTo(elements.object, site);
  // Code that we do not see may still change the elements, through an iterator.
  elements = pointerTo({.kind = Object::Heap,
                        .type = &element,
                        .site = site,
                        .hasEscaped = true,
                        .detail = container.identity()},
                       site);
  if (const std::optional<int64_t> offset = container.number.value();
      offset && container.object && !objects[container.object].variable)
    editContents(container.object).write({*offset, 8, elements});
  return elements;
}

void Machine::forEachReachable(const Value &value, llvm::function_ref<void(const Value &)> visit) {
  if (!value.object && !value.choices)
    return;
  llvm::SmallDenseSet<Id> seen;
  llvm::SmallVector<Value, 4> pending{value};
  while (!pending.empty()) {
    const Value next = pending.pop_back_val();
    if (next.choices)
      llvm::append_range(pending, next.choices->values);
    if (!next.object || !seen.insert(next.object).second)
      continue;
    if (const Contents *held =
            (isGlobal(next.object) ? state.globals : state.locals).find(next.object))
      for (const Cell &cell : held->cells())
        if (cell.value.object || cell.value.choices)
          pending.push_back(cell.value);
    visit(next);
  }
}

void Machine::clobber(const Value &pointer, int64_t size) {
  const auto forget = [&](const Value &reached) {
    const Object &object = objects[reached.object];
    if (object.kind == Object::String || object.kind == Object::Code ||
        object.kind == Object::Handle || (object.variable && object.variable->isConst))
      return;
    const bool isPart = size != Unbounded && reached.number.value();
    const int64_t from = isPart ? reached.number.base : 0;
    const Value lost = unknown();
    editContents(reached.object).write({from, isPart ? size : Unbounded, lost, true});
  };
  if (size != Unbounded && pointer.object)
    forget(pointer);
  else
    forEachReachable(pointer, forget);
}

} // namespace cuconst
