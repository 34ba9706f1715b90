#include "analysis/machine/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

llvm::ArrayRef<Value> Value::alternatives() const {
  return choices ? llvm::ArrayRef(choices->values) : llvm::ArrayRef(*this);
}

llvm::ArrayRef<Case> Value::cases() const {
  if (knownCases && knownCases->identity == identity())
    return knownCases->all;
  return {};
}

Value Value::plus(int64_t bytes) const {
  Value moved = *this;
  moved.number = apply(Operator::Add, Int64, number, Number::constant(bytes));
  if (choices) {
    auto each = std::make_shared<Choices>(*choices);
    for (Value &choice : each->values)
      choice = choice.plus(bytes);
    moved.choices = each;
  }
  return moved;
}

llvm::ArrayRef<Cell> Contents::overlapping(int64_t offset, int64_t size) const {
  const auto first = llvm::partition_point(all, [&](const Cell &c) { return c.end() <= offset; });
  const auto last = std::partition_point(first, all.end(),
                                         [&](const Cell &c) { return c.offset - offset < size; });
  return llvm::ArrayRef(all).slice(first - all.begin(), last - first);
}

Value Contents::summarise(int64_t offset, int64_t size) const {
  Value result = Number::constant(0);
  for (const Cell &cell : overlapping(offset, size)) {
    if (cell.value.number.value() == 0 && !cell.value.object)
      continue;
    if (result.number.isUniform() || cell.value.number.sources & ~result.number.sources & FromData)
      result.origin = cell.value.origin;
    result.number =
        mix(combine(cell.offset - offset, cell.value.object), result.number, cell.value.number);
  }
  return result;
}

std::optional<Value> Contents::read(int64_t offset, int64_t size) const {
  const llvm::ArrayRef<Cell> found = overlapping(offset, size);
  if (found.empty())
    return std::nullopt;
  const Cell &first = found.front();
  if (found.size() == 1 && !first.isSummary && first.offset == offset && first.size == size)
    return first.value;
  Value result = summarise(offset, size);
  result.loadedFrom = found.size() == 1 ? first.value.loadedFrom : 0;
  result.isConverted = first.value.isConverted;
  if (result.loadedFrom)
    result.origin = first.value.origin;
  return result;
}

/// The part of `cell` between two offsets.
static Cell cut(Cell cell, int64_t from, int64_t to) {
  from = std::max(from, cell.offset);
  to = std::min(to, cell.end());
  if (from == cell.offset && to == cell.end())
    return cell;
  if (cell.value.number.value() != 0 || cell.value.object)
    cell.value.number = mix(from - cell.offset, cell.value.number);
  cell.value.object = 0;
  cell.value.choices = nullptr;
  return {from, to - from, std::move(cell.value), true};
}

std::vector<Cell> Contents::slice(int64_t offset, int64_t size) const {
  std::vector<Cell> result;
  for (const Cell &cell : overlapping(offset, size))
    result.emplace_back(cut(cell, offset, offset + size)).offset -= offset;
  return result;
}

void Contents::erase(int64_t offset, int64_t size) {
  const llvm::ArrayRef<Cell> found = overlapping(offset, size);
  if (found.empty())
    return;
  llvm::SmallVector<Cell, 2> kept;
  if (found.front().offset < offset)
    kept.push_back(cut(found.front(), found.front().offset, offset));
  if (found.back().end() > offset + size)
    kept.push_back(cut(found.back(), offset + size, found.back().end()));
  const auto first = all.begin() + (found.data() - all.data());
  all.insert(all.erase(first, first + std::ssize(found)), kept.begin(), kept.end());
}

void Contents::write(Cell cell) {
  if (cell.size <= 0)
    return;
  if (all.size() < MaxCells && (all.empty() || all.back().end() <= cell.offset))
    return all.push_back(std::move(cell));
  const llvm::ArrayRef<Cell> found = overlapping(cell.offset, cell.size);
  if (found.size() == 1 && found[0].offset == cell.offset && found[0].size == cell.size) {
    all[found.data() - all.data()] = std::move(cell);
    return;
  }
  erase(cell.offset, cell.size);
  const auto at = llvm::partition_point(all, [&](const Cell &c) { return c.offset < cell.offset; });
  all.insert(at, std::move(cell));
  // A table of functions must keep its entries, or the calls through it are lost.
  const auto isPointer = [](const Cell &each) { return each.value.object || each.value.isNull(); };
  if (all.size() > MaxCells &&
      (all.size() > MaxPointersInTable || !all[1].value.object || !llvm::all_of(all, isPointer))) {
    const int64_t start = all.front().offset;
    all = {Cell{start, all.back().end() - start, summarise(start), true}};
  }
}

