// A folder of results, named by their keys. Any fault in it is a miss, never an error.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <string>

namespace cuconst {

class Cache {
public:
  /// An empty folder name turns it off.
  Cache(std::string folder, unsigned megabytes);

  bool isOn() const { return !folder.empty(); }
  /// For a process that analyses more than once: with no folder, keeps the entries in memory.
  void outliveRun() { keepsInMemory = !isOn(); }
  /// The key need not cover this program's own build.
  std::optional<std::string> load(llvm::StringRef key) const;
  /// The same without a copy, for a large entry. `use` is not called for a miss.
  void visit(llvm::StringRef key, llvm::function_ref<void(llvm::StringRef)> use) const;
  void store(llvm::StringRef key, llvm::StringRef bytes);
  /// Removes the entries that were used least recently, if this run has added any.
  void prune() const;

  /// Why an entry could not be written, if one could not.
  std::string problem;

private:
  std::string pathOf(llvm::StringRef key) const;

  std::string folder;
  unsigned megabytes;
  std::string build;
  bool hasGrown = false;
  bool keepsInMemory = false;
  std::map<std::string, std::string, std::less<>> inMemory;
};

} // namespace cuconst
