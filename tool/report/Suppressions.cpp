#include "tool/report/Suppressions.h"
#include "tool/project/CheckList.h"

#include "analysis/evidence/Check.h"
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

bool Suppressions::cover(const Finding &finding) {
  bool isCovered = false;
  for (const Location *place : {&finding.where, &finding.declaration}) {
    isCovered |= *place && coverLine(place->file, place->line, finding.check);
    for (const Line &macro : place->macros)
      isCovered |= coverLine(macro.file, macro.line, finding.check);
  }
  return isCovered;
}

std::vector<Finding> Suppressions::unusedIn(const Path &file, const std::set<std::string> &checks) {
  std::vector<Finding> unused;
  for (const Comment &comment : commentsIn(file)) {
    const auto isNamed = [&](const Check *check) { return names(comment.list, check->name); };
    const bool namesRunning = llvm::any_of(allChecks(), [&](const Check *check) {
      return isNamed(check) && checks.contains(check->name.str());
    });
    const bool isMisspelt =
        llvm::StringRef(comment.list).contains("cuconst-") && llvm::none_of(allChecks(), isNamed);
    if (!comment.isUsed && comment.list != "*" && (namesRunning || isMisspelt))
      unused.push_back(
          {UnusedSuppression.str(), Severity::Warning, comment.where,
           text(isMisspelt ? "no check is called '{0}', so this comment suppresses nothing"
                           : "this comment no longer suppresses a finding of '{0}'; remove it",
                comment.list)});
  }
  return unused;
}

} // namespace cuconst