Contents Contents::merge(const Contents &a, const Contents &b, Merger merger) {
  Contents result;
  llvm::ArrayRef<Cell> restA = a.all;
  llvm::ArrayRef<Cell> restB = b.all;
  int64_t at = -Unbounded;
  result.all.reserve(std::max(restA.size(), restB.size()));
  while (!restA.empty() || !restB.empty()) {
    // Most often the two are laid out alike.
    if (!restA.empty() && !restB.empty() && restA[0].offset >= at &&
        std::tie(restA[0].offset, restA[0].size, restA[0].isSummary) ==
            std::tie(restB[0].offset, restB[0].size, restB[0].isSummary)) {
      const Cell &cell = restA.consume_front();
      result.all.push_back({cell.offset, cell.size,
                            merger(cell.value, restB.consume_front().value, cell.offset),
                            cell.isSummary});
      at = cell.end();
      continue;
    }
    const auto start = [&](llvm::ArrayRef<Cell> rest) {
      return rest.empty() ? INT64_MAX : std::max(at, rest[0].offset);
    };
    const int64_t from = std::min(start(restA), start(restB));
    const bool inA = start(restA) == from;
    const bool inB = start(restB) == from;
    at = std::min(inA ? restA[0].end() : start(restA), inB ? restB[0].end() : start(restB));
    Cell cell = cut(inA ? restA[0] : restB[0], from, at);
    if (inA && inB) {
      const Cell other = cut(restB[0], from, at);
      const auto plain = [&](const Cell &c) {
        return c.isSummary && c.value.number.value() != 0 ? Value(mix(0, c.value.number)) : c.value;
      };
      const bool alike = cell.isSummary == other.isSummary;
      cell.value =
          merger(alike ? cell.value : plain(cell), alike ? other.value : plain(other), from);
      cell.isSummary &= other.isSummary;
    }
    result.all.push_back(std::move(cell));
    restA = restA.drop_while([&](const Cell &c) { return c.end() <= at; });
    restB = restB.drop_while([&](const Cell &c) { return c.end() <= at; });
  }
  return result;
}

struct Memory::Branch : Part {
  std::array<Link, Fan> children;

  static unsigned indexOf(ObjectId object, unsigned shift) {
    return (object >> (shift - Bits)) % Fan;
  }
};

struct Memory::Leaf : Part {
  Leaf() = default;
  explicit Leaf(Contents contents) : contents(std::move(contents)) {}

  static const Contents *contentsOf(const Part *leaf) {
    return leaf ? &static_cast<const Leaf *>(leaf)->contents : nullptr;
  }

  Contents contents;
};

const Contents *Memory::find(ObjectId object) const {
  const Part *part = uint64_t{object} >> height ? nullptr : root.get();
  for (unsigned shift = height; part && shift; shift -= Bits)
    part = static_cast<const Branch *>(part)->children[Branch::indexOf(object, shift)].get();
  return Leaf::contentsOf(part);
}

/// Copies what the link leads to if another memory has it too.
template <class Kind> Kind &Memory::own(Link &link) {
  if (!link)
    link = llvm::makeIntrusiveRefCnt<Kind>();
  else if (link.useCount() > 1)
    link = llvm::makeIntrusiveRefCnt<Kind>(static_cast<const Kind &>(*link));
  return static_cast<Kind &>(*link);
}

void Memory::grow() {
  if (Link below = std::exchange(root, nullptr))
    own<Branch>(root).children[0] = std::move(below);
  height += Bits;
}

Contents &Memory::edit(ObjectId object) {
  while (uint64_t{object} >> height)
    grow();
  Link *link = &root;
  for (unsigned shift = height; shift; shift -= Bits)
    link = &own<Branch>(*link).children[Branch::indexOf(object, shift)];
  return own<Leaf>(*link).contents;
}

void Memory::erase(ObjectId object) {
  // Returns whether the branch above may now be empty.
  const auto prune = [&](const auto &self, Link &link, unsigned shift) -> bool {
    if (shift) {
      auto &children = own<Branch>(link).children;
      if (!self(self, children[Branch::indexOf(object, shift)], shift - Bits) ||
          llvm::any_of(children, [](const Link &child) { return child != nullptr; }))
        return false;
    }
    link = nullptr;
    return true;
  };
  if (find(object))
    prune(prune, root, height);
}

Memory::Link Memory::merge(const Link &a, const Link &b, ObjectId prefix, unsigned shift,
                           Merger merger, Unmatched unmatched) {
  if ((!a || !b) && unmatched != Unmatched::Merged)
    return unmatched == Unmatched::Dropped ? nullptr : a ? a : b;
  if (!shift)
    return llvm::makeIntrusiveRefCnt<Leaf>(
        merger(prefix, Leaf::contentsOf(a.get()), Leaf::contentsOf(b.get())));
  static const Branch empty;
  const auto &left = (a ? static_cast<const Branch &>(*a) : empty).children;
  const auto &right = (b ? static_cast<const Branch &>(*b) : empty).children;
  auto result = llvm::makeIntrusiveRefCnt<Branch>();
  for (unsigned i = 0; i < Fan; ++i)
    result->children[i] = left[i] == right[i] ? left[i]
                                              : merge(left[i], right[i], prefix * Fan + i,
                                                      shift - Bits, merger, unmatched);
  return result;
}

Memory Memory::merge(Memory a, Memory b, Merger merger, Unmatched unmatched) {
  while (a.height != b.height)
    (a.height < b.height ? a : b).grow();
  if (a.root != b.root)
    a.root = merge(a.root, b.root, 0, a.height, merger, unmatched);
  return a;
}

} // namespace cuconst
