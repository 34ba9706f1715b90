// System headers, precompiled once for all the units that can share them.
#pragma once

#include "tool/cache/Dependencies.h"

#include "llvm/Support/Error.h"

namespace cuconst {

/// What it takes to tell whether a unit means the same with these headers as without.
struct HeaderIndex {
  struct Inclusion {
    /// Files by their identity on the disk; 0 stands for the prelude, which every unit has.
    uint64_t from = 0;
    uint64_t to = 0;
    auto operator<=>(const Inclusion &) const = default;
  };
  /// Sorted.
  std::vector<Inclusion> inclusions;
  /// The macros that the prelude's conditions test, and those that the other headers' do.
  std::vector<uint64_t> testedFirst;
  std::vector<uint64_t> testedLater;
  /// The names that were looked up on the include path.
  std::vector<std::string> searched;
  std::vector<Dependency> dependencies;
  bool hasStubbedBackends = false;
  /// Of the precompiled bytes. Headers that build on these suit no others.
  uint64_t digest = 0;

  auto fields() {
    return std::tie(inclusions, testedFirst, testedLater, searched, dependencies,
                    hasStubbedBackends, digest);
  }
};

struct SharedHeaders {
  /// The arguments that all its units have.
  std::vector<std::string> arguments;
  /// It builds on this one, or else begins with the prelude if the language is CUDA.
  const SharedHeaders *base = nullptr;
  bool isCuda = true;
  bool stubsBackends = false;
  std::vector<std::string> names;
  /// They or their base have Thrust, CUB or a library.
  bool isHeavy = false;
  /// A file in memory, which vanishes with the process however that ends.
  int descriptor = -1;
  bool isBuilt = false;
  HeaderIndex index;
  /// Under this the cache has the index's dependencies.
  std::string dependencyKey;

  std::string memoryFile() const { return "/proc/self/fd/" + std::to_string(descriptor); }
  /// The names by which Clang knows the source that they are made from, and the result. They are
  /// the same in every run.
  std::string sourcePath() const {
    return base ? base->sourcePath() + "+" : "/cuconst-lint/shared";
  }
  std::string path() const { return sourcePath() + ".pch"; }
  std::string source() const;
};

/// Writes to the headers' descriptor. Gives nothing if they have errors.
std::optional<HeaderIndex> precompile(const SharedHeaders &headers);

} // namespace cuconst
