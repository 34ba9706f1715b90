// Empties library headers that are slow to parse and that only the library's function bodies need.
// The text keeps its size, as Clang compares that of a precompiled file with the disk's.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace cuconst {

/// Thrust's back ends implement its algorithms for each system, and bring in most of CUB. The
/// implementations of half precision, which it also includes, count among them.
bool isBackend(llvm::StringRef path);
/// Keeps only the includes of other back ends and of Thrust's public headers, which code has come
/// to rely on. Of half precision, it keeps the macros.
void stubBackend(llvm::StringRef path, std::string &text);

/// cuRAND's header with a hundred thousand numbers.
bool isRandomTable(llvm::StringRef path);
/// Keeps the arrays, and drops their elements.
void stubRandomTable(std::string &text);

} // namespace cuconst
