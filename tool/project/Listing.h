// Lists the files of a tree, once.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace cuconst {

class Listing {
public:
  /// Every file under a folder by its real path, sorted, without hidden folders and CMake's own.
  llvm::ArrayRef<std::string> filesUnder(const std::string &folder);

  /// For a file that a link named `.cu` leads to: that link.
  std::map<std::string, std::string> cudaLinks;

private:
  std::map<std::string, std::vector<std::string>> folders;
};

/// "a, b, c, d and 3 more"
std::string listOf(const std::set<std::string> &paths, bool isWhole);

} // namespace cuconst
