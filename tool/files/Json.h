// JSON whose text may not be valid UTF-8.
#pragma once

#include "llvm/Support/JSON.h"

namespace cuconst {

/// Reads a file as people save it. Take strings out of the result with `bytesOf`.
llvm::Expected<llvm::json::Value> readJson(llvm::StringRef path);
/// The same for text that is at hand. `name` stands for it in an error.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text, llvm::StringRef name);
/// A string that `readJson` gave, with the bytes that the file had.
std::string bytesOf(llvm::StringRef string);
/// Any bytes as a JSON string.
std::string validText(llvm::StringRef bytes);

} // namespace cuconst
