#include "analysis/evidence/SymbolMap.h"

#include "analysis/ir/SortUnique.h"

namespace cuconst {

std::vector<MappedSymbol> mapSymbols(const Evidence &evidence) {
  llvm::DenseMap<const Symbol *, std::vector<MappedRead>> readers;
  for (const Routine routine : evidence.program.graph.routines())
    if (routine->isDefined && routine->side == Side::Kernel)
      for (const SymbolRead &read : evidence.program.readsOf(routine))
        readers[read.symbol].push_back({routine->name, read.where, read.ways});
  for (const Launch &launch : evidence.host.launches)
    if (launch.kernel->side != Side::Kernel)
      for (const SymbolRead &read : evidence.program.readsOf(launch.kernel))
        readers[read.symbol].push_back({"a library's kernel", read.where, read.ways});
  std::vector<MappedSymbol> map;
  for (const Symbol *symbol : evidence.program.symbols) {
    if (!symbol->isConstant())
      continue;
    MappedSymbol &entry = map.emplace_back(
        symbol->name(), symbol->type().name, symbol->location(),
        std::max<int64_t>(symbol->type().size, 0), symbol->variable->hasInitialiser,
        symbol->isMentionedOnDevice, std::vector{symbol->unit->build.file});
    for (const size_t upload : evidence.host.useOf(*symbol).uploads)
      if (const SymbolCall &call = evidence.host.symbolCalls[upload]; call.found())
        entry.uploads.push_back(call.address.route.front().location());
    entry.reads = readers.lookup(symbol);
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
  }
  symbols.clear();
  for (MappedSymbol &symbol : llvm::make_second_range(merged)) {
    sortUnique(symbol.copies);
    sortUnique(symbol.uploads);
    sortUnique(symbol.reads);
    symbols.push_back(std::move(symbol));
  }
  return symbols;
}

} // namespace cuconst
