// The precompiled headers of one analysis. Units are parsed in rounds, as the programs come to need
// them, and a later round starts from what the earlier ones have built.
#pragma once

#include "tool/frontend/HeaderPlan.h"

#include <list>

namespace cuconst {

class HeaderPool {
public:
  HeaderPool() = default;
  HeaderPool(const HeaderPool &) = delete;
  ~HeaderPool();

  /// Owns a round's plan, which its headers and units point into.
  std::deque<SharedHeaders> &adopt(std::deque<SharedHeaders> plan) {
    return plans.emplace_back(std::move(plan));
  }
  /// Keeps the built headers in memory, if there is room and their base is kept too.
  void addFix(const SharedHeaders &headers);
  bool holds(const SharedHeaders *headers) const { return llvm::is_contained(held, headers); }
  /// The end of a chain of kept headers that the unit gains by; null for none.
  const SharedHeaders *bestFor(const PendingUnit &unit) const;

private:
  std::list<std::deque<SharedHeaders>> plans;
  /// Each comes after its base. Of those with one base the heavy ones come first, since a unit
  /// takes the first that it gains by.
  std::vector<const SharedHeaders *> held;
};

} // namespace cuconst
