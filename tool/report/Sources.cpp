#include "tool/report/Sources.h"

#include "tool/files/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace cuconst {

Source::Source(std::string text, Lines lines)
    : bytes(std::move(text)), starts{bytes.starts_with("\xEF\xBB\xBF") ? 3U : 0U} {
  for (size_t at = 0; at + 1 < bytes.size(); ++at)
    if (bytes[at] == '\n' || (lines == AsCompiler && bytes[at] == '\r' && bytes[at + 1] != '\n'))
      starts.push_back(at + 1);
}

llvm::StringRef Source::line(unsigned number) const {
  return llvm::StringRef(bytes).substr(offsetOf(number, 1)).take_until([](char c) {
    return c == '\n' || c == '\r';
  });
}

size_t Source::offsetOf(unsigned line, unsigned column) const {
  return line && line <= starts.size() ? starts[line - 1] + column - 1 : bytes.size();
}

unsigned Source::lineAt(size_t offset) const {
  return std::max<size_t>(llvm::upper_bound(starts, offset) - starts.begin(), 1);
}

const Source &Sources::operator[](const Path &file) {
  const auto [entry, isNew] = sources.try_emplace(file.name);
  if (isNew)
    entry->second = Source(llvm::expectedToOptional(read(file.name)).value_or(""));
  return entry->second;
}

size_t Sources::wordLength(const Location &where) {
  const llvm::StringRef rest = (*this)[where.file].line(where.line).substr(where.column - 1);
  return std::max<size_t>(
      rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).size(), 1);
}

std::string printable(llvm::StringRef bytes) {
  std::string shown;
  for (const llvm::UTF8 *at = bytes.bytes_begin(); at != bytes.bytes_end();) {
    const llvm::UTF8 *next = at;
    llvm::UTF32 code = 0;
    const bool isValid = llvm::convertUTF8Sequence(&next, bytes.bytes_end(), &code,
                                                   llvm::strictConversion) == llvm::conversionOK;
    const bool isControl = (code < 0x20 && code != '\t') || (code >= 0x7f && code < 0xa0) ||
                           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    if (!isValid)
      shown += "<" + llvm::utohexstr(*at) + ">";
    else if (isControl)
      shown += "<U+" + llvm::utohexstr(code, false, 4) + ">";
    else
      shown.append(at, next);
    at = isValid ? next : at + 1;
  }
  return shown;
}

std::string codeOf(llvm::StringRef line) {
  std::string code = printable(line.split("//").first.rtrim());
  llvm::erase_if(code, llvm::isSpace);
  return code;
}

std::string uriOf(llvm::StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (const char c : path)
    uri += llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

std::string placeText(const Location &where) {
  return relativePath(where.file.name) + ":" + std::to_string(where.line) + ":" +
         std::to_string(where.column);
}

} // namespace cuconst
