// The host's objects: allocations, containers, maps and dynamic classes.
#include "analysis/machine/Machine.h"

namespace cuconst {

/// Where a container keeps the number of its elements.
static constexpr int64_t CountOffset = 8;

static int64_t bytesOf(const Value &count, const Type &element) {
  const std::optional<int64_t> number = count.integer();
  const bool isSized = number && *number >= 0 && *number < INT32_MAX && element.size > 0;
  return isSized ? *number * element.size : -1;
}

Value Machine::allocate(const Type &type, const Value &count, Start start, Site site) {
  const Value made = pointerTo({.kind = Object::Heap,
                                .size = bytesOf(count, type),
                                .type = &type,
                                .site = site,
                                .detail = count.identity()},
                               site);
  objects[made.object].reason = count.number.reason;
  if (start == Start::Unknown)
    clobber(made);
  else if (start == Start::Zero)
    editContents(made.object).write({0, Unbounded, Number::constant(0), true});
  return made;
}

Value Machine::countOf(const Value &container) {
  Value count = load(container.plus(CountOffset), Int64, {});
  if (count.isPointer())
    count = unknown();
  count.number = bound(count.number, UInt32);
  count.meaning = Meaning::Elements;
  return count;
}

Value Machine::storageOf(const Value &container, const Type &element, Site site) {
  const Value count = countOf(container);
  const Value held = load(container, Address, {});
  if (held.choices)
    return held;
  ObjectId elements = held.object;
  if (!elements) {
    elements = pointerTo({.kind = Object::Heap, .type = &element, .site = site}, site).object;
    if (!held.isNull())
      clobber(pointerTo(elements, site), Unbounded, held.number);
    // Without a place to note them, each use would see other elements.
    if (container.object && container.number.value() && !objects[container.object].hasEscaped)
      editContents(container.object).write({container.number.base, 8, pointerTo(elements, site)});
    else
      objects[elements].hasEscaped = true;
  }
  // The size belongs to the path, so it is set at each use.
  if (Object &storage = objects[elements]; storage.kind == Object::Heap) {
    storage.size = bytesOf(count, element);
    storage.detail = count.identity();
    storage.type = &element;
    storage.reason = std::max(storage.reason, count.number.reason);
  }
  Value result = pointerTo(elements, site);
  result.number = held.object ? held.number : Number::constant(0);
  return result;
}

// A map points to one object, in which each key that the run has used has a stretch of its own.

static constexpr int64_t EntrySpacing = 1 << 16;

/// No pointer where we do not know all the keys.
Value Machine::entriesOf(const Value &map) {
  const Value held = load(map, Address, {});
  if (!held.isNull() || !map.object)
    return mapKeys.contains(held.object) ? held : unknownFrom(held.number);
  const Value made = pointerTo({.kind = Object::Heap}, {});
  editContents(made.object).write({0, Unbounded, Number::constant(0), true});
  mapKeys.try_emplace(made.object);
  store(map, {0, 8, made}, {});
  return made;
}

Value Machine::mapEntry(const Value &map, const Value &key, int64_t size) {
  const Value entries = entriesOf(map);
  if (!entries.object)
    return entries;
  std::vector<MapKey> &keys = mapKeys[entries.object];
  if (!key.number.value() || size > EntrySpacing || keys.size() >= MaxCells) {
    escape(entries);
    store(map, {0, 8, unknownFrom(key.number)}, {});
    return unknownFrom(key.number);
  }
  const Object &named = objects[key.object];
  const MapKey name = named.kind == Object::String
                          ? MapKey(*named.name, key.number.base)
                          : MapKey("", key.object ? key.identity() : key.number.base);
  const int64_t position = llvm::find(keys, name) - keys.begin();
  if (position == std::ssize(keys))
    keys.push_back(name);
  return entries.plus(position * EntrySpacing);
}

Value Machine::mapAfter(const Value &map, const Value &entry) {
  const Value entries = entriesOf(map);
  if (!entries.object ||
      !(entry.isNull() || (entry.object == entries.object && entry.number.value())))
    return unknownFrom(entries.number);
  const std::vector<MapKey> &keys = mapKeys[entries.object];
  std::map<MapKey, int64_t> later;
  for (const auto &[position, key] : llvm::enumerate(keys))
    if (entry.isNull() || key > keys[entry.number.base / EntrySpacing])
      later.emplace(key, position);
  for (const int64_t position : llvm::make_second_range(later)) {
    const Value candidate = entries.plus(position * EntrySpacing);
    const std::optional<int64_t> isPresent = load(candidate, Int64, {}).integer();
    if (!isPresent) {
      escape(entries);
      return unknown();
    }
    if (*isPresent)
      return candidate;
  }
  return {};
}

// Each part with a vtable begins with a pointer to its complete object's Object::Vtable. The
// pointer's offset is that of the part.

void Machine::become(const Value &object, const Node &node) {
  const Value vtable = addressOf(Object::Vtable, node);
  for (const int64_t part : objects[vtable.object].dynamicClass->parts)
    if (object.object && object.number.value())
      editContents(object.object).write({object.number.base + part, 8, vtable.plus(part)});
}

Value Machine::isComplete(const Value &object, llvm::StringRef key) {
  const Value vtable = peek(object, 8).value_or(Value());
  const Class *known = objects[vtable.object].dynamicClass;
  return known ? Number::constant(known->key == key && vtable.number.base == 0)
               : bound(unknown().number, Bool);
}

Value Machine::virtualBase(const Value &object, llvm::StringRef key) {
  const Value vtable = peek(object, 8).value_or(Value());
  if (const Class *known = objects[vtable.object].dynamicClass)
    for (const Member &base : known->virtualBases)
      if (base.name == key)
        return object.plus(base.offset - vtable.number.base);
  Value somewhere = object;
  somewhere.number = unknownFrom(object.number).number;
  return somewhere;
}

} // namespace cuconst
