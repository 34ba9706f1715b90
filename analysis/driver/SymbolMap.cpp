#include "analysis/driver/SymbolMap.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/ir/Text.h"

namespace cuconst {

/// Only a symbol that no code names, read or not, is read by nothing.
static bool mayBeRead(const Results &results, const Symbol &symbol) {
  const NameHash name = nameHash(symbol->name);
  const auto isInBlindSpot = [&](const Declaration &declared) {
    const BlindSpots &spots = declared.unit->blindSpots;
    return !spots.missingOwnHeaders.empty() || llvm::binary_search(spots.inactiveWords, name);
  };
  return symbol.isNamedOnDevice || results.device.of(symbol).escapes ||
         results.host.useOf(symbol).addressIsFetched ||
         (!symbol.isPrivate() && results.program.unread(name).isUsed) ||
         llvm::any_of(symbol.declarations, isInBlindSpot);
}

static std::string nameForCallers(FunctionRef functionRef) {
  const llvm::StringRef scope = functionRef->scope;
  return functionRef->hasThis && functionRef->kind == Function::Ordinary
             ? text("{0}::{1}", scope.substr(scope.rfind(':') + 1), functionRef->name)
             : functionRef->name;
}

/// The entry points whose first call reads a symbol that it has not uploaded.
static std::map<const Symbol *, std::vector<std::string>> preconditionsOf(const Results &results) {
  std::map<std::pair<const Symbol *, std::string>, std::vector<std::string>> readers;
  for (const GraphState &state :
       llvm::concat<const GraphState>(results.graphs, results.libraryGraphs)) {
    std::set<const Symbol *> seen;
    for (const Use &use : state.uses) {
      if (state.graph.kind != EventGraph::Entry || use.event->call ||
          (*use.symbol)->hasInitialiser || !state.states.uploadsOf(*use.symbol).empty() ||
          !seen.insert(use.symbol).second)
        continue;
      std::vector<std::string> setters;
      for (const FunctionRef setter : results.settersBefore(use, state))
        setters.push_back(nameForCallers(setter));
      sortUnique(setters);
      if (!setters.empty())
        readers[{use.symbol, llvm::join(setters, " or ")}].push_back(
            nameForCallers(state.graph.root));
    }
  }
  std::map<const Symbol *, std::vector<std::string>> preconditions;
  for (auto &[need, names] : readers) {
    sortUnique(names);
    preconditions[need.first].push_back(
        text("call {0} before {1}, on each device", need.second, someOf(names, MaxNamesInLine)));
  }
  return preconditions;
}

std::vector<MappedSymbol> mapSymbols(const Results &results) {
  auto preconditions = preconditionsOf(results);
  llvm::DenseMap<const Symbol *, std::vector<MappedRead>> readers;
  FunctionSet listed;
  for (const DeviceRun &run : results.device.runs) {
    if (!listed.insert(run.entry.function).second)
      continue;
    const bool isFunctor = run.launch && run.entry->side != Side::Kernel;
    for (const SymbolRead &read : results.device.readsOf(run.entry))
      readers[read.symbol].push_back({isFunctor ? "a library's kernel" : run.entry->name,
                                      read.where.location(), read.ways, read.cost});
  }

  std::vector<MappedSymbol> map;
  for (const Symbol *symbol : results.program.symbols) {
    if (!symbol->isConstant())
      continue;
    MappedSymbol &entry = map.emplace_back(
        symbol->name(), symbol->type().name, symbol->location(),
        std::max<int64_t>(symbol->type().size, 0), symbol->variable->hasInitialiser,
        mayBeRead(results, *symbol), std::vector{symbol->unit->build.file});
    for (const size_t upload : results.host.useOf(*symbol).uploads)
      if (const SymbolCall &call = results.host.symbolCalls[upload]; call.found())
        entry.uploads.push_back(call.address.route.front().location());
    entry.reads = readers.lookup(symbol);
    entry.preconditions = std::move(preconditions[symbol]);
  }
  return mergeMap(std::move(map));
}

std::vector<MappedSymbol> mergeMap(std::vector<MappedSymbol> symbols) {
  std::map<std::pair<Location, std::string>, MappedSymbol> merged;
  for (MappedSymbol &symbol : symbols) {
    const auto [entry, isNew] = merged.try_emplace({symbol.where, symbol.name}, symbol);
    entry->second.isRead |= symbol.isRead;
    llvm::append_range(entry->second.copies, symbol.copies);
    llvm::append_range(entry->second.uploads, symbol.uploads);
    llvm::append_range(entry->second.reads, symbol.reads);
    llvm::append_range(entry->second.programs, symbol.programs);
    llvm::append_range(entry->second.preconditions, symbol.preconditions);
  }
  symbols.clear();
  for (MappedSymbol &symbol : llvm::make_second_range(merged)) {
    sortUnique(symbol.copies);
    sortUnique(symbol.uploads);
    sortUnique(symbol.reads);
    sortUnique(symbol.programs);
    sortUnique(symbol.preconditions);
    symbols.push_back(std::move(symbol));
  }
  return symbols;
}

} // namespace cuconst
