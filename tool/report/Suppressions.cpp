#include "tool/report/Suppressions.h"
#include "checks/CheckList.h"

#include "analysis/findings/Check.h"
#include "tool/report/Report.h"

#include "llvm/Support/GlobPattern.h"

namespace cuconst {

static bool names(llvm::StringRef list, llvm::StringRef check) {
  return llvm::any_of(llvm::split(list, ','), [&](llvm::StringRef item) {
    const std::optional<llvm::GlobPattern> glob =
        llvm::expectedToOptional(llvm::GlobPattern::create(item));
    return glob && (glob->match(check) || glob->match("cuconst-" + check.str()));
  });
}

std::vector<Suppressions::Comment> &Suppressions::commentsIn(const Path &file) {
  const auto [entry, isNew] = comments.try_emplace(file);
  std::vector<Comment> &found = entry->second;
  if (!isNew)
    return found;
  const Source &source = sources[file];
  const llvm::StringRef bytes = source.bytes;
  std::vector<Comment> open;
  for (size_t at = bytes.find("NOLINT"); at != llvm::StringRef::npos;
       at = bytes.find("NOLINT", at + 1)) {
    const llvm::StringRef word = bytes.substr(at).take_while(llvm::isAlpha);
    const llvm::StringRef rest = bytes.substr(at + word.size()).split('\n').first;
    const unsigned line = source.lineAt(at);
    Comment comment{
        {file, line, static_cast<unsigned>(at - source.offsetOf(line, 1) + 1)}, line, line, "*"};
    if (rest.starts_with("(") && rest.contains(')'))
      comment.list = rest.slice(1, rest.find(')'));
    llvm::erase_if(comment.list, llvm::isSpace);
    if (word == "NOLINTNEXTLINE")
      comment.firstLine = comment.lastLine = line + 1;
    if (word == "NOLINT" || word == "NOLINTNEXTLINE") {
      found.push_back(comment);
    } else if (word == "NOLINTBEGIN") {
      open.push_back(comment);
    } else if (word == "NOLINTEND" && !open.empty() && open.back().list == comment.list) {
      found.emplace_back(open.back()).lastLine = line;
      open.pop_back();
    } else if (word == "NOLINTEND") {
      problems.push_back(placeText(comment.where) + ": this NOLINTEND matches no NOLINTBEGIN");
    }
  }
  for (const Comment &comment : open)
    problems.push_back(placeText(comment.where) +
                       ": this NOLINTBEGIN has no matching NOLINTEND, and is ignored");
  return found;
}

bool Suppressions::coverLine(const Path &file, unsigned line, llvm::StringRef check) {
  bool isCovered = false;
  for (Comment &comment : commentsIn(file))
    if (comment.firstLine <= line && line <= comment.lastLine && names(comment.list, check))
      isCovered = comment.isUsed = true;
  return isCovered;
}

bool Suppressions::coverPlace(const Location &place, llvm::StringRef check) {
  bool isCovered = place && coverLine(place.file, place.line, check);
  for (const Line &macro : place.macros)
    isCovered |= coverLine(macro.file, macro.line, check);
  return isCovered;
}

bool Suppressions::cover(const Finding &finding) {
  // Both are asked, so that each comment learns that it is used.
  const bool isCoveredThere = coverPlace(finding.where, finding.check);
  return coverPlace(finding.declaration, finding.check) || isCoveredThere;
}

bool Suppressions::cover(const Gap &gap) {
  const auto isAcceptedAt = [&](const Location &place) {
    const auto isNamed = [&](llvm::StringRef name) { return coverPlace(place, name); };
    return isNamed(nameOf(gap.kind)) || (!gap.checks.empty() && llvm::all_of(gap.checks, isNamed));
  };
  const size_t accepted = llvm::count_if(
      gap.symbols, [&](const Gap::Subject &symbol) { return isAcceptedAt(symbol.declaration); });
  return isAcceptedAt(gap.where) || (accepted > 0 && accepted == gap.symbols.size());
}

std::vector<Finding> Suppressions::unusedIn(const Path &file, const std::set<std::string> &checks) {
  std::vector<Finding> unused;
  for (const Comment &comment : commentsIn(file)) {
    if (comment.isUsed || comment.list == "*")
      continue;
    const auto isNamed = [&](llvm::StringRef name) { return names(comment.list, name); };
    const bool namesCheck =
        llvm::any_of(allChecks(), [&](const Check *check) { return isNamed(check->name); });
    const bool namesGap =
        llvm::any_of(GapKinds, [&](const GapKind &kind) { return isNamed(kind.name); });
    const auto report = [&](const char *format) {
      unused.push_back(
          {UnusedSuppression.str(), Severity::Warning, comment.where, text(format, comment.list)});
    };
    if (llvm::any_of(checks, isNamed))
      report("this comment no longer suppresses a finding of '{0}'; remove it");
    else if (namesGap && !namesCheck)
      report("this comment no longer accepts a gap of '{0}'; remove it");
    else if (!namesCheck && llvm::StringRef(comment.list).contains("cuconst-"))
      report("no check is called '{0}', so this comment suppresses nothing");
  }
  return unused;
}

} // namespace cuconst
