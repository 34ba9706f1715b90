// Makes the text of messages.
#pragma once

#include "llvm/Support/FormatVariadic.h"

namespace cuconst {

template <class... Values> std::string text(const char *format, Values &&...values) {
  return llvm::formatv(false, format, std::forward<Values>(values)...).str();
}

/// "1 file", "2 files"
inline std::string counted(size_t number, const char *noun) {
  return text("{0} {1}{2}", number, noun, number == 1 ? "" : "s");
}

} // namespace cuconst
