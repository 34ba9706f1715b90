// Tables, and indices that know which table they belong to.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <cassert>
#include <tuple>
#include <vector>

namespace cuconst {

/// Converts to the absent index of any table.
struct NoId {};
inline constexpr NoId None;

template <class Entry> struct Id {
  uint32_t index = 0;

  constexpr Id() = default;
  constexpr Id(NoId) {}
  constexpr explicit Id(size_t index) : index(index) {}

  explicit operator bool() const { return index != 0; }
  auto operator<=>(const Id &) const = default;
};

/// `None` leads to a blank entry, which a loop over the table leaves out.
template <class Entry> class Table {
public:
  Id<Entry> add(Entry entry) {
    entries.push_back(std::move(entry));
    return Id<Entry>(entries.size() - 1);
  }

  Entry &operator[](Id<Entry> id) {
    assert(has(id));
    return entries[id.index];
  }
  const Entry &operator[](Id<Entry> id) const {
    assert(has(id));
    return entries[id.index];
  }

  bool has(Id<Entry> id) const { return id.index < entries.size(); }
  Id<Entry> idOf(const Entry &entry) const { return Id<Entry>(&entry - entries.data()); }
  /// One more than the highest index.
  size_t size() const { return entries.size(); }
  auto ids() const {
    return llvm::map_range(llvm::seq<size_t>(1, size()),
                           [](size_t index) { return Id<Entry>(index); });
  }

  auto begin() { return entries.begin() + 1; }
  auto end() { return entries.end(); }
  auto begin() const { return entries.begin() + 1; }
  auto end() const { return entries.end(); }

  auto fields() { return std::tie(entries); }

private:
  std::vector<Entry> entries = std::vector<Entry>(1);
};

} // namespace cuconst

template <class Entry> struct llvm::DenseMapInfo<cuconst::Id<Entry>> {
  using Id = cuconst::Id<Entry>;
  static Id getEmptyKey() { return Id(UINT32_MAX); }
  static Id getTombstoneKey() { return Id(UINT32_MAX - 1); }
  static unsigned getHashValue(Id id) { return id.index * 37U; }
  static bool isEqual(Id a, Id b) { return a == b; }
};
