// The syntax and the variables of CMake's language. Nothing is run.
#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace cuconst {

struct CMakeCommand {
  /// In lower case.
  std::string name;
  std::vector<std::string> arguments;
  /// How many conditions, loops and definitions stand around it.
  unsigned depth = 0;
};

std::vector<CMakeCommand> parseCMake(llvm::StringRef script);

/// An element of a list. One that has a `$` could not be evaluated.
struct ListItem {
  std::string text;
  /// False if a condition decides whether the list has it.
  bool isCertain = true;

  bool isKnown() const { return text.find('$') == std::string::npos; }
};

class CMakeVariables {
public:
  /// Carries out `set`, `list`, `string(APPEND)` and `project`.
  void apply(const CMakeCommand &command);
  void set(llvm::StringRef name, std::string value) { values[name] = {{std::move(value)}}; }
  std::vector<ListItem> expand(const CMakeCommand &command) const;
  /// Empty if it is not set.
  std::vector<std::string> itemsOf(llvm::StringRef name) const;

private:
  void expand(llvm::StringRef argument, std::vector<ListItem> &items) const;

  llvm::StringMap<std::vector<ListItem>> values;
};

} // namespace cuconst
