#include "tool/cli/Messages.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/recording/SourceIndex.h"
#include "tool/files/Files.h"

namespace cuconst {

void say(llvm::StringRef words) {
  // Both streams may go to one log.
  llvm::outs().flush();
  llvm::errs() << "cuconst-lint: " + printable(words) + "\n";
}

void ProgressLine::operator()(const char *done, size_t finished, size_t total, const char *what) {
  const bool isTerminal = llvm::errs().is_displayed();
  const Clock::time_point now = Clock::now();
  if (now - last < std::chrono::seconds(isTerminal ? 1 : 25))
    return;
  last = now;
  const std::string words = text("{0} {1} of {2} in {3} s", done, finished, counted(total, what),
                                 (now - start) / std::chrono::seconds(1));
  if (isTerminal)
    llvm::errs() << "\rcuconst-lint: " + words + "\033[K";
  else
    say(words);
}

void ProgressLine::clear() const {
  if (last != start && llvm::errs().is_displayed())
    llvm::errs() << "\r\033[K";
}

void describeCommands(const Project &project) {
  for (const Input &input : project.inputs) {
    const Arguments arguments = argumentsFor(input);
    const std::string name = relativePath(input.file());
    say(text("{0}: {1:$[ ]} {2:$[ ]}", name, llvm::iterator_range(arguments.shared),
             llvm::iterator_range(arguments.own)));
    say(text("{0}: macros {1:$[ ]}", name, llvm::iterator_range(arguments.nvccMacros)));
    if (!input.command.dropped.empty())
      say(text("{0}: dropped {1:$[ ]}", name, llvm::iterator_range(input.command.dropped)));
  }
}

void describeRun(const Analysis &analysis) {
  std::set<Location> exercised = analysis.exercised;
  for (const Finding &finding : analysis.findings)
    if (finding.isObserved)
      exercised.erase(finding.declaration);
  std::vector<std::string> names;
  for (const Gap &gap : analysis.gaps)
    for (const Gap::Subject &symbol : gap.symbols)
      if (exercised.erase(symbol.declaration))
        names.push_back(symbol.name);
  if (!names.empty())
    say("the run read these unproven symbols without a fault, which proves nothing of other "
        "runs: " +
        llvm::join(names, ", "));
  names = {};
  for (const std::string &kernel : analysis.launchedKernels)
    if (!analysis.matchedKernels.contains(kernel))
      names.push_back(llvm::StringRef(readableName(kernel)).split('<').first.str());
  sortUnique(names);
  if (!names.empty())
    say(text("the run launched {0} whose source was not analysed: {1}",
             counted(names.size(), "kernel"), llvm::join(names, ", ")));
}

static void describeUnits(const Report &report) {
  for (const FileStatus &file : report.files) {
    if (file.status < Status::Partial)
      continue;
    say(text("{0}: {1}: {2}", relativePath(file.file.name), nameOf(file.status), file.reason()));
    if (report.settings.isVerbose && !file.causes.empty())
      for (const Note &cause : llvm::drop_begin(file.causes))
        say(text("  {0}: {1}", placeText(cause.where), cause.message));
  }
  if (report.count(Status::Partial))
    say("in a partial unit, findings may be missing; a macro or include folder after -- often "
        "fixes it");
}

static void describeStaleEntries(const Report &report) {
  if (report.stale.empty())
    return;
  const size_t shown = report.settings.isVerbose ? report.stale.size() : 10;
  for (const StaleEntry &entry : llvm::ArrayRef(report.stale).take_front(shown))
    say(text("stale in the baseline: {0}: {1}{2}{3}", relativePath(entry.file.name), entry.check,
             entry.symbol.empty() ? "" : " of '" + entry.symbol + "'",
             entry.code.empty() ? "" : " at " + entry.code));
  say(text("{0} has {1} stale {2}{3}; --write-baseline renews it",
           relativePath(report.settings.baseline), report.stale.size(),
           report.stale.size() == 1 ? "entry" : "entries",
           report.stale.size() > shown ? " (--verbose lists all)" : ""));
}

/// Nothing for none.
static std::string also(size_t number, llvm::StringRef what) {
  return number ? text(", {0} {1}", number, what) : "";
}

static std::string countFindings(const Report &report) {
  return counted(report.count(Severity::Error), "error") + ", " +
         counted(report.count(Severity::Warning), "warning") +
         also(report.suppressed, "suppressed") + also(report.inBaseline, "in the baseline");
}

static std::string countUnits(const Report &report, size_t cached) {
  std::string words = counted(report.count(Status::Analysed), "unit") + " analysed";
  for (const Status status : {Status::Partial, Status::Failed, Status::Skipped})
    words += also(report.count(status), nameOf(status));
  return words + (cached && report.settings.isVerbose ? text(" ({0} from the cache)", cached) : "");
}

static std::string countGaps(const Report &report) {
  std::string words = describeCoverage(report.coverage);
  if (report.acceptedGaps)
    words += ", " + counted(report.acceptedGaps, "accepted gap");
  if (!report.gaps.empty())
    words += ", " + counted(report.gaps.size(), "gap") +
             (report.listedGaps().empty() ? " (see --gaps)" : "");
  return words;
}

void summarise(const Report &report, size_t cachedUnits) {
  describeUnits(report);
  describeStaleEntries(report);
  const Settings &settings = report.settings;
  const std::string units = countUnits(report, cachedUnits);
  say(settings.shards ? text("shard {0} of {1}; {2}", settings.shard, settings.shards, units)
                      : llvm::join_items("; ", countFindings(report), units, countGaps(report)));
}

} // namespace cuconst
