// The map of symbols in words.
#pragma once

#include "tool/report/Map.h"

namespace cuconst {

/// In per cent of the constant memory of one module.
double shareOf(int64_t size);
/// "256 bytes, 0.4% of 64 KiB"
std::string describeSize(int64_t size);
/// "32 ways, 95 extra requests in each warp"
std::string describeRead(const MappedRead &read);
/// A label and a text for each fact, as the terminal, the web page and the editor show them.
std::vector<std::pair<std::string, std::string>> factsOf(const ReportedSymbol &symbol);
/// A label and a size for each unit, and one for the relocatable units together.
std::vector<std::pair<std::string, int64_t>> budgetOf(const Map &map);
void writeSymbol(const ReportedSymbol &symbol, llvm::raw_ostream &out);
void writeMap(const Map &map, llvm::raw_ostream &out);

} // namespace cuconst
