// The text of source files, for showing and fingerprinting findings.
#pragma once

#include "analysis/findings/Finding.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace cuconst {

class Source {
public:
  /// To a compiler a carriage return alone ends a line, and to `patch` it does not.
  enum Lines : uint8_t { AsCompiler, AsPatch };
  explicit Source(std::string bytes = "", Lines lines = AsCompiler);

  unsigned lineCount() const { return starts.size(); }
  /// Counted from 1, without its line break; empty past the end.
  llvm::StringRef line(unsigned number) const;
  size_t offsetOf(unsigned line, unsigned column) const;
  unsigned lineAt(size_t offset) const;

  std::string bytes;

private:
  std::vector<size_t> starts;
};

class Sources {
public:
  using Reader = std::function<llvm::Expected<std::string>(llvm::StringRef)>;
  explicit Sources(Reader read) : read(std::move(read)) {}

  /// Empty if it cannot be read.
  const Source &operator[](const Path &file);
  /// The length of the name at that place, and at least 1.
  size_t wordLength(const Location &where);

private:
  Reader read;
  llvm::StringMap<Source> sources;
};

/// Valid UTF-8 on one line, with nothing that a terminal would obey. Tabs stay.
std::string printable(llvm::StringRef bytes);
/// A line without white space and a `//` comment.
std::string codeOf(llvm::StringRef line);
/// A relative reference, or for an absolute path a file URI.
std::string uriOf(llvm::StringRef path);
/// "file:line:column"
std::string placeText(const Location &where);

} // namespace cuconst
