#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace cuconst {

/// The list that a map has for a key, without a copy; empty if it has none.
template <class Map, class Key>
llvm::ArrayRef<typename Map::mapped_type::value_type> listAt(const Map &map, const Key &key) {
  const auto found = map.find(key);
  if (found == map.end())
    return {};
  return found->second;
}

} // namespace cuconst
