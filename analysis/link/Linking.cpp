#include "analysis/link/Linking.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>
#include <set>

namespace cuconst {

Linkage linkageOf(const Module &module) {
  Linkage linkage;
  for (const Function &function : module.functions) {
    linkage.definesMain |= function.isMain() && function.isDefined;
    if (function.isExternal && !function.isInline && !function.isMain())
      (function.isDefined ? linkage.functions : linkage.neededFunctions)
          .push_back(llvm::xxh3_64bits(function.key));
  }
  for (const Variable &variable : module.variables)
    if (variable.isExternal && !variable.isInline && variable.space != Space::Builtin &&
        (variable.isDefined ? variable.isSymbol()
                            : variable.isUsed && variable.space != Space::Unknown))
      (variable.isDefined ? linkage.variables : linkage.neededVariables)
          .push_back(llvm::xxh3_64bits(variable.key));
  return linkage;
}

namespace {

/// Units that are surely linked together: a target, a configured program, or one unit alone.
struct Group {
  std::vector<size_t> units;
  bool hasMain = false;
  bool isLoose = false;
  bool isConfigured = false;
};

llvm::StringRef folderOf(const LinkInput &input) {
  return llvm::sys::path::parent_path(input.file.name);
}

size_t sharedFolders(const LinkInput &a, const LinkInput &b) {
  const auto pathA =
      llvm::make_range(llvm::sys::path::begin(folderOf(a)), llvm::sys::path::end(folderOf(a)));
  const auto pathB =
      llvm::make_range(llvm::sys::path::begin(folderOf(b)), llvm::sys::path::end(folderOf(b)));
  return std::distance(pathA.begin(),
                       std::mismatch(pathA.begin(), pathA.end(), pathB.begin(), pathB.end()).first);
}

class Planner {
public:
  Planner(llvm::ArrayRef<LinkInput> inputs, bool isComplete)
      : inputs(inputs), isComplete(isComplete) {
    std::map<std::string, size_t> named;
    for (const auto &[unit, input] : llvm::enumerate(inputs)) {
      std::vector<std::string> names = input.programs;
      if (names.empty())
        names.push_back(input.target.empty() ? "\n" + std::to_string(unit) : "\t" + input.target);
      for (const std::string &name : names) {
        const auto [entry, isNew] = named.try_emplace(name, groups.size());
        if (isNew)
          groups.push_back(
              {.isLoose = name.starts_with('\n'), .isConfigured = !input.programs.empty()});
        groups[entry->second].units.push_back(unit);
        groups[entry->second].hasMain |= input.linkage.definesMain;
        index(entry->second, input);
      }
    }
  }

  std::vector<ProgramPlan> plan() {
    std::vector<ProgramPlan> plans;
    std::vector<bool> isPlaced(groups.size());
    for (const bool withMain : {true, false})
      for (const auto &[seed, group] : llvm::enumerate(groups)) {
        if (group.hasMain != withMain || (isPlaced[seed] && !withMain))
          continue;
        ProgramPlan made = grow(seed);
        for (const size_t member : members)
          isPlaced[member] = true;
        if (llvm::any_of(made.units, [&](size_t unit) { return inputs[unit].isAnalysed; }))
          plans.push_back(std::move(made));
      }
    return plans;
  }

private:
  using Index = llvm::DenseMap<uint64_t, std::vector<size_t>>;

  void index(size_t group, const LinkInput &input) {
    for (const uint64_t name :
         llvm::concat<const uint64_t>(input.linkage.functions, input.linkage.variables))
      definers[name].push_back(group);
    for (const uint64_t name : input.linkage.neededVariables)
      users[name].push_back(group);
    if (groups[group].isLoose) {
      byFolder[folderOf(input)].push_back(group);
      mainsInFolder[folderOf(input)] += input.linkage.definesMain;
      looseMains += input.linkage.definesMain;
    }
  }

  /// Two definitions of one function, or of `main`, cannot be in one program.
  bool fits(size_t group) const {
    return !members.contains(group) && !groups[group].hasMain && !groups[group].isConfigured &&
           llvm::none_of(groups[group].units, [&](size_t unit) {
             return files.contains(inputs[unit].file) ||
                    llvm::any_of(inputs[unit].linkage.functions,
                                 [&](uint64_t name) { return defined.contains(name); });
           });
  }

  void add(size_t group) {
    members.insert(group);
    for (const size_t unit : groups[group].units) {
      units.push_back(unit);
      files.insert(inputs[unit].file);
      defined.insert_range(inputs[unit].linkage.functions);
      defined.insert_range(inputs[unit].linkage.variables);
    }
  }

  /// Links the definition that lies nearest to the unit, if one is nearer than the others.
  void resolve(const LinkInput &input, uint64_t name) {
    std::multimap<size_t, size_t, std::greater<>> candidates;
    if (const auto found = definers.find(name); found != definers.end() && !defined.contains(name))
      for (const size_t group : found->second)
        if (fits(group))
          candidates.emplace(sharedFolders(input, inputs[groups[group].units[0]]), group);
    if (!candidates.empty() && candidates.count(candidates.begin()->first) == 1)
      add(candidates.begin()->second);
  }

  void addNeighbours(const LinkInput &input, bool hasMain) {
    if (hasMain && looseMains == 1) {
      if (folders.insert("").second)
        for (const auto &[group, described] : llvm::enumerate(groups))
          if (described.isLoose && fits(group))
            add(group);
    } else if (folders.insert(folderOf(input)).second &&
               mainsInFolder[folderOf(input)] <= hasMain) {
      for (const size_t group : byFolder[folderOf(input)])
        if (fits(group))
          add(group);
    }
  }

  ProgramPlan grow(size_t seed) {
    members = {};
    units = {};
    files = {};
    folders = {};
    defined.clear();
    add(seed);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
    for (size_t next = 0; next < units.size() && !groups[seed].isConfigured; ++next) {
      const LinkInput &input = inputs[units[next]];
      const Linkage &linkage = input.linkage;
      for (const uint64_t name :
           llvm::concat<const uint64_t>(linkage.neededFunctions, linkage.neededVariables))
        resolve(input, name);
      // A library that fills one of our symbols may be called from a unit that we skipped.
      for (const uint64_t name : linkage.variables)
        for (const size_t group : users.lookup(name))
          if (definers[name].size() == 1 && fits(group))
            add(group);
      if (groups[seed].isLoose && input.target.empty())
        addNeighbours(input, groups[seed].hasMain);
    }
    const bool isClosed = llvm::all_of(units, [&](size_t unit) {
      return inputs[unit].isAnalysed &&
             llvm::all_of(inputs[unit].linkage.neededFunctions,
                          [&](uint64_t name) { return defined.contains(name); });
    });
    llvm::sort(units);
    return {units, groups[seed].hasMain && (isComplete || isClosed)};
  }

  llvm::ArrayRef<LinkInput> inputs;
  bool isComplete;
  std::vector<Group> groups;
  Index definers;
  Index users;
  std::map<llvm::StringRef, std::vector<size_t>> byFolder;
  std::map<llvm::StringRef, unsigned> mainsInFolder;
  unsigned looseMains = 0;

  // The program that is being grown.
  std::set<size_t> members;
  std::vector<size_t> units;
  std::set<Path> files;
  std::set<llvm::StringRef> folders;
  llvm::DenseSet<uint64_t> defined;
};

} // namespace

std::vector<ProgramPlan> planPrograms(llvm::ArrayRef<LinkInput> inputs, bool isComplete) {
  return Planner(inputs, isComplete).plan();
}

} // namespace cuconst
