#include "tool/report/Baseline.h"

#include "tool/files/Files.h"
#include "tool/files/Json.h"

#include "llvm/Support/FileSystem.h"

namespace cuconst {

static constexpr int64_t Version = 1;
static constexpr std::array<llvm::StringLiteral, 4> Fields{"file", "check", "symbol", "code"};

/// Paths start from the repository. Without one they start from the baseline's folder if that is
/// the top of the sources, and otherwise from the current folder.
static std::string startOfPaths(const std::string &path, const Project &project) {
  const std::string folder = folderOf(realPath(path));
  if (llvm::sys::fs::exists(project.root + "/.git"))
    return project.root;
  const bool isTop = isUnder(project.root, folder) &&
                     (isUnder(folder, currentFolder()) || !isUnder(project.root, currentFolder()));
  return isTop ? folder : currentFolder();
}

static Baseline::key_type keyOf(const Reported &finding, const std::string &start) {
  return {printable(relativePath(finding.where.file.name, start)), finding.check,
          printable(finding.symbol), finding.code};
}

llvm::Expected<Baseline> readBaseline(const std::string &path) {
  llvm::Expected<llvm::json::Value> root = readJson(path);
  if (!root)
    return root.takeError();
  const llvm::json::Object *object = root->getAsObject();
  const std::optional<int64_t> version = object ? object->getInteger("version") : std::nullopt;
  if (version && *version != Version)
    return failure("{0} is a baseline of version {1}, and this release reads version {2}",
                   relativePath(path), *version, Version);
  const llvm::json::Array *entries = version ? object->getArray("findings") : nullptr;
  if (!entries)
    return failure("{0} is not a baseline: it needs \"version\" and \"findings\"",
                   relativePath(path));
  Baseline baseline;
  for (const auto &[number, value] : llvm::enumerate(*entries)) {
    const llvm::json::Object *entry = value.getAsObject();
    Baseline::key_type key;
    for (auto [part, field] : llvm::zip(key, Fields)) {
      const std::optional<llvm::StringRef> string = entry ? entry->getString(field) : std::nullopt;
      if (!string)
        return failure("{0}: finding {1} has no \"{2}\" string", relativePath(path), number + 1,
                       field);
      part = *string;
    }
    const int64_t count = entry->get("count") ? entry->getInteger("count").value_or(0) : 1;
    if (count < 1 || count > INT32_MAX)
      return failure("{0}: the \"count\" of finding {1} is not a positive number",
                     relativePath(path), number + 1);
    baseline[key] += count;
  }
  return baseline;
}

llvm::Error writeBaseline(const std::string &path, const Project &project, const Report &report) {
  const std::string start = startOfPaths(path, project);
  Baseline baseline;
  for (const Reported &finding : report.findings)
    ++baseline[keyOf(finding, start)];
  // One line for each entry reads best in a diff.
  std::string contents = llvm::formatv("{{\n  \"version\": {0},\n  \"findings\": [", Version);
  llvm::ListSeparator comma(",");
  for (const auto &[key, count] : baseline) {
    contents += llvm::StringRef(comma).str() + "\n    {";
    for (const auto &[part, field] : llvm::zip(key, Fields))
      contents += llvm::formatv("\"{0}\": {1}, ", field, llvm::json::Value(part));
    contents += "\"count\": " + std::to_string(count) + "}";
  }
  return writeFile(path, contents + "\n  ]\n}\n");
}

void applyBaseline(Baseline baseline, const std::string &path, const Project &project,
                   Report &report) {
  const std::string start = startOfPaths(path, project);
  std::vector<Reported> fresh;
  for (Reported &finding : report.findings)
    if (--baseline[keyOf(finding, start)] >= 0)
      ++report.inBaseline;
    else
      fresh.push_back(std::move(finding));
  report.findings = std::move(fresh);
}

} // namespace cuconst
