#include "tool/frontend/HeaderPool.h"

#include <unistd.h>

namespace cuconst {

/// Each takes some tens of megabytes.
static constexpr size_t MaxHeld = 12;

HeaderPool::~HeaderPool() {
  for (const SharedHeaders *headers : held)
    close(headers->descriptor);
}

void HeaderPool::addFix(const SharedHeaders &headers) {
  if (held.size() >= MaxHeld || (headers.base && !holds(headers.base)))
    return;
  const auto afterBase = headers.base ? std::next(llvm::find(held, headers.base)) : held.begin();
  held.insert(headers.isHeavy ? afterBase : held.end(), &headers);
}

const SharedHeaders *HeaderPool::bestFor(const PendingUnit &unit) const {
  const IncludeClosure &includeClosure = unit.input->includeClosure;
  const SharedHeaders *best = nullptr;
  for (const SharedHeaders *each : held) {
    const bool isUsed =
        each->names.empty() || llvm::any_of(includeClosure.outside, [&](const auto &use) {
          return llvm::is_contained(each->names, use.first->name);
        });
    const bool lacksBackends = each->index.hasStubbedBackends && !includeClosure.sparesBackends();
    if (each->base == best && each->arguments == unit.arguments.shared && isUsed && !lacksBackends)
      best = each;
  }
  return best;
}

} // namespace cuconst
