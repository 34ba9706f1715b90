#include "analysis/evidence/Check.h"

namespace cuconst {

Findings::Findings(const Evidence &evidence, llvm::ArrayRef<const Check *> checks)
    : evidence(evidence) {
  for (const Check *check : checks) {
    running = check;
    symbols.clear();
    const size_t before = all.size() + questions.size();
    check->run(evidence, *this);
    restOnHostCode |= all.size() + questions.size() > before && !check->isOfKernelsAlone;
  }
  std::erase_if(all, [](const Finding &finding) { return !finding.where; });
}

void Findings::doubt(const Symbol &symbol, DoubtId cause) {
  if (cause)
    doubt(symbol, evidence.host.doubts[cause]);
}

void Findings::doubt(const Symbol &symbol, Doubt cause) {
  questions.push_back({std::move(cause), &symbol, {running->name.str()}});
}

bool Findings::seesAllUsesOf(const Symbol &symbol, Side side) {
  std::optional<Doubt> blindSpot = evidence.blindSpotOn(symbol, side);
  if (blindSpot)
    doubt(symbol, *blindSpot);
  return !blindSpot;
}

static uint64_t fingerprintOf(const Location &where) {
  return combine(wordOf(where.file.name), combine(where.line, where.column));
}

uint64_t contentsOf(const Symbol &symbol) {
  return combine(fingerprintOf(symbol.location()), wordOf(symbol.name())) >> 1;
}

Finding &Findings::add(const Location &where, const Symbol *symbol, std::string message) {
  Finding &finding = all.emplace_back(
      Finding{.check = running->name.str(), .where = where, .message = std::move(message)});
  if (symbol) {
    finding.symbol = symbol->name();
    finding.declaration = symbol->location();
    finding.explains = {contentsOf(*symbol)};
  }
  return finding;
}

Finding &Findings::about(const Symbol &symbol, const Location &where, std::string message) {
  if (!symbols.insert(&symbol).second)
    return dropped = {};
  Finding &finding = add(where, &symbol, std::move(message));
  finding.rootCauses = {combine(contentsOf(symbol), wordOf(symbol.unit->build.file.name)) >> 1};
  return finding;
}

Finding &Findings::about(const ApiCall &call, Site argument, const Pointer &blamed,
                         const Symbol *symbol, std::string message) {
  const bool isHandedOn = blamed.isHandedOn();
  const Site place = isHandedOn ? blamed.route.front() : argument ? argument : call.site;
  Finding &finding = add(place.location(), symbol, std::move(message));
  uint64_t chain = combine(fingerprintOf(call.site.location()), call.site.place.index);
  for (const Site caller : call.callers)
    chain = combine(chain, fingerprintOf(caller.location()));
  finding.rootCauses = {chain >> 1};
  const auto note = [&](Site site, const char *what) {
    const Location there = site.location();
    if (there.file != finding.where.file || there.line != finding.where.line)
      finding.note(there, what);
  };
  if (blamed.kind != Pointer::Variable)
    note(blamed.origin, "it comes from here");
  if (isHandedOn)
    for (const Site step : llvm::ArrayRef(blamed.route).drop_front().drop_back())
      note(step, "it is handed on here");
  note(call.site, isHandedOn ? "it is used here" : "in this call");
  if (!isHandedOn && !call.callers.empty())
    note(call.callers.front(), "called from here");
  if (blamed.isConditional) {
    finding.warning();
    finding.message += " (on one side of a condition)";
  }
  return finding;
}

Finding &Findings::about(const SymbolCall &call, Role role, std::string message) {
  // A wrapper that is given the symbol is as right or wrong as its caller makes it.
  const bool blamesData = role == Role::Data && call.isUpload() && !call.address.isHandedOn() &&
                          call.data.kind != Pointer::Unknown;
  const Pointer &blamed = blamesData ? call.data : call.address;
  return about(call, call.argument(role), blamed, call.meant(), std::move(message));
}

} // namespace cuconst
