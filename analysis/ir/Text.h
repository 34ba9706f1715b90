// Makes the text of messages.
#pragma once

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cuconst {

template <class... Values> std::string text(const char *format, Values &&...values) {
  return llvm::formatv(false, format, std::forward<Values>(values)...).str();
}

/// "1 file", "2 files"
inline std::string counted(size_t number, const char *noun) {
  return text("{0} {1}{2}", number, noun, number == 1 ? "" : "s");
}

inline constexpr size_t MaxNamesInLine = 4;

/// "a, b and 3 more"
inline std::string someOf(llvm::ArrayRef<std::string> names, size_t most) {
  return llvm::join(names.take_front(most), ", ") +
         (names.size() > most ? text(" and {0} more", names.size() - most) : "");
}

} // namespace cuconst
