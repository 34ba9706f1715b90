#include "tool/workspace/Coverage.h"

#include "analysis/ir/SortUnique.h"

namespace cuconst {

static llvm::StringRef unqualified(llvm::StringRef name) {
  name = name.split('<').first;
  return name.substr(name.rfind(':') + 1);
}

void Coverage::addReadings(llvm::ArrayRef<UnitResult> units) {
  const bool isFirst = firstReadings.empty();
  for (const auto &[index, result] : llvm::enumerate(units)) {
    if (!result.interface)
      continue;
    const InactiveCode code(run.project.inputs[index], result);
    code.forEachStretch([&](size_t, const Stretch &stretch, bool isActive) {
      if (isActive)
        read.insert(stretch);
    });
    if (isFirst)
      firstReadings.emplace(index, code);
    if (isFirst && result.status != Status::Skipped)
      analysed.insert(index);
  }
}

std::vector<Coverage::Hidden>
Coverage::hiddenWhere(llvm::function_ref<bool(size_t, const Stretch &)> isRelevant) const {
  std::vector<Hidden> hidden;
  std::set<Stretch> seen;
  for (const auto &[unit, code] : firstReadings)
    code.forEachStretch([&](size_t file, const Stretch &stretch, bool) {
      if (wasRead(stretch) || seen.contains(stretch) || !isRelevant(unit, stretch))
        return;
      seen.insert(stretch);
      if (std::optional<Inactivity> why = code.explain(file, stretch.branch))
        hidden.push_back({stretch, unit, std::move(*why)});
    });
  return hidden;
}

static bool usesAny(const Stretch &stretch, const llvm::DenseSet<NameHash> &names) {
  return llvm::any_of(stretch.used(), [&](NameHash word) { return names.contains(word); });
}

std::vector<Coverage::Hidden> Coverage::hiddenUses(llvm::ArrayRef<MappedSymbol> parsed) const {
  llvm::DenseSet<NameHash> names;
  for (const MappedSymbol &symbol : parsed)
    names.insert(nameHash(unqualified(symbol.name)));
  return hiddenWhere([&](size_t unit, const Stretch &stretch) {
    return analysed.contains(unit) && (stretch.namesSymbols() || usesAny(stretch, names));
  });
}

std::vector<Coverage::Hidden>
Coverage::hiddenCalls(const llvm::DenseSet<NameHash> &functions) const {
  if (functions.empty())
    return {};
  return hiddenWhere([&](size_t, const Stretch &stretch) { return usesAny(stretch, functions); });
}

namespace {

std::string flagFixText(const Inactivity &why) {
  if (!why.flagFix.flags.empty())
    return "which this command leaves out; add " + llvm::join(why.flagFix.list(), " ");
  if (why.isForGood())
    return "which the source turns off";
  return "which is for another build, such as another compiler's or architecture's; lint that too";
}

class Census {
public:
  Census(const Run &run, const Coverage &coverage, Analysis &analysis)
      : run(run), project(run.project), coverage(coverage), analysis(analysis) {}

  void take() {
    for (const MappedSymbol &symbol : analysis.map)
      count({symbol.name, symbol.where});
    for (Coverage::Hidden &each : coverage.hiddenUses(analysis.map))
      hidden.emplace(each.stretch, std::move(each));
    // A definition stands for the `extern` declarations of its name.
    for (const bool takesExterns : {false, true}) {
      llvm::StringSet<> seen;
      for (const size_t unit : unitsByStatus())
        for (const auto &[file, details] : llvm::zip(project.inputs[unit].includeClosure.files,
                                                     project.inputs[unit].includeClosure.details))
          if (!details.lexicalIndex->symbols.empty() && seen.insert(file).second)
            addSpelled(file, *details.lexicalIndex, unit, takesExterns);
    }
    for (const std::string &file : project.unreadFiles)
      addUnread(file);
    for (const Coverage::Hidden &each : llvm::make_second_range(hidden))
      addInactive(each);
    for (const size_t unit : llvm::seq(project.inputs.size()))
      addBroken(unit);
    sortUnique(analysis.symbols);
    dropAbandoned();
  }

private:
  /// A file that no build lists, that no program uses and that does not parse is no part of the
  /// project. Its symbols are not counted, as checked or otherwise.
  void dropAbandoned() {
    const auto isAbandoned = [&](size_t unit) {
      return project.inputs[unit].isUnlisted && analysis.units[unit].status == Status::Partial;
    };
    std::set<Path> files;
    for (const size_t unit : llvm::make_filter_range(llvm::seq(project.inputs.size()), isAbandoned))
      files.insert(project.inputs[unit].command.build.file);
    for (const std::vector<size_t> &units : analysis.programs)
      if (llvm::any_of(units, [&](size_t unit) { return project.inputs[unit].definesMain; }))
        for (const size_t unit : units)
          files.erase(project.inputs[unit].command.build.file);
    const auto isThere = [&](const Gap::Subject &symbol) {
      return files.contains(symbol.declaration.file);
    };
    std::erase_if(analysis.symbols, isThere);
    std::erase_if(analysis.map,
                  [&](const MappedSymbol &symbol) { return files.contains(symbol.where.file); });
    llvm::erase_if(analysis.gaps, [&](Gap &gap) {
      return std::erase_if(gap.symbols, isThere) && gap.symbols.empty();
    });
  }

