#include "tool/workspace/InactiveCode.h"

#include "analysis/ir/SortUnique.h"

namespace cuconst {

Stretch stretchAt(llvm::StringRef file, const LexicalIndex &lexicalIndex, uint32_t offset) {
  const Id<Branch> branch = lexicalIndex.branchAt(offset);
  return {file, &lexicalIndex, lexicalIndex.branches[branch].isGuard ? None : branch};
}

InactiveCode::InactiveCode(const Input &input, const UnitResult &result) : input(input) {
  for (const llvm::StringRef file : input.includeClosure.files)
    inclusions.push_back(
        llvm::ArrayRef(result.read)
            .drop_front(
                llvm::partition_point(result.read,
                                      [&](const ReadFile &each) { return each.file.name < file; }) -
                result.read.begin())
            .take_while([&](const ReadFile &each) { return each.file.name == file; }));
}

bool InactiveCode::isActive(size_t file, Id<Branch> branch) const {
  const Branch &described = input.includeClosure.details[file].lexicalIndex->branches[branch];
  return llvm::any_of(inclusions[file], [&](const ReadFile &each) {
    return !branch || !each.skips(described.end - 1);
  });
}

void InactiveCode::forEachStretch(
    llvm::function_ref<void(size_t, const Stretch &, bool)> visit) const {
  for (const auto &[file, details] : llvm::enumerate(input.includeClosure.details)) {
    const LexicalIndex &lexicalIndex = *details.lexicalIndex;
    visit(file, {input.includeClosure.files[file], &lexicalIndex, None}, isActive(file, None));
    for (const Id<Branch> id : lexicalIndex.branches.ids())
      if (!lexicalIndex.branches[id].isGuard && !lexicalIndex.branches[id].isComment)
        visit(file, {input.includeClosure.files[file], &lexicalIndex, id}, isActive(file, id));
  }
}

/// Whether the source alone decides the conditions that lead into the branch.
bool InactiveCode::isSettled(const LexicalIndex &lexicalIndex, Id<Branch> branch) const {
  const auto owner = [&](llvm::StringRef macro) { return ownerOf(macro); };
  for (; branch; branch = lexicalIndex.branches[branch].outer)
    for (Id<Branch> each = branch; each; each = lexicalIndex.branches[each].previous) {
      const Branch &tested = lexicalIndex.branches[each];
      if (tested.isGuard || tested.condition.empty())
        continue;
      const FlagFix toFlip = flagFixFor(tested.condition, each != branch, owner);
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
      for (const auto &[file, details] : llvm::enumerate(input.includeClosure.details))
        for (const SpelledMacro &definition : details.lexicalIndex->definitions)
          if (definition.isConditional == isConditional &&
              isActive(file, isConditional ? definition.branch : None) &&
              (!isConditional || isSettled(*details.lexicalIndex, definition.branch)))
            fixedMacros->insert(definition.name);
  }
  return fixedMacros->contains(nameHash(macro)) ? Owner::Source
         : isPlatformMacro(macro)               ? Owner::Platform
                                                : Owner::Build;
}

static std::string directiveOf(const LexicalIndex &lexicalIndex, const Branch &branch) {
  if (branch.condition.empty())
    return "the #else of '" + lexicalIndex.branches[branch.previous].condition + "'";
  return "'#if " + branch.condition + "'";
}

std::optional<Inactivity> InactiveCode::explain(size_t file, Id<Branch> branch) const {
  std::optional<Inactivity> found;
  bool isForHip = false;
  const auto owner = [&](llvm::StringRef macro) { return ownerOf(macro); };
  // Outwards through the branches, and on through the #include that leads to the file.
  while (!isActive(file, branch)) {
    const IncludeClosure::File &details = input.includeClosure.details[file];
    if (!branch && !details.include)
      break;
    if (!branch) {
      file = details.includer;
      branch = input.includeClosure.details[file].lexicalIndex->branchAt(
          details.include->position.offset);
      continue;
    }
    const Table<Branch> &branches = details.lexicalIndex->branches;
    const Branch &own = branches[branch];
    if (!own.isGuard) {
      if (!found)
        found = {own.begin.in(input.includeClosure.files[file]),
                 directiveOf(*details.lexicalIndex, own)};
      found->flagFix.add(flagFixFor(own.condition, true, owner));
      // An earlier branch that was not taken stays so.
      for (Id<Branch> earlier = own.previous; earlier; earlier = branches[earlier].previous)
        if (isActive(file, earlier))
          found->flagFix.add(flagFixFor(branches[earlier].condition, false, owner));
    }
    isForHip |= llvm::any_of(details.lexicalIndex->includes, [&](const Include &include) {
      return include.name.starts_with("hip/") &&
             details.lexicalIndex->branchAt(include.position.offset) == branch;
    });
    branch = own.outer;
  }
  // No macro turns a project's CUDA build into its HIP build.
  if (found && isForHip && !input.command.build.isGuessed && !found->isForGood())
    found->flagFix = {.needsPlatform = true};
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
      for (const SpelledSymbol &symbol : stretch.lexicalIndex->symbols)
        if (symbol.isExtern &&
            stretch.branch == stretch.lexicalIndex->branchAt(symbol.position.offset))
          spots.inactiveWords.push_back(nameHash(symbol.name));
    }
  });
  sortUnique(spots.inactiveWords);
  sortUnique(spots.inactiveHostWords);
}

} // namespace cuconst
