#include "analysis/evidence/Check.h"

namespace cuconst {

std::vector<Finding> runChecks(const Evidence &evidence, llvm::ArrayRef<const Check *> checks) {
  Findings findings;
  for (const Check *check : checks) {
    findings.running = check;
    check->run(evidence, findings);
  }
  std::vector<Finding> placed;
  for (Finding &finding : findings.all)
    if (finding.where)
      placed.push_back(std::move(finding));
  return placed;
}

Finding &Findings::add(const Location &where, const Symbol *symbol, std::string message) {
  return all.emplace_back(Finding{.check = running->name.str(),
                                  .where = where,
                                  .message = std::move(message),
                                  .symbol = symbol ? symbol->name() : "",
                                  .declaration = symbol ? symbol->location() : Location{}});
}

Finding &Findings::about(const Symbol &symbol, const Location &where, std::string message) {
  return symbols.insert(&symbol).second ? add(where, &symbol, std::move(message)) : dropped = {};
}

Finding &Findings::about(const ApiCall &call, Site argument, const Pointer &blamed,
                         const Symbol *symbol, std::string message) {
  std::vector<Site> subject = call.callers;
  subject.push_back(call.site);
  if (calls.try_emplace(subject, running).first->second != running)
    return dropped = {};
  const bool isHandedOn = blamed.route.size() > 1;
  const Site place = isHandedOn ? blamed.route.front() : argument ? argument : call.site;
  Finding &finding = add(place.location(), symbol, std::move(message));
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
  const Pointer &blamed = role == Role::Symbol || call.address.route.size() > 1 ||
                                  call.data.kind == Pointer::Unknown || role != Role::Source
                              ? call.address
                              : call.data;
  return about(call, call.argument(role), blamed, call.meant(), std::move(message));
}

} // namespace cuconst
