#include "tool/workspace/SharedCode.h"

#include "analysis/link/SourceNames.h"

namespace cuconst {

std::vector<const ProgramPlan *> shareOut(llvm::MutableArrayRef<ProgramPlan> plans,
                                          llvm::ArrayRef<LinkInput> inputs) {
  llvm::BitVector reachesSymbol(inputs.size());
  if (plans.size() > 1)
    for (const auto &[unit, key] : keysLeadingToSymbols(inputs))
      reachesSymbol.set(unit);
  llvm::BitVector isTaken(inputs.size());
  std::vector<const ProgramPlan *> busy;
  for (ProgramPlan &plan : plans) {
    bool hasSymbols = false;
    bool hasWork = false;
    for (const auto &[unit, placement] : llvm::zip(plan.units, plan.placements)) {
      placement.isBorrowed = isTaken.test(unit);
      hasSymbols |= inputs[unit].isAnalysed;
      const bool isOwn = !placement.isBorrowed || inputs[unit].definesMain;
      hasWork |= isOwn && (inputs[unit].isAnalysed || reachesSymbol.test(unit));
    }
    if (!hasSymbols || !hasWork)
      continue;
    busy.push_back(&plan);
    for (const size_t unit : plan.units)
      isTaken.set(unit);
  }
  return busy;
}

Holders::Holders(llvm::ArrayRef<ProgramPlan> plans, llvm::ArrayRef<LinkInput> inputs) {
  for (const ProgramPlan &plan : plans)
    for (const auto &[unit, placement] : llvm::zip(plan.units, plan.placements))
      if ((inputs[unit].isAnalysed || inputs[unit].definesMain) &&
          (plan.hasMain || !plan.isGuessed()))
        byFile[inputs[unit].file][&plan].push_back(plan.binaries[placement.binary].name);
  for (const auto &programs : llvm::make_second_range(byFile))
    if (programs.size() > 1)
      sharing.insert_range(llvm::make_first_range(programs));
}

std::vector<MappedProgram> Holders::programsWith(const MappedSymbol &symbol) const {
  std::map<const ProgramPlan *, std::vector<std::string>> copies;
  for (const Path &file : symbol.copies)
    if (const auto found = byFile.find(file); found != byFile.end())
      for (const auto &[plan, binaries] : found->second)
        llvm::append_range(copies[plan], binaries);
  std::vector<MappedProgram> programs;
  for (const auto &[plan, binaries] : copies)
    programs.push_back({plan->binaries.front().name, binaries});
  return programs;
}

} // namespace cuconst
