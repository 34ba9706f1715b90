#include "checks/analysis/evaluation/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

/// Beyond this an object is a table of data, not a set of variables.
static constexpr size_t MaxCells = 160;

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
  if (found.size() == 1 && !first.smeared && first.offset == offset && first.size == size)
    return first.value;
  Value result = summarise(offset, size);
  result.loadedFrom = found.size() == 1 ? first.value.loadedFrom : 0;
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
  const llvm::ArrayRef<Cell> found = overlapping(cell.offset, cell.size);
  if (found.size() == 1 && found[0].offset == cell.offset && found[0].size == cell.size) {
    all[found.data() - all.data()] = std::move(cell);
    return;
  }
  erase(cell.offset, cell.size);
  const auto at = llvm::partition_point(all, [&](const Cell &c) { return c.offset < cell.offset; });
  all.insert(at, std::move(cell));
  if (all.size() > MaxCells) {
    const int64_t start = all.front().offset;
    all = {Cell{start, all.back().end() - start, summarise(start), true}};
  }
}

Contents Contents::merge(const Contents &a, const Contents &b, Merger merger) {
  Contents result;
  llvm::ArrayRef<Cell> restA = a.all;
  llvm::ArrayRef<Cell> restB = b.all;
  int64_t at = -Unbounded;
  while (!restA.empty() || !restB.empty()) {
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
        return c.smeared && c.value.number.value() != 0 ? Value(mix(0, c.value.number)) : c.value;
      };
      const bool alike = cell.smeared == other.smeared;
      cell.value =
          merger(alike ? cell.value : plain(cell), alike ? other.value : plain(other), from);
      cell.smeared &= other.smeared;
    }
    result.all.push_back(std::move(cell));
    restA = restA.drop_while([&](const Cell &c) { return c.end() <= at; });
    restB = restB.drop_while([&](const Cell &c) { return c.end() <= at; });
  }
  return result;
}

static constexpr unsigned Bits = 4;
static constexpr unsigned Fan = 1U << Bits;
static constexpr unsigned TopShift = 24;

struct Memory::Branch {
  /// Branches above the last level, and contents on it.
  std::array<Link, Fan> below;
  Entry contents;
};

const Contents *Memory::find(Id object) const {
  const Branch *branch = root.get();
  for (unsigned shift = TopShift; branch && shift; shift -= Bits)
    branch = branch->below[(object >> (shift - Bits)) % Fan].get();
  return branch ? branch->contents.get() : nullptr;
}

Memory::Entry &Memory::slot(Id object) {
  Link *link = &root;
  for (unsigned shift = TopShift;; shift -= Bits) {
    if (link->use_count() != 1)
      *link = *link ? std::make_shared<Branch>(**link) : std::make_shared<Branch>();
    if (!shift)
      return (*link)->contents;
    link = &(*link)->below[(object >> (shift - Bits)) % Fan];
  }
}

Memory::Entry &Memory::edit(Id object) {
  Entry &entry = slot(object);
  if (entry.use_count() > 1)
    entry = std::make_shared<Contents>(*entry);
  return entry;
}

void Memory::erase(Id object) {
  if (!find(object))
    return;
  slot(object);
  const auto prune = [&](const auto &self, Link &link, unsigned shift) -> void {
    if (shift)
      self(self, link->below[(object >> (shift - Bits)) % Fan], shift - Bits);
    if (llvm::none_of(link->below, [](const Link &child) { return child != nullptr; }))
      link = nullptr;
  };
  prune(prune, root, TopShift);
}

Memory::Link Memory::merge(const Link &a, const Link &b, Id prefix, unsigned shift, Merger merger) {
  if (a == b)
    return a;
  static const Branch empty;
  const Branch &left = a ? *a : empty;
  const Branch &right = b ? *b : empty;
  auto result = std::make_shared<Branch>();
  if (!shift)
    result->contents = left.contents == right.contents
                           ? left.contents
                           : merger(prefix, left.contents, right.contents);
  else
    for (unsigned i = 0; i < Fan; ++i)
      result->below[i] =
          merge(left.below[i], right.below[i], prefix * Fan + i, shift - Bits, merger);
  return result;
}

Memory Memory::merge(const Memory &a, const Memory &b, Merger merger) {
  Memory result;
  result.root = merge(a.root, b.root, 0, TopShift, merger);
  return result;
}

} // namespace cuconst
