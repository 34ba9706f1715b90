// Path conditions, as binary decision diagrams over the tests that a run could not decide.
#pragma once

#include "analysis/ir/Node.h"
#include "analysis/ir/Reason.h"

#include "llvm/ADT/DenseMap.h"

#include <map>

namespace cuconst {

/// A set of paths. Equal sets have equal handles. The low bit negates, so the default is "always".
struct Condition {
  uint32_t handle = 0;

  bool operator==(const Condition &) const = default;
  Condition operator!() const { return {handle ^ 1}; }
  /// True if some path meets it.
  bool isPossible() const { return handle != 1; }
};
inline constexpr Condition Always{0};
inline constexpr Condition Never{1};

/// A test whose outcome the analysis does not know.
struct Atom {
  enum Kind : uint8_t {
    /// It tests real input, such as `argc`. It can go either way, whatever the other atoms do.
    Input,
    /// It can probably go either way, but it may be tied to other atoms.
    Unknown,
    /// It always goes the same way, and we could not work out which.
    Unevaluated,
  };

  Kind kind = Unknown;
  Site site;
  /// Set if code that we could not follow decides it.
  ReasonId reason;
  /// What is not known, as in "which way this test goes".
  const char *subject = "which way this test goes";
};

/// The integer `term + offset`, where `term` names an unknown number, or is 0 for none.
struct Symbolic {
  uint64_t term = 0;
  int64_t offset = 0;
  int64_t low = 0;
  int64_t high = 0;
};

class Conditions {
public:
  Condition both(Condition a, Condition b);
  Condition both(Condition a, Condition b, Condition c) { return both(both(a, b), c); }
  Condition either(Condition a, Condition b) { return !both(!a, !b); }
  /// Whether some path meets both. This makes no new diagram.
  bool meet(Condition a, Condition b);
  bool implies(Condition a, Condition b) { return !meet(a, !b); }

  Condition newAtom(const Atom &atom);
  /// The same atom for the same key.
  Condition atom(uint64_t key, const Atom &atom);
  /// Comparisons of one unknown number agree with each other: `n > 4` rules out `n == 2`. `atom`
  /// describes the atoms that have to be made.
  Condition compare(Operator op, Symbolic a, Symbolic b, const Atom &atom);
  /// Tightens the range by what the comparisons on `path` say.
  void narrow(Symbolic &number, Condition path);

  /// Atoms are numbered from 1, in the order in which they were made.
  const Atom &atomAt(uint32_t number) const { return atoms[number]; }
  /// The atoms on which it depends, newest first.
  std::vector<uint32_t> atomsOf(Condition condition) const;
  /// Holds where some outcome of the chosen atoms makes `condition` hold.
  Condition exists(Condition condition, llvm::function_ref<bool(uint32_t)> isChosen);

  /// A condition, mostly a smaller one, that agrees with `condition` on the paths of `within`.
  Condition simplify(Condition condition, Condition within);

  // Diagrams can grow exponentially, so a run keeps them small. What it gives up for that becomes
  // an unknown atom, which can lead to a gap but not to a finding.

  /// Whether it is small enough to be stored with a value.
  bool isSmall(Condition condition) const;
  /// Whether it has so many branches that each operation on it is costly.
  bool isLarge(Condition condition) const;
  /// The test itself, or an unknown atom in its place if adding it to `path` could be costly.
  Condition affordable(Condition test, Condition path, Site site);
  /// `after` lacks some paths of `before`, which have exited. Once that makes a long condition, the
  /// result is `before`, and the atoms that decided the exits no longer count as free input.
  Condition forgetExits(Condition before, Condition after);

  uint64_t stepsTaken() const { return steps; }
  bool hasUnevaluatedAtom() const { return hasUnevaluated; }
  /// The diagrams have grown too large. From then on, no result means anything.
  bool isExhausted() const { return exhausted; }

private:
  /// `high` is never negated, which keeps the form unique.
  struct Branch {
    uint32_t atom = 0;
    uint32_t depth = 0;
    Condition low;
    Condition high;
  };
  struct CachedResult {
    Condition a;
    Condition b;
    Condition result;
  };

  const Branch &branchOf(Condition condition) const { return branches[condition.handle >> 1]; }
  std::pair<Condition, Condition> split(Condition condition, uint32_t atom) const;
  CachedResult &cacheEntry(Condition a, Condition b);
  uint32_t topOf(Condition a, Condition b) const {
    return std::max(branchOf(a).atom, branchOf(b).atom);
  }
  Condition make(uint32_t atom, Condition low, Condition high);
  Condition atMost(Symbolic number, int64_t limit, const Atom &atom);

  std::vector<Atom> atoms{1};
  /// The newest atom is at the root, so that a path grows by one node for each test.
  std::vector<Branch> branches{1};
  llvm::DenseMap<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> unique;
  std::vector<CachedResult> cache;
  /// For each term, the conditions `term <= limit` by their limits.
  llvm::DenseMap<uint64_t, std::map<int64_t, Condition>> thresholds;
  /// The atoms that stand in for tests, by the tests' branches.
  llvm::DenseMap<uint32_t, Condition> standIns;
  uint64_t steps = 0;
  bool hasUnevaluated = false;
  bool exhausted = false;
};

} // namespace cuconst