  /// The worst first, since only a unit in trouble can have lost a declaration.
  std::vector<size_t> unitsByStatus() const {
    std::vector<size_t> units;
    for (const Status status : {Status::Failed, Status::Partial, Status::Analysed, Status::Skipped})
      for (const auto &[unit, result] : llvm::enumerate(analysis.units))
        if (result.status == status && !project.inputs[unit].isExcluded)
          units.push_back(unit);
    return units;
  }

  const Gap::Subject &count(Gap::Subject symbol) {
    byName[nameHash(unqualified(symbol.name))].push_back(symbol);
    return analysis.symbols.emplace_back(std::move(symbol));
  }

  bool isCounted(llvm::StringRef file, const SpelledSymbol &symbol) const {
    const auto found = byName.find(nameHash(symbol.name));
    return found != byName.end() &&
           (symbol.isExtern || llvm::any_of(found->second, [&](const Gap::Subject &other) {
              return other.declaration.file.name == file;
            }));
  }

  /// Counts a symbol that no program has. Its gap stands at its declaration.
  void addRecovery(Gap::Kind kind, llvm::StringRef file, const SpelledSymbol &symbol,
                   const std::string &cause) {
    const Location where = symbol.position.in(file);
    analysis.gaps.push_back(
        {kind, where, text("'{0}' {1}", symbol.name, cause), {count({symbol.name, where})}});
  }

  void addSpelled(llvm::StringRef file, const LexicalIndex &lexicalIndex, size_t unit,
                  bool takesExterns) {
    const UnitResult &result = analysis.units[unit];
    for (const SpelledSymbol &symbol : lexicalIndex.symbols) {
      if (symbol.isExtern != takesExterns || isCounted(file, symbol))
        continue;
      const Stretch stretch = stretchAt(file, lexicalIndex, symbol.position.offset);
      if (symbol.isInString) {
        addRecovery(Gap::UnreadFile, file, symbol,
                    "is declared in a string that holds only part of a CUDA source; review its "
                    "uses, then add NOLINT(unread-file)");
      } else if (const auto found = hidden.find(stretch); found != hidden.end()) {
        const Inactivity &why = found->second.why;
        addRecovery(Gap::InactiveCode, file, symbol,
                    text("is declared under {0}, {1}", why.directive, flagFixText(why)));
        declaredIn[stretch].insert(nameHash(symbol.name));
      } else if (result.status == Status::Failed) {
        addRecovery(Gap::ParseError, file, symbol,
                    "is in a unit that failed: " + firstCause(result));
      } else if (project.inputs[unit].command.build.mayBeCuda && !symbol.isExtern) {
        addRecovery(Gap::UnreadFile, file, symbol,
                    "is declared only in code that is read as host C++; if nvcc compiles that as "
                    "CUDA, lint it with '-- -x cu' or a compilation database");
      } else if (result.status == Status::Partial && project.inputs[unit].command.build.isCuda) {
        const bool lacksHeader = !result.blindSpots.missingOwnHeaders.empty() ||
                                 !result.blindSpots.missingLibraryHeaders.empty();
        addRecovery(lacksHeader ? Gap::MissingHeader : Gap::ParseError, file, symbol,
                    "has a declaration that did not parse; the unit's first error is: " +
                        firstCause(result));
      }
    }
  }

  static std::string firstCause(const UnitResult &result) {
    return result.causes.empty() ? "unknown" : result.causes.front().message;
  }

