#include "tool/workspace/Analysis.h"

#include "analysis/ir/Printer.h"
#include "tool/workspace/Coverage.h"
#include "tool/workspace/Variants.h"

namespace cuconst {

static std::string codeAsText(const Project &project, llvm::ArrayRef<UnitResult> units) {
  std::string dump;
  llvm::raw_string_ostream out(dump);
  for (const auto &[input, result] : llvm::zip(project.inputs, units))
    if (result.interface && input.isSelected) {
      out << "unit " << relativePath(input.file()) << "\n";
      print(unpack<Module>(project.root, result.code.expand()), out);
    }
  return dump;
}

/// HIP is read through CUDA's names. In a file that is written in HIP, messages and fixes say
/// `hipMemcpyToSymbol` for `cudaMemcpyToSymbol`.
static void speakHip(const LexicalIndex &file, std::string &words) {
  const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  for (size_t at = words.find("cuda"); at != std::string::npos; at = words.find("cuda", at + 1)) {
    const llvm::StringRef name = llvm::StringRef(words).substr(at).take_while(isInName);
    if (!llvm::isUpper(words[at + 4]) || (at && isInName(words[at - 1])) ||
        file.uses(nameHash(name)))
      continue;
    const auto twin = llvm::find_if(
        file.hipNames, [&](const std::string &each) { return cudaTwinOf(each) == name; });
    words.replace(at, name.size(),
                  twin == file.hipNames.end() ? "hip" + name.drop_front(4).str() : *twin);
  }
}

static void useOwnSpelling(IncludeScanner &includeScanner, Finding &finding) {
  const LexicalIndex &file = includeScanner.lexicalIndex(finding.where.file.name);
  if (!file.speaksHip)
    return;
  speakHip(file, finding.message);
  for (Note &note : finding.notes)
    speakHip(file, note.message);
  for (Edit &edit : finding.fix)
    speakHip(file, edit.text);
}

void analysePrograms(const Run &run, Analysis &analysis) {
  ProgramResults outcomes;
  analysePrograms(run, outcomes, analysis);
  if (run.settings.dumpsIr)
    analysis.dump.insert(0, codeAsText(run.project, analysis.units));
  Coverage coverage(run);
  coverage.addReadings(analysis.units);
  tryVariants(run, outcomes, coverage, analysis);
  for (Finding &finding : analysis.findings)
    useOwnSpelling(*run.project.includeScanner, finding);
  analysis.map = mergeMap(std::move(analysis.map));
  coverage.addSymbolsAndGaps(analysis);
}

} // namespace cuconst
