#include "tool/report/Selection.h"

namespace cuconst {

Selection::Selection(const Result &result, const Settings &settings)
    : project(result.project), settings(settings) {
  llvm::StringSet<> undecided;
  for (const auto &[input, unit] : llvm::zip(project.inputs, result.analysis.units)) {
    if (input.isExcluded || unit.status >= Status::Partial)
      undecided.insert_range(input.includeClosure.files);
    if (!input.isExcluded && project.selects(input.file()) && isInShard(input, project, settings))
      reached.insert_range(input.includeClosure.files);
  }
  for (const llvm::StringRef file : reached.keys())
    if (!undecided.contains(file) && !hides({file.str()}))
      wholeFiles.insert(file.str());
}

bool Selection::hides(const Path &file) const {
  return settings.excluded.contains(file.name) || project.systemHeaders.contains(file.name);
}

bool Selection::has(const Path &file) const {
  return (project.selects(file.name) || reached.contains(file.name)) && !hides(file);
}

bool Selection::shows(const Finding &finding) const {
  const auto isSelected = [&](const Note &note) { return project.selects(note.where.file.name); };
  return has(finding.where.file) ||
         (!hides(finding.where.file) && llvm::any_of(finding.notes, isSelected));
}

} // namespace cuconst
