// A command as arguments for Clang.
#pragma once

#include "tool/input/Project.h"

namespace cuconst {

inline constexpr llvm::StringLiteral PreludeName = "cuconst-prelude.h";
/// Where the stand-in headers appear while we parse. It is on no disk.
inline constexpr llvm::StringLiteral StandInFolder = "/cuconst-lint/include";

struct Arguments {
  /// All that system headers depend on. Units that agree on it can share them.
  std::vector<std::string> shared;
  std::vector<std::string> own;
  /// NAME=VALUE for nvcc's macros. Only the user's code may see them, as the toolkit's headers
  /// would ask for nvcc's built-in functions.
  std::vector<std::string> nvccMacros;
  /// Those that the pass over device code adds.
  std::vector<std::string> deviceMacros;

  auto fields() { return std::tie(shared, own, nvccMacros, deviceMacros); }
};

Arguments argumentsFor(const Input &input, llvm::StringRef standInFolder = StandInFolder);
/// The name and text of each stand-in header.
std::vector<std::pair<llvm::StringRef, llvm::StringRef>> standInHeaders();

} // namespace cuconst
