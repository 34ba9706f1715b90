#include "tool/report/Merging.h"

#include "checks/CheckList.h"

namespace cuconst {

static size_t rankOf(const Finding &finding) {
  const auto isIts = [&](const Check *check) { return check->name == finding.check; };
  return llvm::find_if(allChecks(), isIts) - allChecks().begin();
}

/// A template or a wrapper gives several findings at one place, and one edit must suit them all.
static void dropDisputedFixes(std::vector<Reported> &findings) {
  const auto placeOf = [](const Finding &finding) {
    return std::pair(finding.where, finding.ways ? finding.symbol : "");
  };
  std::map<std::pair<Location, std::string>, std::set<std::vector<Edit>>> fixes;
  for (const Finding &finding : findings)
    fixes[placeOf(finding)].insert(finding.fix);
  for (Finding &finding : findings)
    if (fixes[placeOf(finding)].size() > 1)
      finding.fix.clear();
}

void mergeByRootCause(std::vector<Reported> &findings) {
  // For each cause, the earliest check that has reported it.
  llvm::DenseMap<uint64_t, size_t> earliest;
  for (const Finding &finding : findings)
    for (const uint64_t cause :
         llvm::concat<const uint64_t>(finding.rootCauses, finding.explains)) {
      size_t &rank = earliest.try_emplace(cause, SIZE_MAX).first->second;
      rank = std::min(rank, rankOf(finding));
    }
  std::erase_if(findings, [&](const Finding &finding) {
    return !finding.rootCauses.empty() && !finding.isObserved &&
           llvm::all_of(finding.rootCauses,
                        [&](uint64_t cause) { return earliest.at(cause) < rankOf(finding); });
  });
  dropDisputedFixes(findings);
}

} // namespace cuconst
