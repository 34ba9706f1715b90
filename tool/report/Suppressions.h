// NOLINT comments, by clang-tidy's rules.
#pragma once

#include "analysis/ir/Gap.h"
#include "tool/report/Sources.h"

#include <map>
#include <set>

namespace cuconst {

class Suppressions {
public:
  explicit Suppressions(Sources &sources) : sources(sources) {}

  /// By a comment on its line, in a macro that it came through, or on its symbol's declaration.
  bool cover(const Finding &finding);
  /// By a comment that names its kind or each of its checks, on its line or on the declaration of
  /// each of its symbols.
  bool cover(const Gap &gap);
  /// The comments that name checks which ran, and that have covered nothing. One without a list
  /// may be there for clang-tidy.
  std::vector<Finding> unusedIn(const Path &file, const std::set<std::string> &checks);

  std::vector<std::string> problems;

private:
  struct Comment {
    Location where;
    unsigned firstLine = 0;
    unsigned lastLine = 0;
    /// Without white space.
    std::string list;
    bool isUsed = false;
  };
  std::vector<Comment> &commentsIn(const Path &file);
  bool coverLine(const Path &file, unsigned line, llvm::StringRef check);
  bool coverPlace(const Location &place, llvm::StringRef check);

  Sources &sources;
  std::map<Path, std::vector<Comment>> comments;
};

} // namespace cuconst
