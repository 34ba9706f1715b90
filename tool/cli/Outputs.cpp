#include "tool/cli/Outputs.h"

#include "tool/buildfiles/BuildScripts.h"
#include "tool/commands/Flags.h"
#include "tool/files/Files.h"
#include "tool/files/Inputs.h"
#include "tool/files/Writing.h"
#include "tool/report/Baseline.h"

#include <unistd.h>

namespace cuconst {

namespace fs = llvm::sys::fs;

static bool isSource(llvm::StringRef path) {
  return languageOf(path) != Language::Other || isHeader(path) || isBuildScript(path) ||
         isScriptFragment(path);
}

/// Goes by the inode, so that a link does not hide an input.
static bool isInput(llvm::StringRef path) {
  return llvm::any_of(notedInputs().keys(),
                      [&](llvm::StringRef input) { return fs::equivalent(input, path); });
}

/// Why the existing file must not be replaced; null if it may be.
static const char *reasonToKeep(const std::string &path, bool isForBaseline) {
  if (isSource(path) || isSource(realPath(path)))
    return "it is a source file";
  if (!isForBaseline)
    return isInput(path) ? "this run reads it" : nullptr;
  const bool isLog = isOpenAs(path, STDOUT_FILENO) || isOpenAs(path, STDERR_FILENO);
  return isLog || looksLikeBaseline(path) ? nullptr : "it is not a baseline";
}

llvm::Error checkOutputs(const Settings &settings) {
  const std::pair<const char *, const std::string *> outputs[] = {
      {"--output", &settings.output},
      {"--write-baseline", &settings.newBaseline},
      {"--export-fixes", &settings.exportedFixes},
      {"--export-database", &settings.exportedDatabase}};
  std::map<std::string, const char *> writers;
  for (const auto &[option, path] : outputs) {
    const bool exists = fs::exists(*path);
    if (path->empty() || (exists && !fs::is_regular_file(*path)))
      continue;
    if (const char *reason = exists ? reasonToKeep(*path, path == &settings.newBaseline) : nullptr)
      return failure("{0} would overwrite {1}, but {2}; give {0} another file name", option,
                     relativePath(*path), reason);
    if (const auto [other, isNew] = writers.try_emplace(realPath(*path), option); !isNew)
      return failure("{0} and {1} both write {2}; give each a file of its own", other->second,
                     option, relativePath(*path));
  }
  return llvm::Error::success();
}

} // namespace cuconst
