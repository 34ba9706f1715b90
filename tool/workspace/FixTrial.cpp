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
    else if (digestOf(bytes) == before.project.includeScanner->lexicalIndex(file.name).digest)
      known->second = std::move(bytes);
    else
      plan.remarks.push_back("not fixing " + relativePath(file.name) +
                             ": it changed during the run");
    return known->second;
  }

  /// What a set of fixes does wrong.
  struct Harm {
    std::string message;
    /// For each symbol that has a finding too many, a message of its own.
    std::map<std::pair<Path, std::string>, std::string> bySymbol;
  };

  /// Tries the fixes on top of those that have passed. The only fix for a symbol is to blame for
  /// that symbol's findings, so any number of those cost one more trial. Otherwise the fixes are
  /// halved until a bad one stands alone.
  void admit(FindingList candidates) {
    if (candidates.empty())
      return;
    std::vector<const Finding *> together = plan.findings;
    llvm::append_range(together, candidates);
    const std::optional<Harm> harm = harmOf(together);
    if (!harm) {
      plan.findings = std::move(together);
      return;
    }
    if (candidates.size() == 1)
      return reject(*candidates.front(), harm->message);
    std::map<std::string, size_t> fixesOfSymbol;
    for (const Finding *candidate : candidates)
      ++fixesOfSymbol[candidate->symbol];
    std::vector<const Finding *> rest;
    for (const Finding *candidate : candidates)
      if (const auto own = harm->bySymbol.find({candidate->declaration.file, candidate->symbol});
          own != harm->bySymbol.end() && fixesOfSymbol[candidate->symbol] == 1)
        reject(*candidate, own->second);
      else
        rest.push_back(candidate);
    if (rest.size() < candidates.size())
      return admit(rest);
    admit(candidates.take_front(candidates.size() / 2));
    admit(candidates.drop_front(candidates.size() / 2));
  }

  void reject(const Finding &finding, const std::string &harm) {
    plan.remarks.push_back(text("not fixing {0}:{1}: {2}", relativePath(finding.where.file.name),
                                finding.where.line, harm));
  }

  std::optional<Harm> harmOf(FindingList fixed) {
    const std::map<Path, std::vector<Edit>> edits = editsOf(fixed);
    for (const auto &[file, list] : edits)
      workspace.update(file.name, edited(*textAsAnalysed(file), list));
    llvm::Expected<Result> after = workspace.analyse();
    for (const Path &file : llvm::make_first_range(edits))
      workspace.update(file.name, textAsAnalysed(file));
    if (!after)
      return Harm{llvm::toString(after.takeError())};
    if (const std::optional<std::string> error = newParseError(after->analysis))
      return Harm{"the fix would not compile: " + *error};
    return unwantedFindings(after->analysis, fixed);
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

  std::optional<Harm> unwantedFindings(const Analysis &after, FindingList fixed) const {
    Places allowed = placesBefore;
    for (const Finding *finding : fixed)
      allowed[subjectOf(*finding)].erase(finding->where);
    const Places places = placesOf(after);
    std::optional<Harm> harm;
    for (const Finding &finding : after.findings) {
      const Subject subject = subjectOf(finding);
      if (places.at(subject).size() <= allowed[subject].size())
        continue;
      const std::string message =
          text("the fix would {0} a finding of {1}",
               placesBefore.contains(subject) ? "leave" : "add", finding.check);
      if (!harm)
        harm = {message};
      harm->bySymbol.try_emplace({finding.declaration.file, finding.symbol}, message);
    }
    return harm;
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
