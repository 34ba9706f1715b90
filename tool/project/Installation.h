// Finds the headers on this machine: the CUDA Toolkit's and GCC's.
#pragma once

#include "tool/commands/Command.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <map>

namespace cuconst {

/// Where Clang's own headers, which are built into the program, appear. It is on no disk.
inline constexpr llvm::StringLiteral ClangResources = "/cuconst-lint/clang";

/// Whether the folder holds a toolkit's `cuda_runtime.h`.
bool isToolkitFolder(const std::string &folder);

/// Asks the disk each question once.
class Installation {
public:
  /// Tries `chosen` (--cuda-path), the toolkit that the command itself names, `ofProject`,
  /// CUDA_HOME and CUDA_PATH, PATH, the usual places, and what was installed along with us.
  llvm::Expected<Toolkit> findToolkit(llvm::StringRef chosen, const Command &command,
                                      const std::vector<std::string> &ofProject);

  /// The GCC that the command's host compiler is or uses. Otherwise the newest that is beside
  /// the g++ on PATH, in /usr, or installed along with us.
  const Gcc &findGcc(const Command &command);

  /// Whether the toolkit, the compiler or the C library has a header of that name.
  bool isStandardHeader(llvm::StringRef name, const Command &command);
  /// Whether one of those has it, or one of the command's system folders.
  bool isSystemHeader(llvm::StringRef name, const Command &command);

private:
  bool isFile(const std::string &path);

  std::map<std::vector<std::string>, std::optional<Toolkit>> toolkits;
  std::map<std::string, Gcc> compilers;
  llvm::StringMap<bool> files;
};

/// The folders that may be the toolkit which a command names, by its compiler or its flags.
std::vector<std::string> toolkitHints(const Command &command);

} // namespace cuconst
