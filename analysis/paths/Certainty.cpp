#include "analysis/paths/Certainty.h"

namespace cuconst {

/// Only so many of the newest atoms are tried as the one to show the user.
static constexpr size_t MaxCandidates = 16;

/// The newest of the chosen atoms whose other outcome turns a faulty path into a correct one. In
///
///   if (argc > 1) upload();
///   if (!open()) return;
///   launch();
///
/// that is the first test: the second only decides whether the launch is reached.
static uint32_t decidingAtom(Conditions &conditions, llvm::ArrayRef<uint32_t> candidates,
                             Condition fault, Condition correct,
                             llvm::function_ref<bool(const Atom &)> isChosen) {
  size_t tried = 0;
  if (!correct.isPossible())
    return 0;
  for (const uint32_t atom : candidates) {
    if (!isChosen(conditions.atomAt(atom)) || ++tried > MaxCandidates)
      continue;
    const Condition flipped = conditions.exists(fault, [&](uint32_t each) { return each == atom; });
    if (conditions.meet(flipped, correct))
      return atom;
  }
  return 0;
}

/// The atom to name in a gap. Code that was not followed comes first, as the user can supply it.
static Atom obstacleTo(Conditions &conditions, llvm::ArrayRef<uint32_t> candidates, Condition fault,
                       Condition correct) {
  uint32_t atom = decidingAtom(conditions, candidates, fault, correct,
                               [](const Atom &each) { return static_cast<bool>(each.reason); });
  if (!atom)
    atom = decidingAtom(conditions, candidates, fault, correct,
                        [](const Atom &each) { return each.kind != Atom::Input; });
  for (const Atom::Kind kind : {Atom::Unevaluated, Atom::Unknown})
    for (const uint32_t each : atom ? std::vector<uint32_t>() : conditions.atomsOf(fault))
      if (!atom && conditions.atomAt(each).kind == kind)
        atom = each;
  return conditions.atomAt(atom);
}

Certainty certaintyOf(Conditions &conditions, Condition fault, Condition reached) {
  // The caller gives a gap of its own where the conditions are exhausted.
  if (!fault.isPossible() || conditions.isExhausted())
    return {};
  const Condition correct = conditions.both(reached, !fault);
  if (!correct.isPossible() && !conditions.hasUnevaluatedAtom())
    return {Certainty::Certain};
  const auto kindOf = [&](uint32_t atom) { return conditions.atomAt(atom).kind; };
  const std::vector<uint32_t> candidates = conditions.atomsOf(conditions.simplify(fault, reached));
  // Without input among what decides it, there is no need to search.
  if (!candidates.empty() &&
      llvm::none_of(candidates, [&](uint32_t atom) { return kindOf(atom) == Atom::Input; })) {
    const auto named = llvm::find_if(candidates, [&](uint32_t atom) {
      return static_cast<bool>(conditions.atomAt(atom).reason);
    });
    return {Certainty::Unknown,
            conditions.atomAt(named == candidates.end() ? candidates.front() : *named)};
  }
  const uint32_t input = decidingAtom(conditions, candidates, fault, correct,
                                      [](const Atom &each) { return each.kind == Atom::Input; });
  // An unknown test that guards the event can be passed. But one that follows the deciding test may
  // repeat it, as `if (n * m > 0) launch();` does after `if (n > 0) upload();`.
  const Condition arrives = conditions.exists(reached, [&](uint32_t atom) {
    return kindOf(atom) == Atom::Unknown && (!input || atom < input);
  });
  const auto isNotInput = [&](uint32_t atom) { return kindOf(atom) != Atom::Input; };
  const Condition witness = !conditions.exists(conditions.either(!arrives, correct), isNotInput);
  if (conditions.isExhausted())
    return {};
  if (!witness.isPossible())
    return {Certainty::Unknown, obstacleTo(conditions, candidates, fault, correct)};
  return {correct.isPossible() ? Certainty::OnSomeInput : Certainty::Certain,
          conditions.atomAt(input)};
}

} // namespace cuconst
