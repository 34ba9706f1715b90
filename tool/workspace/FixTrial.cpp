#include "tool/workspace/FixTrial.h"

namespace cuconst {

std::string edited(llvm::StringRef text, llvm::ArrayRef<Edit> edits, size_t start) {
  std::string result;
  size_t at = 0;
  for (const Edit &edit : edits) {
    result += text.slice(at, edit.offset - start).str() + edit.text;
    at = edit.offset - start + edit.length;
  }
  return result + text.substr(at).str();
}

namespace {

using FindingList = llvm::ArrayRef<const Finding *>;

/// What stays the same of a finding when the lines around it move.
using Subject = std::tuple<std::string, Path, std::string>;

Subject subjectOf(const Finding &finding) {
  return {finding.check, finding.where.file, finding.symbol};
}

using Places = std::map<Subject, std::set<Location>>;

Places placesOf(const Analysis &analysis) {
  Places places;
  for (const Finding &finding : analysis.findings)
    places[subjectOf(finding)].insert(finding.where);
  return places;
}

bool clashes(const std::set<Edit> &accepted, const Edit &edit) {
  const auto overlaps = [&](const Edit &other) {
    return other != edit && other.file == edit.file && other.offset < edit.offset + edit.length &&
           edit.offset < other.offset + other.length;
  };
  const auto next = accepted.lower_bound(edit);
  return (next != accepted.end() && overlaps(*next)) ||
         (next != accepted.begin() && overlaps(*std::prev(next)));
}

std::map<Path, std::vector<Edit>> editsOf(FindingList findings) {
  std::set<Edit> all;
  for (const Finding *finding : findings)
    all.insert(finding->fix.begin(), finding->fix.end());
  std::map<Path, std::vector<Edit>> byFile;
  for (const Edit &edit : all)
    byFile[edit.file].push_back(edit);
  return byFile;
}

class Trial {
public:
  Trial(Workspace &workspace, const Result &before)
      : workspace(workspace), before(before), placesBefore(placesOf(before.analysis)) {}

  FixPlan run(FindingList findings) {
    std::vector<const Finding *> candidates;
    std::set<Edit> edits;
    for (const Finding *finding : findings) {
      const auto isPossible = [&](const Edit &edit) {
        return textAsAnalysed(edit.file) && !clashes(edits, edit);
      };
      if (!finding->fix.empty() && llvm::all_of(finding->fix, isPossible)) {
        edits.insert(finding->fix.begin(), finding->fix.end());
        candidates.push_back(finding);
      }
    }
    admit(candidates);
    plan.edits = editsOf(plan.findings);
    for (const Path &file : llvm::make_first_range(plan.edits))
      plan.originals[file] = *textAsAnalysed(file);
    return std::move(plan);
  }

private:
  /// Nothing if the file is not the project's, or no longer the one that the fixes were made for.
  const std::optional<std::string> &textAsAnalysed(const Path &file) {
    const auto [known, isNew] = texts.try_emplace(file);
    if (!isNew)
      return known->second;
    std::string bytes = llvm::expectedToOptional(workspace.read(file.name)).value_or("");
    if (!isUnderAny(file.name, before.project.ownFolders) ||
        before.project.systemHeaders.contains(file.name))
      plan.remarks.push_back("not fixing " + relativePath(file.name) +
                             ": it lies outside the project, or behind -isystem");
    else if (digestOf(bytes) == before.project.surveyor->outline(file.name).digest)
      known->second = std::move(bytes);
    else
      plan.remarks.push_back("not fixing " + relativePath(file.name) +
                             ": it changed during the run");
    return known->second;
  }

  /// Tries the fixes on top of those that have passed, and halves them until a bad one stands
  /// alone. So good fixes cost one trial in all, and a bad one a trial for each halving.
  void admit(FindingList candidates) {
    if (candidates.empty())
      return;
    std::vector<const Finding *> together = plan.findings;
    llvm::append_range(together, candidates);
    const std::optional<std::string> harm = harmOf(together);
    if (!harm) {
      plan.findings = std::move(together);
    } else if (candidates.size() == 1) {
      const Location &where = candidates.front()->where;
      plan.remarks.push_back(
          text("not fixing {0}:{1}: {2}", relativePath(where.file.name), where.line, *harm));
    } else {
      admit(candidates.take_front(candidates.size() / 2));
      admit(candidates.drop_front(candidates.size() / 2));
    }
  }

  std::optional<std::string> harmOf(FindingList fixed) {
    const std::map<Path, std::vector<Edit>> edits = editsOf(fixed);
    for (const auto &[file, list] : edits)
      workspace.update(file.name, edited(*textAsAnalysed(file), list));
    llvm::Expected<Result> after = workspace.analyse();
    for (const Path &file : llvm::make_first_range(edits))
      workspace.update(file.name, textAsAnalysed(file));
    if (!after)
      return llvm::toString(after.takeError());
    if (const std::optional<std::string> error = newParseError(after->analysis))
      return "the fix would not compile: " + *error;
    return unwantedFinding(after->analysis, fixed);
  }

  std::optional<std::string> newParseError(const Analysis &after) const {
    for (const auto &[old, now] : llvm::zip(before.analysis.units, after.units)) {
      const bool nowFails = now.status == Status::Failed && old.status != Status::Failed;
      if (now.errors <= old.errors && !nowFails)
        continue;
      for (const Note &cause : now.causes)
        if (llvm::none_of(old.causes,
                          [&](const Note &each) { return each.message == cause.message; }))
          return cause.message;
      return "it adds a parse error";
    }
    return std::nullopt;
  }

  std::optional<std::string> unwantedFinding(const Analysis &after, FindingList fixed) const {
    Places allowed = placesBefore;
    for (const Finding *finding : fixed)
      allowed[subjectOf(*finding)].erase(finding->where);
    for (const auto &[subject, places] : placesOf(after))
      if (places.size() > allowed[subject].size())
        return text(placesBefore.contains(subject) ? "the fix would leave a finding of {0}"
                                                   : "the fix would add a finding of {0}",
                    std::get<0>(subject));
    return std::nullopt;
  }

  Workspace &workspace;
  const Result &before;
  const Places placesBefore;
  std::map<Path, std::optional<std::string>> texts;
  FixPlan plan;
};

} // namespace

FixPlan tryFixes(Workspace &workspace, const Result &before, FindingList findings) {
  return Trial(workspace, before).run(findings);
}

} // namespace cuconst