  void addUnread(const std::string &file) {
    const bool isPython = file.ends_with(".py");
    const std::string source = llvm::expectedToOptional(run.drafts.read(file)).value_or("");
    LineCounter lines(source);
    Gap gap{Gap::UnreadFile,
            {},
            isPython ? "this file declares constant memory in Python, which is not read; keep the "
                       "kernels in a .cu file"
                     : "this file declares constant memory, but no unit reads it; name the file on "
                       "the command line, or exclude it"};
    for (const SpelledSymbol &symbol : isPython
                                           ? symbolsInText(source, 0, source.size(), lines)
                                           : project.includeScanner->lexicalIndex(file).symbols)
      if (!isCounted(file, symbol) && !symbol.isExtern)
        gap.symbols.push_back(count({symbol.name, symbol.position.in(file)}));
    if (gap.symbols.empty())
      return;
    gap.where = gap.symbols.front().declaration;
    analysis.gaps.push_back(std::move(gap));
  }

  /// The symbols of the unit's files that have one of these names.
  std::vector<Gap::Subject> symbolsAmong(llvm::ArrayRef<NameHash> words, size_t unit) const {
    std::vector<Gap::Subject> found;
    const IncludeClosure &includeClosure = project.inputs[unit].includeClosure;
    for (const NameHash word : words)
      if (const auto named = byName.find(word); named != byName.end())
        llvm::copy_if(named->second, std::back_inserter(found), [&](const Gap::Subject &symbol) {
          return llvm::is_contained(includeClosure.files, symbol.declaration.file.name);
        });
    return found;
  }

  void addInactive(const Coverage::Hidden &code) {
    if (code.why.isForGood())
      return;
    std::vector<Gap::Subject> symbols = symbolsAmong(code.stretch.used(), code.unit);
    llvm::erase_if(symbols, [&](const Gap::Subject &symbol) {
      return declaredIn[code.stretch].contains(nameHash(symbol.name));
    });
    if (!symbols.empty())
      analysis.gaps.push_back({Gap::InactiveCode, code.why.where,
                               text("'{0}' is named under {1}, {2}", symbols.front().name,
                                    code.why.directive, flagFixText(code.why)),
                               symbols});
  }

  /// A failed unit may do anything with the symbols that it names. One that lacks a header of the
  /// project's, and shows no symbol, may have its symbols there.
  void addBroken(size_t unit) {
    const Input &input = project.inputs[unit];
    const UnitResult &result = analysis.units[unit];
    if (result.status == Status::Failed && !input.includeClosure.details.empty()) {
      std::vector<Gap::Subject> symbols =
          symbolsAmong(input.includeClosure.details.front().lexicalIndex->names.words, unit);
      llvm::erase_if(symbols, [&](const Gap::Subject &symbol) {
        return symbol.declaration.file.name == input.file();
      });
      if (!symbols.empty())
        analysis.gaps.push_back({Gap::ParseError, Position().in(input.file()),
                                 "this unit failed: " + firstCause(result), symbols});
    }
    if (result.status != Status::Partial || input.includeClosure.isRelevant)
      return;
    for (const MissingHeader &header : input.missingHeaders)
      if (header.isCertain && !isLibraryHeader(header.include->name, header.include->isAngled))
        analysis.gaps.push_back(
            {Gap::MissingHeader, header.include->position.in(header.from),
             text("'{0}' was not found, and may declare constant memory; add its folder with -I",
                  header.include->name)});
  }

  const Run &run;
  const Project &project;
  const Coverage &coverage;
  Analysis &analysis;
  llvm::DenseMap<NameHash, std::vector<Gap::Subject>> byName;
  std::map<Stretch, Coverage::Hidden> hidden;
  /// The symbols that have a gap for being declared there.
  std::map<Stretch, llvm::DenseSet<NameHash>> declaredIn;
};

/// Several programs and variants may report one gap.
void mergeGaps(std::vector<Gap> &gaps) {
  std::map<std::tuple<Location, Gap::Kind, std::string, std::vector<std::string>>,
           std::vector<Gap::Subject>>
      merged;
  for (const Gap &gap : gaps)
    llvm::append_range(merged[{gap.where, gap.kind, gap.message, gap.checks}], gap.symbols);
  gaps = {};
  for (auto &[key, symbols] : merged) {
    const auto &[where, kind, message, checks] = key;
    sortUnique(symbols);
    gaps.push_back({kind, where, message, std::move(symbols), checks});
  }
}

} // namespace

void Coverage::addSymbolsAndGaps(Analysis &analysis) const {
  Census(run, *this, analysis).take();
  mergeGaps(analysis.gaps);
}

} // namespace cuconst
