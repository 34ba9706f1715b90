#include "tool/workspace/InactiveCode.h"

#include "analysis/ir/SortUnique.h"

namespace cuconst {

Stretch stretchAt(llvm::StringRef file, const Outline &outline, uint32_t offset) {
  const Id<Branch> branch = outline.branchAt(offset);
  return {file, &outline, outline.branches[branch].isGuard ? None : branch};
}

InactiveCode::InactiveCode(const Input &input, const UnitResult &result) : input(input) {
  for (const llvm::StringRef file : input.survey.files)
    inclusions.push_back(
        llvm::ArrayRef(result.read)
            .drop_front(
                llvm::partition_point(result.read,
                                      [&](const ReadFile &each) { return each.file.name < file; }) -
                result.read.begin())
            .take_while([&](const ReadFile &each) { return each.file.name == file; }));
}

bool InactiveCode::isActive(size_t file, Id<Branch> branch) const {
  const Branch &described = input.survey.details[file].outline->branches[branch];
  return llvm::any_of(inclusions[file], [&](const ReadFile &each) {
    return !branch || !each.skips(described.end - 1);
  });
}

void InactiveCode::forEachStretch(
    llvm::function_ref<void(size_t, const Stretch &, bool)> visit) const {
  for (const auto &[file, details] : llvm::enumerate(input.survey.details)) {
    const Outline &outline = *details.outline;
    visit(file, {input.survey.files[file], &outline, None}, isActive(file, None));
    for (const Id<Branch> id : outline.branches.ids())
      if (!outline.branches[id].isGuard && !outline.branches[id].isComment)
        visit(file, {input.survey.files[file], &outline, id}, isActive(file, id));
  }
}

/// Whether the source alone decides the conditions that lead into the branch.
bool InactiveCode::isSettled(const Outline &outline, Id<Branch> branch) const {
  const auto owner = [&](llvm::StringRef macro) { return ownerOf(macro); };
  for (; branch; branch = outline.branches[branch].outer)
    for (Id<Branch> each = branch; each; each = outline.branches[each].previous) {
      const Branch &tested = outline.branches[each];
      if (tested.isGuard || tested.condition.empty())
        continue;
      const Cure toFlip = cureFor(tested.condition, each != branch, owner);
      if (!toFlip.needsSource || toFlip.needsPlatform || !toFlip.flags.empty())
        return false;
    }
  return true;
}

Owner InactiveCode::ownerOf(llvm::StringRef macro) const {
  if (!fixedMacros) {
    fixedMacros.emplace();
    // A macro is fixed too if fixed ones choose its definition.
    for (const bool isConditional : {false, true})
      for (const auto &[file, details] : llvm::enumerate(input.survey.details))
        for (const SpelledMacro &definition : details.outline->definitions)
          if (definition.isConditional == isConditional &&
              isActive(file, isConditional ? definition.branch : None) &&
              (!isConditional || isSettled(*details.outline, definition.branch)))
            fixedMacros->insert(definition.name);
  }
  return fixedMacros->contains(wordOf(macro)) ? Owner::Source
         : isPlatformMacro(macro)             ? Owner::Platform
                                              : Owner::Build;
}

static std::string directiveOf(const Outline &outline, const Branch &branch) {
  if (branch.condition.empty())
    return "the #else of '" + outline.branches[branch.previous].condition + "'";
  return "'#if " + branch.condition + "'";
}

std::optional<Inactivity> InactiveCode::explain(size_t file, Id<Branch> branch) const {
  std::optional<Inactivity> found;
  bool isForHip = false;
  const auto owner = [&](llvm::StringRef macro) { return ownerOf(macro); };
  // Outwards through the branches, and on through the #include that leads to the file.
  while (!isActive(file, branch)) {
    const Survey::File &details = input.survey.details[file];
    if (!branch && !details.include)
      break;
    if (!branch) {
      file = details.includer;
      branch = input.survey.details[file].outline->branchAt(details.include->position.offset);
      continue;
    }
    const Table<Branch> &branches = details.outline->branches;
    const Branch &own = branches[branch];
    if (!own.isGuard) {
      if (!found)
        found = {own.begin.in(input.survey.files[file]), directiveOf(*details.outline, own)};
      found->cure.add(cureFor(own.condition, true, owner));
      // An earlier branch that was not taken stays so.
      for (Id<Branch> earlier = own.previous; earlier; earlier = branches[earlier].previous)
        if (isActive(file, earlier))
          found->cure.add(cureFor(branches[earlier].condition, false, owner));
    }
    isForHip |= llvm::any_of(details.outline->includes, [&](const Include &include) {
      return include.name.starts_with("hip/") &&
             details.outline->branchAt(include.position.offset) == branch;
    });
    branch = own.outer;
  }
  // No macro turns a project's CUDA build into its HIP build.
  if (found && isForHip && !input.command.build.isGuessed && !found->isForGood())
    found->cure = {.needsPlatform = true};
  return found;
}

void InactiveCode::addWords(BlindSpots &spots) const {
  forEachStretch([&](size_t file, const Stretch &stretch, bool isActive) {
    if (isActive || (stretch.used().empty() && !stretch.namesSymbols()))
      return;
    if (const std::optional<Inactivity> why = explain(file, stretch.branch);
        why && !why->isForGood()) {
      llvm::append_range(spots.inactiveWords, stretch.used());
      llvm::append_range(spots.inactiveHostWords, stretch.usedOnHost());
      // An `extern` declaration is no use, but it must agree with the definition.
      for (const SpelledSymbol &symbol : stretch.outline->symbols)
        if (symbol.isExtern && stretch.branch == stretch.outline->branchAt(symbol.position.offset))
          spots.inactiveWords.push_back(wordOf(symbol.name));
    }
  });
  sortUnique(spots.inactiveWords);
  sortUnique(spots.inactiveHostWords);
}

} // namespace cuconst
