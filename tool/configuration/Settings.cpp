#include "tool/configuration/Settings.h"
#include "checks/CheckList.h"

#include "analysis/findings/Check.h"
#include "tool/files/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {

llvm::Error PathSet::add(llvm::StringRef glob, llvm::StringRef folder) {
  std::string base = glob.starts_with("/") ? "/" : folder.str();
  glob.consume_front("./");
  while (glob.consume_front("../"))
    base = folderOf(base);
  // `*` crosses folders, so a leading `**/` adds only that it may match none.
  llvm::SmallVector<llvm::StringRef, 2> forms{glob.trim('/')};
  if (glob.consume_front("**/"))
    forms.push_back(glob.trim('/'));
  for (const llvm::StringRef form : forms) {
    auto kept = std::make_shared<const std::string>(form);
    llvm::Expected<llvm::GlobPattern> pattern = llvm::GlobPattern::create(*kept);
    if (!pattern)
      return failure("'{0}' is not a glob: {1}", glob, llvm::toString(pattern.takeError()));
    entries.push_back({base, std::move(kept), std::move(*pattern)});
  }
  return llvm::Error::success();
}

bool PathSet::contains(llvm::StringRef path) const {
  for (const Entry &entry : entries)
    for (std::string part = path.str(); part != "/" && isUnder(part, entry.folder);
         part = folderOf(part))
      if (entry.glob.match(relativePath(part, entry.folder)))
        return true;
  return false;
}

Settings::Settings() {
  for (const Check *check : allChecks())
    if (check->isOnByDefault)
      checks.insert(check->name.str());
}

std::vector<const Check *> Settings::enabledChecks() const {
  std::vector<const Check *> enabled;
  llvm::copy_if(allChecks(), std::back_inserter(enabled),
                [&](const Check *check) { return checks.contains(check->name.str()); });
  return enabled;
}

llvm::Error unknownWord(llvm::StringRef kind, llvm::StringRef word,
                        llvm::ArrayRef<llvm::StringRef> known) {
  const llvm::StringRef nearest =
      *llvm::min_element(known, [&](llvm::StringRef a, llvm::StringRef b) {
        return word.edit_distance_insensitive(a) < word.edit_distance_insensitive(b);
      });
  return failure("unknown {0} '{1}'; did you mean '{2}'?", kind, word, nearest);
}

llvm::Error unknownCheck(llvm::StringRef name) {
  std::vector<llvm::StringRef> names;
  for (const Check *check : allChecks())
    names.push_back(check->name);
  return unknownWord("check", name, names);
}

llvm::Error Settings::chooseChecks(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> items;
  llvm::SplitString(list, items, ", \t\r\n");
  if (items.empty() || !items.front().starts_with("-"))
    checks.clear();
  for (llvm::StringRef item : items) {
    const bool removes = item.consume_front("-");
    item.consume_front("cuconst-");
    const std::optional<llvm::GlobPattern> glob =
        llvm::expectedToOptional(llvm::GlobPattern::create(item));
    bool matches = false;
    for (const Check *check : allChecks()) {
      if (!glob || !glob->match(check->name))
        continue;
      matches = true;
      if (removes)
        checks.erase(check->name.str());
      else
        checks.insert(check->name.str());
    }
    if (!matches)
      return unknownCheck(item);
  }
  return checks.empty() ? failure("the list '{0}' leaves no check to run", list)
                        : llvm::Error::success();
}

llvm::Error Settings::chooseFailOn(llvm::StringRef word) {
  return chooseWord("fail-on level", word, {"warning", "error", "never"}, failOn);
}

llvm::Error Settings::chooseCallers(llvm::StringRef list) {
  Callers &callers = checkOptions.host.callers.emplace(false, false, false, false);
  const std::array kinds{&callers.objects, &callers.streams, &callers.threads, &callers.devices};
  for (const llvm::StringRef word : llvm::split(list, ',')) {
    size_t kind = 0;
    if (llvm::Error error = chooseWord("kind of caller", word.trim(),
                                       {"objects", "streams", "threads", "devices", "none"}, kind))
      return error;
    if (kind < kinds.size())
      *kinds[kind] = true;
    else if (list.contains(','))
      return failure("the callers 'none' cannot be combined with others");
  }
  return llvm::Error::success();
}

void Settings::chooseMinWays(unsigned ways) {
  checkOptions.minWays = ways;
  checkOptions.reportsByWays = true;
}

} // namespace cuconst
