#include "tool/cli/Options.h"
#include "tool/files/Built.h"

#include "tool/configuration/Configuration.h"
#include "tool/files/Files.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

namespace cuconst {
namespace {

using namespace llvm::opt;

enum OptionId : uint8_t {
  OPT_INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "tool/Options.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "tool/Options.inc"
#undef OPTTABLE_STR_TABLE_CODE
#undef OPTTABLE_PREFIXES_TABLE_CODE

constexpr OptTable::Info Infos[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO(__VA_ARGS__),
#include "tool/Options.inc"
#undef OPTION
};

struct OptionTable : GenericOptTable {
  OptionTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, Infos) {}
};

llvm::Error readNumber(const Arg &option, unsigned least, unsigned most, unsigned &number) {
  llvm::StringRef value = option.getValue();
  value.consume_front("=");
  if (value.getAsInteger(10, number) || number < least || number > most)
    return failure("{0} takes a whole number from {1} to {2}, not '{3}'", option.getSpelling(),
                   least, most, value);
  return llvm::Error::success();
}

llvm::Error readMinWays(const Arg &option, Settings &settings) {
  unsigned ways = 0;
  if (llvm::Error error = readNumber(option, 2, 32, ways))
    return error;
  settings.chooseMinWays(ways);
  return llvm::Error::success();
}

llvm::Error readShard(llvm::StringRef value, Settings &settings) {
  const auto [shard, shards] = value.split('/');
  if (shard.getAsInteger(10, settings.shard) || shards.getAsInteger(10, settings.shards) ||
      !settings.shard || settings.shard > settings.shards)
    return failure("--shard takes K/N with K from 1 to N, not '{0}'", value);
  return llvm::Error::success();
}

llvm::Error readOption(const Arg &option, Settings &settings) {
  static constexpr std::pair<OptionId, std::string Settings::*> Paths[] = {
      {OPT_CudaPath, &Settings::cudaPath},
      {OPT_OutputFile, &Settings::output},
      {OPT_Baseline, &Settings::baseline},
      {OPT_WriteBaseline, &Settings::newBaseline},
      {OPT_ExportFixes, &Settings::exportedFixes},
      {OPT_ExportDatabase, &Settings::exportedDatabase},
      {OPT_CacheDir, &Settings::cacheFolder}};
  const llvm::StringRef value = option.getNumValues() ? option.getValue() : "";
  if (option.getNumValues() && value.empty())
    return failure("{0} needs a value", option.getSpelling());
  for (const auto &[id, member] : Paths)
    if (option.getOption().matches(id))
      settings.*member = joinPath(currentFolder(), value);
  switch (option.getOption().getID()) {
  case OPT_Checks:
    return settings.chooseChecks(value);
  case OPT_CallerKinds:
    return settings.chooseCallers(value);
  case OPT_FailOn:
    return settings.chooseFailOn(value);
  case OPT_Format:
    return chooseWord("format", value, {"text", "json", "sarif", "github", "gitlab", "html"},
                      settings.format);
  case OPT_Shard:
    return readShard(value, settings);
  case OPT_MinWays:
    return readMinWays(option, settings);
  case OPT_NoBaseline:
    settings.baseline.clear();
    return llvm::Error::success();
  case OPT_Jobs:
    return readNumber(option, 0, 4096, settings.jobs);
  case OPT_Timeout:
    return readNumber(option, 1, 1'000'000, settings.timeoutSeconds);
  case OPT_CacheSize:
    return readNumber(option, 1, 1'000'000, settings.cacheMegabytes);
  default:
    return llvm::Error::success();
  }
}

llvm::Error readLintOptions(const InputArgList &options, Settings &settings) {
  for (const std::string &path : options.getAllArgValues(OPT_INPUT)) {
    settings.paths.push_back(realPath(path));
    if (llvm::sys::fs::is_symlink_file(path))
      settings.links[settings.paths.back()] = joinPath(currentFolder(), path);
  }
  if (llvm::StringRef database = options.getLastArgValue(OPT_Database); !database.empty())
    settings.database = realPath(database.drop_front(database.starts_with("=")));
  if (llvm::SmallString<128> folder; llvm::sys::path::cache_directory(folder))
    settings.cacheFolder = joinPath(folder, "cuconst-lint");
  if (llvm::Error error = configure(options.getLastArgValue(OPT_Config), settings))
    return error;
  for (const Arg *option : options)
    if (llvm::Error error = readOption(*option, settings))
      return error;
  settings.checkOptions.reportsSharedCopies |= options.hasArg(OPT_SharedCopies);
  settings.fixes = options.hasArg(OPT_Fix);
  settings.showsDiff = options.hasArg(OPT_Diff);
  settings.showsMap = options.hasArg(OPT_Map);
  settings.reportsUnusedSuppressions = options.hasArg(OPT_UnusedSuppressions);
  settings.listsGaps = options.hasArg(OPT_Gaps);
  settings.failsOnGaps |= options.hasArg(OPT_FailOnGaps);
  settings.isStrict |= options.hasArg(OPT_Strict);
  settings.dumpsIr = options.hasArg(OPT_DumpIr);
  settings.dumpsTrace = options.hasArg(OPT_DumpTrace);
  settings.takesShortcuts = !options.hasArg(OPT_NoShortcuts);
  if (options.hasArg(OPT_NoCache, OPT_NoShortcuts, OPT_ExportDatabase))
    settings.cacheFolder.clear();
  if (!settings.jobs)
    settings.jobs = llvm::hardware_concurrency().compute_thread_count();

  if (settings.action == Action::Serve)
    if (const Arg *batch =
            options.getLastArg(OPT_Fix, OPT_Diff, OPT_ExportFixes, OPT_ExportDatabase,
                               OPT_WriteBaseline, OPT_Format, OPT_OutputFile, OPT_Shard))
      return failure("--lsp cannot be used with {0}", batch->getOption().getPrefixedName());
  if (!settings.commandToRun.empty() &&
      (settings.action == Action::Serve || settings.shards || !settings.exportedDatabase.empty()))
    return failure("--run cannot be used with --lsp, --shard or --export-database");
  if (settings.shards && (settings.cacheFolder.empty() || !settings.newBaseline.empty()))
    return failure("--shard only fills the cache, so it needs one, and cannot write a baseline");
  if (settings.showsMap && settings.format >= Format::Sarif && settings.format != Format::Html)
    return failure("--map works with the formats text, json and html");
  if (settings.showsDiff && settings.format != Format::Text && settings.output.empty())
    return failure("--diff and --format both print to standard output; add --output FILE");
  return llvm::Error::success();
}

enum class Depth : uint8_t { AsNeeded, Whole };

llvm::Expected<Settings> parse(llvm::ArrayRef<const char *> arguments, Depth depth) {
  Settings settings;
  if (const auto *run = llvm::find(arguments, llvm::StringRef("--run")); run != arguments.end()) {
    settings.commandToRun.assign(run + 1, arguments.end());
    if (settings.commandToRun.empty())
      return failure("--run needs a program");
    arguments = {arguments.begin(), run};
  }
  const auto *dashes = llvm::find(arguments, llvm::StringRef("--"));
  if (dashes != arguments.end())
    settings.flags.emplace(dashes + 1, arguments.end());
  const OptionTable table;
  unsigned missingAt = 0;
  unsigned missing = 0;
  const InputArgList options = table.ParseArgs({arguments.begin(), dashes}, missingAt, missing);
  if (missing)
    return failure("{0} needs a value", options.getArgString(missingAt));
  if (const Arg *unknown = options.getLastArg(OPT_UNKNOWN)) {
    std::string nearest;
    if (table.findNearest(unknown->getSpelling(), nearest) <= 2)
      return failure("unknown option '{0}'; did you mean '{1}'?", unknown->getSpelling(), nearest);
    return failure("unknown option '{0}'; see --help (compiler flags go after --)",
                   unknown->getSpelling());
  }
  settings.isVerbose = options.hasArg(OPT_Verbose);
  settings.topic = options.getLastArgValue(OPT_Explain, options.getLastArgValue(OPT_Lesson));
  for (const auto &[id, action] : {std::pair(OPT_Lsp, Action::Serve),
                                   {OPT_Lesson, Action::WriteLesson},
                                   {OPT_Explain, Action::Explain},
                                   {OPT_ListChecks, Action::ListChecks},
                                   {OPT_Version, Action::Version},
                                   {OPT_Help, Action::Help}})
    if (options.hasArg(id))
      settings.action = action;
  const bool needsProject =
      settings.action == Action::Lint || settings.action == Action::ListChecks;
  if (needsProject || depth == Depth::Whole)
    if (llvm::Error error = readLintOptions(options, settings))
      return error;
  return settings;
}

} // namespace

llvm::Expected<Settings> parseOptions(llvm::ArrayRef<const char *> arguments) {
  return parse(arguments, Depth::AsNeeded);
}

llvm::Expected<Settings> parseServerOptions(llvm::ArrayRef<const char *> arguments) {
  return parse(arguments, Depth::Whole);
}

void printVersion(llvm::raw_ostream &out) {
  out << "cuconst-lint " CUCONST_VERSION " (Clang " LLVM_VERSION_STRING ")\n";
}

void printHelp(llvm::raw_ostream &out) {
  OptionTable().printHelp(out, "cuconst-lint [options] [path...] [-- nvcc or clang flags]",
                          "finds misuse of CUDA __constant__ memory");
  out << "\nA path is a source file, a folder or a compilation database. With none, the database "
         "is\n"
         "compile_commands.json in the current folder or in build/.\n"
         "Exit status: 0 nothing found; 1 findings; 2 bad usage, a unit that was not analysed, or "
         "a gap\nunder --fail-on-gaps.\n";
}

} // namespace cuconst
