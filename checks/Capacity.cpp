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

static Finding *checkLink(const Program &program, const std::vector<const Symbol *> &linked,
                          Findings &out) {
  const auto isOfFirstUnit = [&](const Symbol *symbol) { return symbol->unit == linked[0]->unit; };
  if (llvm::all_of(linked, isOfFirstUnit))
    return nullptr;
  const Unit &first = *linked[0]->unit;
  return checkSum(
      linked, program.binaryOf(first).kind == Binary::Guessed ? "the program" : *first.deviceLink,
      "nvlink", out);
}

/// Each device link has a bank of its own.
static void checkLinks(const Program &program, llvm::ArrayRef<const Symbol *> symbols,
                       Findings &out) {
  std::map<std::pair<uint32_t, std::optional<std::string>>, std::vector<const Symbol *>> byLink;
  for (const Symbol *symbol : symbols)
    byLink[{symbol->unit->binary, symbol->unit->deviceLink}].push_back(symbol);
  bool isTooLarge = false;
  for (const auto &[link, linked] : byLink)
    isTooLarge |= link.second && checkLink(program, linked, out);
  if (!isTooLarge && byLink.contains({0, std::nullopt}))
    if (Finding *finding = checkLink(program, symbols, out))
      finding->assuming({finding->where, "assuming that no library has a device link of its own; "
                                         "lint a configured build folder with -p to be sure"});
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
- Libraries with a device link of their own, and up to 64 KiB each.
- `__device__` variables, which lie in global memory.
)",
    run};

} // namespace cuconst
