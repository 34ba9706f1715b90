// Translates the command lines of nvcc, Clang and GCC. Only flags on an allow-list have any effect.
#pragma once

#include "tool/commands/Command.h"

#include "llvm/Support/Error.h"

namespace cuconst {

/// How many options files one command may read.
inline constexpr unsigned MaxOptionsFiles = 100;

std::vector<std::string> splitCommand(llvm::StringRef line);
/// What the file's name says.
Language languageOf(llvm::StringRef path);
bool isHeader(llvm::StringRef path);

/// "/b/CMakeFiles/app.dir" for an object under that folder; empty for any other.
std::string targetFolderOf(llvm::StringRef object);

/// Takes the compiler, and any launcher before it, off the front of a command line.
llvm::ArrayRef<std::string> takeCompiler(llvm::ArrayRef<std::string> words, Command &command);
/// Adds flags to the command. Relative paths in them start from `folder`.
llvm::Error addFlags(llvm::ArrayRef<std::string> words, llvm::StringRef folder, bool areForNvcc,
                     Command &command);

} // namespace cuconst
