#include "analysis/findings/Check.h"

#include "llvm/ADT/MapVector.h"

namespace cuconst {

/// Null if they fit.
static Finding *checkSum(std::vector<const Symbol *> symbols, const std::string &whole,
                         const char *tool, Findings &out) {
  int64_t total = 0;
  // With relocatable device code the tools are free to order the symbols so that they need no
  // padding.
  const bool isPadded = !symbols.empty() && symbols[0]->unit->build.rdc == Rdc::Off &&
                        !symbols[0]->unit->build.isByClang;
  for (const Symbol *symbol : symbols)
    total = llvm::alignTo(total, isPadded ? symbol->type().alignment : 1) +
            std::max<int64_t>(symbol->type().size, 0);
  if (total <= ConstantBankSize)
    return nullptr;
  llvm::stable_sort(
      symbols, [](const Symbol *a, const Symbol *b) { return a->type().size > b->type().size; });
  Finding &finding = out.add(symbols[0]->location(), symbols[0],
                             text("{0} has {1} bytes of constant data, and {2} stops at {3} with "
                                  "\"too much global constant "
                                  "data\"; declare the largest tables __device__",
                                  whole, total, tool, ConstantBankSize));
  for (const Symbol *symbol : llvm::ArrayRef(symbols).take_front(5))
    finding.note(symbol->location(),
                 text("'{0}' takes {1} bytes", symbol->name(), symbol->type().size));
  return &finding;
}

static Finding *checkLink(const std::vector<const Symbol *> &linked, bool isOfLibrary,
                          Findings &out) {
  const auto isOfFirstUnit = [&](const Symbol *symbol) { return symbol->unit == linked[0]->unit; };
  return llvm::all_of(linked, isOfFirstUnit)
             ? nullptr
             : checkSum(linked, isOfLibrary ? "the library" : "the program", "nvlink", out);
}

/// Each shared library has a device link of its own.
static void checkLinks(const Program &program, llvm::ArrayRef<const Symbol *> symbols,
                       Findings &out) {
  const bool mayHaveSeveral = llvm::any_of(program.units, [](const Unit &unit) {
    return unit.isInLibrary && (unit.build.isGuessed || unit.deviceLink());
  });
  std::map<llvm::StringRef, std::vector<const Symbol *>> byLink{{"", {}}};
  std::vector<const Symbol *> inEither;
  for (const Symbol *symbol : symbols)
    if (const std::optional<llvm::StringRef> link = symbol->unit->deviceLink();
        link || !mayHaveSeveral)
      byLink[link.value_or("")].push_back(symbol);
    else
      inEither.push_back(symbol);
  for (auto &[link, linked] : byLink) {
    if (checkLink(linked, !link.empty(), out) || inEither.empty())
      continue;
    llvm::append_range(linked, inEither);
    if (Finding *finding = checkLink(linked, !link.empty(), out)) {
      finding->assuming({finding->where,
                         "assuming that no other shared library or executable holds a part of it"});
      return;
    }
  }
}

static void run(const Results &results, Findings &out) {
  llvm::MapVector<const Unit *, std::vector<const Symbol *>> byUnit;
  std::vector<const Symbol *> linked;
  for (const Unit &unit : results.program.units)
    for (const Variable &variable : unit.code.variables)
      if (variable.space == Space::Constant && (variable.isDefined || unit.build.rdc == Rdc::Off) &&
          (variable.isUsed || !unit.build.isByClang))
        byUnit[&unit].push_back(&results.program.symbolOf(variable));
  for (const auto &[unit, symbols] : byUnit)
    checkSum(symbols, shortName(unit->build.file), "ptxas", out);
  for (const Symbol *symbol : results.program.symbols)
    if (symbol->isConstant() && symbol->unit->build.rdc == Rdc::On && symbol->variable->isDefined &&
        (results.readerOf(*symbol) || results.host.useOf(*symbol).mayBeSet) &&
        !(symbol->variable->isConst && symbol->type().elements() == 1))
      linked.push_back(symbol);
  checkLinks(results.program, linked, out);
}

extern const Check Capacity{
    "capacity",
    Question::Bounds,
    "more than 64 KiB in a unit, or in a program with relocatable device code",
    R"(
A module has 65,536 bytes of constant memory. ptxas counts every symbol of a file, used or not, and
without relocatable device code also the padding that aligns them. With it, nvlink counts the symbols
that the whole program uses as well, so files that each fit can fail together.
)",
    R"(
- Several files with up to 64 KiB each, without relocatable device code.
- Shared libraries with up to 64 KiB each. That takes CMake's compilation database.
- `__device__` variables, which lie in global memory.
)",
    run};

} // namespace cuconst
