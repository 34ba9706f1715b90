// The map of symbols in words.
#pragma once

#include "analysis/evidence/SymbolMap.h"

namespace cuconst {

/// In per cent of the constant memory of one module.
double shareOf(const MappedSymbol &symbol);
/// A label and a text for each fact, as the terminal and the web page show them.
std::vector<std::pair<std::string, std::string>> factsOf(const MappedSymbol &symbol);
void writeMap(llvm::ArrayRef<MappedSymbol> map, llvm::raw_ostream &out);

} // namespace cuconst
