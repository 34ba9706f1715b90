#include "tool/report/Baseline.h"

#include "tool/files/Files.h"
#include "tool/files/Json.h"
#include "tool/files/Writing.h"

#include "llvm/Support/FileSystem.h"

namespace cuconst {
namespace {

using Entry = Baseline::Entry;

constexpr int64_t Version = 1;

struct Field {
  llvm::StringLiteral key;
  std::string Entry::*member;
};
constexpr Field FindingFields[] = {{"file", &Entry::file},
                                   {"check", &Entry::check},
                                   {"symbol", &Entry::symbol},
                                   {"code", &Entry::code}};
constexpr Field GapFields[] = {
    {"file", &Entry::file}, {"kind", &Entry::check}, {"symbol", &Entry::symbol}};

/// `what` names an entry in an error, as in "baseline.json: finding".
llvm::Error readEntries(const llvm::json::Array &values, llvm::ArrayRef<Field> fields,
                        llvm::StringRef what, Baseline::Counts &counts) {
  for (const auto &[number, value] : llvm::enumerate(values)) {
    const llvm::json::Object *object = value.getAsObject();
    Entry entry;
    for (const auto &[key, member] : fields) {
      const std::optional<llvm::StringRef> string = object ? object->getString(key) : std::nullopt;
      if (!string)
        return failure("{0} {1} has no \"{2}\" string", what, number + 1, key);
      entry.*member = *string;
    }
    const int64_t count = object->get("count") ? object->getInteger("count").value_or(0) : 1;
    if (count < 1 || count > INT32_MAX)
      return failure("{0} {1} has a \"count\" that is not a positive number", what, number + 1);
    counts[entry] += count;
  }
  return llvm::Error::success();
}

/// One line for each entry reads best in a diff.
std::string listOf(const Baseline::Counts &counts, llvm::ArrayRef<Field> fields) {
  std::string list = "[";
  llvm::ListSeparator comma(",");
  for (const auto &[entry, count] : counts) {
    list += llvm::StringRef(comma).str() + "\n    {";
    for (const auto &[key, member] : fields)
      list += text("\"{0}\": {1}, ", key, llvm::json::Value(entry.*member));
    list += "\"count\": " + std::to_string(count) + "}";
  }
  return list + "\n  ]";
}

} // namespace

/// Paths start from the repository. Without one they start from the baseline's folder if that is
/// the top of the sources, and otherwise from the current folder.
std::string startOfPaths(const std::string &path, const Project &project) {
  const std::string folder = folderOf(realPath(path));
  if (llvm::sys::fs::exists(project.root + "/.git"))
    return project.root;
  const bool isTop = isUnder(project.root, folder) &&
                     (isUnder(folder, currentFolder()) || !isUnder(project.root, currentFolder()));
  return isTop ? folder : currentFolder();
}

Entry entryOf(const Reported &finding, llvm::StringRef start) {
  return {printable(relativePath(finding.where.file.name, start)), finding.check,
          printable(finding.symbol), finding.code};
}

std::vector<Entry> entriesOf(const Gap &gap, llvm::StringRef start) {
  const Entry place{printable(relativePath(gap.where.file.name, start)), nameOf(gap.kind).str()};
  std::vector<Entry> entries(std::max<size_t>(gap.symbols.size(), 1), place);
  for (auto [symbol, entry] : llvm::zip(gap.symbols, entries))
    entry.symbol = printable(symbol.name);
  return entries;
}

static std::string textOf(const std::string &path) {
  return llvm::expectedToOptional(readText(path)).value_or("?");
}

bool looksLikeBaseline(const std::string &path) {
  const std::string contents = textOf(path);
  const llvm::StringRef text = llvm::StringRef(contents).trim();
  return text.empty() || (text.contains("\"version\"") && text.contains("\"findings\""));
}

static llvm::Expected<Baseline> parseBaseline(const std::string &path) {
  Baseline baseline;
  llvm::Expected<llvm::json::Value> root = readJson(path);
  if (!root && llvm::StringRef(textOf(path)).contains("<<<<<<<")) {
    llvm::consumeError(root.takeError());
    return failure("{0} has merge conflicts; resolve them, or renew it with --write-baseline {0}",
                   relativePath(path));
  }
  if (!root)
    return root.takeError();
  const std::string name = relativePath(path);
  const llvm::json::Object *object = root->getAsObject();
  const std::optional<int64_t> version = object ? object->getInteger("version") : std::nullopt;
  if (version && *version != Version)
    return failure("{0} is a baseline of version {1}, and this release reads version {2}", name,
                   *version, Version);
  const llvm::json::Array *findings = version ? object->getArray("findings") : nullptr;
  if (!findings)
    return failure("{0} is not a baseline: it needs \"version\" and \"findings\"", name);
  if (llvm::Error error =
          readEntries(*findings, FindingFields, name + ": finding", baseline.findings))
    return error;
  if (!object->get("gaps"))
    return baseline;
  const llvm::json::Array *gaps = object->getArray("gaps");
  if (!gaps)
    return failure("{0}: \"gaps\" should be an array", name);
  if (llvm::Error error = readEntries(*gaps, GapFields, name + ": gap", baseline.gaps))
    return error;
  return baseline;
}

llvm::Expected<Baseline> readBaseline(const Settings &settings) {
  if (settings.baseline.empty())
    return Baseline();
  llvm::Expected<Baseline> baseline = parseBaseline(settings.baseline);
  const bool isRenewed = !settings.newBaseline.empty() &&
                         realPath(settings.baseline) == realPath(settings.newBaseline);
  if (isRenewed)
    return llvm::expectedToOptional(std::move(baseline)).value_or(Baseline());
  return baseline;
}

llvm::Error writeBaseline(const std::string &path, const Project &project, const Report &report) {
  const std::string start = startOfPaths(path, project);
  Baseline baseline;
  for (const Reported &finding : report.findings)
    ++baseline.findings[entryOf(finding, start)];
  for (const Gap &gap : report.gaps)
    for (const Entry &entry : entriesOf(gap, start))
      ++baseline.gaps[entry];
  std::string contents = text("{{\n  \"version\": {0},\n  \"findings\": {1}", Version,
                              listOf(baseline.findings, FindingFields));
  if (!baseline.gaps.empty())
    contents += ",\n  \"gaps\": " + listOf(baseline.gaps, GapFields);
  return writeFile(path, contents + "\n}\n");
}

} // namespace cuconst
