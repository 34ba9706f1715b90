#include "tool/files/Json.h"

#include "tool/files/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace cuconst {

/// LLVM's parser recurses once for each level.
static constexpr int MaxDepth = 64;
/// A byte that is not UTF-8, as in a Latin-1 file name, passes the parser as this private-use
/// character and two hexadecimal digits.
static constexpr llvm::StringLiteral RawByte = "\xF4\x8F\xBF\xBD";

static bool isTooDeep(llvm::StringRef text) {
  int depth = 0;
  bool inString = false;
  for (size_t at = 0; at < text.size() && depth <= MaxDepth; ++at) {
    const char c = text[at];
    at += c == '\\';
    inString ^= c == '"';
    if (!inString)
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  return depth > MaxDepth;
}

static std::string hideRawBytes(llvm::StringRef text) {
  std::string hidden;
  for (size_t at = 0; !llvm::json::isUTF8(text, &at); text = text.drop_front(at + 1))
    hidden += (text.take_front(at) + RawByte + llvm::toHex(text.substr(at, 1))).str();
  return hidden + text.str();
}

llvm::Expected<llvm::json::Value> readJson(llvm::StringRef path) {
  llvm::Expected<std::string> text = readText(path);
  if (!text)
    return text.takeError();
  return parseJson(*text, relativePath(path));
}

llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text, llvm::StringRef name) {
  if (text.trim().empty())
    return failure("{0} is empty", name);
  if (isTooDeep(text))
    return failure("{0} is nested more than {1} levels deep", name, MaxDepth);
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(hideRawBytes(text));
  if (!value)
    return failure("{0} is not valid JSON: {1}", name, llvm::toString(value.takeError()));
  return value;
}

std::string bytesOf(llvm::StringRef string) {
  std::string bytes;
  for (size_t at = string.find(RawByte); at != llvm::StringRef::npos; at = string.find(RawByte)) {
    std::string byte;
    llvm::tryGetFromHex(string.substr(at + RawByte.size(), 2), byte);
    bytes += string.take_front(at).str() + byte;
    string = string.substr(at + RawByte.size() + 2);
  }
  return bytes + string.str();
}

std::string validText(llvm::StringRef bytes) {
  return llvm::json::isUTF8(bytes) ? bytes.str() : llvm::json::fixUTF8(bytes);
}

} // namespace cuconst
