// Runs the checks over each program.
#include "analysis/evidence/Check.h"
#include "tool/files/Files.h"
#include "tool/workspace/Analysis.h"
#include "tool/workspace/Workers.h"

namespace cuconst {
namespace {

struct ProgramResult {
  std::vector<Finding> findings;
  std::vector<MappedSymbol> map;
  auto fields() { return std::tie(findings, map); }
};

std::vector<ProgramPlan> programsOf(const Project &project, const Settings &settings,
                                    const Analysis &analysis) {
  std::vector<LinkInput> inputs;
  for (const auto &[input, result] : llvm::zip(project.inputs, analysis.units)) {
    LinkInput &link = inputs.emplace_back(input.command.build.file, input.command.target);
    for (const auto &[name, paths] : settings.programs)
      if (paths.contains(input.file()))
        link.programs.push_back(name);
    link.linkage = result.linkage;
    link.isAnalysed = !result.summary.bytes.empty();
    link.linkage.definesMain |= input.definesMain && !link.isAnalysed;
  }
  return planPrograms(inputs, project.isComplete);
}

class ProgramStep {
public:
  ProgramStep(const Run &run, Analysis &analysis)
      : project(run.project), settings(run.settings), cache(run.cache), analysis(analysis),
        workers(settings.jobs, settings.timeoutSeconds) {}

  void run() {
    const std::vector<ProgramPlan> plans = programsOf(project, settings, analysis);
    for (const UnitResult &result : analysis.units)
      digests.push_back(digestOf(result.summary.bytes));
    for (const ProgramPlan &plan : plans) {
      const std::string key = keyOf(plan);
      if (const std::optional<std::string> bytes = cache.load(key))
        add(*bytes);
      else
        workers.add(plan.units.size(), {[&] { return check(plan); },
                                        [&, key](llvm::Expected<std::string> made) {
                                          finish(plan, key, std::move(made));
                                        }});
    }
    workers.run();
    for (const auto &[unit, message] : failures)
      analysis.units[unit] = {Status::Failed, {{{}, "checking its program: " + message}}};
    analysis.map = mergeMap(std::move(analysis.map));
  }

private:
  Unit unitAt(size_t index) const {
    const Input &input = project.inputs[index];
    const Status status = analysis.units[index].status;
    return {input.command.build, nullptr,
            status == Status::Skipped ? input.survey.isRelevant : status != Status::Analysed};
  }

  std::string keyOf(const ProgramPlan &plan) const {
    const CheckOptions &options = settings.checkOptions;
    std::string key = pack(project.root, plan.isWhole, options.minWays, options.reportsSharedCopies, options.deviceApis, llvm::join(settings.checks, ","));
    for (const size_t index : plan.units)
      key += pack(project.root, unitAt(index).build, unitAt(index).hasGaps, digests[index]);
    return digestOf(key);
  }

  std::string check(const ProgramPlan &plan) const {
    std::deque<Summary> summaries;
    std::vector<Unit> units;
    for (const size_t index : plan.units) {
      units.push_back(unitAt(index));
      if (const Packed &packed = analysis.units[index].summary; !packed.bytes.empty())
        units.back().summary =
            &summaries.emplace_back(unpack<Summary>(project.root, packed.expand()));
    }
    const Program program(std::move(units), plan.isWhole);
    const Evidence evidence(program, settings.checkOptions);
    return pack(project.root, ProgramResult{runChecks(evidence, settings.enabledChecks()), mapSymbols(evidence)});
  }

  void finish(const ProgramPlan &plan, const std::string &key, llvm::Expected<std::string> bytes) {
    if (bytes) {
      cache.store(key, *bytes);
      return add(*bytes);
    }
    const std::string message = llvm::toString(bytes.takeError());
    for (const size_t index : plan.units)
      if (!analysis.units[index].summary.bytes.empty())
        failures[index] = message;
  }

  void add(llvm::StringRef bytes) {
    auto result = unpack<ProgramResult>(project.root, bytes);
    llvm::move(result.findings, std::back_inserter(analysis.findings));
    llvm::move(result.map, std::back_inserter(analysis.map));
  }

  const Project &project;
  const Settings &settings;
  Cache &cache;
  Analysis &analysis;
  Workers workers;
  std::vector<std::string> digests;
  std::map<size_t, std::string> failures;
};

} // namespace

void analysePrograms(const Run &run, Analysis &analysis) {
  ProgramStep(run, analysis).run();
}

} // namespace cuconst
