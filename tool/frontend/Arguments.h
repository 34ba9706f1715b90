// A command as arguments for Clang.
#pragma once

#include "tool/project/Project.h"

namespace cuconst {

inline constexpr llvm::StringLiteral PreludeName = "cuconst-prelude.h";
/// Defines the names of HIP's that a unit uses as their twins of CUDA's.
inline constexpr llvm::StringLiteral HipTwinsName = "cuconst-hip-twins.h";
/// Where the stand-in headers appear while we parse. It is on no disk.
inline constexpr llvm::StringLiteral StandInFolder = "/cuconst-lint/include";

struct Arguments {
  /// All that system headers depend on. Units that agree on it can share them.
  std::vector<std::string> shared;
  std::vector<std::string> own;
  /// NAME=VALUE for the macros of nvcc and GCC, and NAME alone for one of Clang's that they lack.
  /// Only the user's code may see them, as system headers would ask for those compilers' built-ins.
  std::vector<std::string> nvccMacros;
  /// Those that the pass over device code adds.
  std::vector<std::string> deviceMacros;

  struct Alias {
    /// With its quotes or brackets.
    std::string spelling;
    std::string file;
    auto fields() { return std::tie(spelling, file); }
  };
  /// The #includes that lead to another file than they name.
  std::vector<Alias> aliases;
  /// The text of HipTwinsName.
  std::string hipTwins;

  auto fields() { return std::tie(shared, own, nvccMacros, deviceMacros, aliases, hipTwins); }
};

Arguments argumentsFor(const Input &input, llvm::StringRef standInFolder = StandInFolder);
/// The name and text of each stand-in header.
std::vector<std::pair<llvm::StringRef, llvm::StringRef>> standInHeaders();

} // namespace cuconst
