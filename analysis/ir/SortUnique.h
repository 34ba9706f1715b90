// Makes a list a sorted set.
#pragma once

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

template <class List> void sortUnique(List &list) {
  llvm::sort(list);
  list.erase(llvm::unique(list), list.end());
}

} // namespace cuconst
