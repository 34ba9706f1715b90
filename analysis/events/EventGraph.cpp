#include "analysis/events/EventGraph.h"

namespace cuconst {

Certainty EventGraph::certaintyOf(Condition paths, const Event &event) const {
  const Condition fault = conditions->both(paths, event.condition);
  const auto [known, isNew] = certainties.try_emplace({fault.handle, event.condition.handle});
  if (isNew)
    known->second = cuconst::certaintyOf(*conditions, fault, event.condition);
  Certainty certainty = known->second;
  // What goes wrong on every trip shows in the first ones, which are exact.
  if (certainty.isReal() && event.isSummary)
    return {Certainty::Unknown,
            {Atom::Unknown, event.site, None, "the later trips of the loop around this"}};
  // The test may stand in a library's code.
  if (certainty.level == Certainty::Unknown && !certainty.atom.site) {
    certainty.atom.site = event.site;
    certainty.atom.subject = "a test on the way here";
  }
  return certainty;
}

Condition EventGraph::sameDevice(const Device &a, const Device &b, bool ifEach) const {
  if (a == b)
    return Always;
  if (a.number.high < b.number.low || b.number.high < a.number.low)
    return Never;
  if (a.isEach || (b.isEach && !ifEach))
    return ifEach ? Always : Never;
  Atom atom = b.value() ? a.atom : b.atom;
  if (!a.value() && a.atom.kind > atom.kind)
    atom = a.atom;
  return conditions->compare(Operator::Equal, a.number, b.number, atom);
}

bool EventGraph::areConcurrent(const Event &a, const Event &b) const {
  const auto [earlier, later] = std::minmax({&a, &b});
  const auto encloses = [&](uint32_t thread) {
    uint32_t inner = later->thread;
    while (inner > thread)
      inner = threads[inner].parent;
    return inner == thread;
  };
  for (uint32_t thread = earlier->thread; !encloses(thread); thread = threads[thread].parent)
    if (threads[thread].joinedAt > indexOf(*later))
      return true;
  return false;
}

llvm::SmallVector<const Context *> EventGraph::ownersOf(const Event &event) const {
  llvm::SmallVector<const Context *> owners;
  for (uint32_t owner = contexts[event.context].owner; owner;
       owner = contexts[contexts[owner].parent].owner)
    owners.push_back(&contexts[owner]);
  return owners;
}

uint32_t EventGraph::commonContext(const Event &a, const Event &b) const {
  uint32_t first = a.context;
  uint32_t second = b.context;
  // A context comes after its parent.
  while (first != second) {
    uint32_t &inner = first > second ? first : second;
    inner = contexts[inner].parent;
  }
  return first;
}

Site EventGraph::siteIn(uint32_t outer, const Event &event) const {
  Site site = event.site;
  for (uint32_t context = event.context; context > outer; context = contexts[context].parent)
    site = contexts[context].site ? contexts[context].site : site;
  return site;
}

uint64_t EventGraph::statementOf(const Event &event) const {
  uint64_t statement = fingerprintOf(event.site);
  for (uint32_t context = event.context; context; context = contexts[context].parent)
    statement = combine(statement, fingerprintOf(contexts[context].site));
  return statement;
}

} // namespace cuconst
