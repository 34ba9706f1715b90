// Something that the analysis could not work out, and on which an answer about some symbols
// depends.
#pragma once

#include "analysis/ir/Location.h"

namespace cuconst {

struct Gap {
  enum Kind : uint8_t {
    MissingHeader,
    ParseError,
    InactiveCode,
    UnreadFile,
    UnseenCode,
    Budget,
    Unproven
  };

  /// A symbol by its name and its declaration, as two files may use one name.
  struct Subject {
    std::string name;
    Location declaration;
    auto operator<=>(const Subject &) const = default;
    auto fields() { return std::tie(name, declaration); }
  };

  Kind kind = UnseenCode;
  Location where;
  /// The cause, and the fix.
  std::string message;
  std::vector<Subject> symbols;
  /// Empty for all.
  std::vector<std::string> checks;

  auto fields() { return std::tie(kind, where, message, symbols, checks); }
};

} // namespace cuconst
