#include "analysis/device/Lookahead.h"

namespace cuconst {

void Lookahead::expect(FunctionRef entry, llvm::ArrayRef<const Launch *> launches) {
  if (code.memo && code.memo->runsAtOnce() > 1)
    waiting[entry.site().location()].push_back({entry, launches});
}

void Lookahead::beforeRunOf(FunctionRef entry) {
  const auto own = waiting.find(entry.site().location());
  if (own == waiting.end())
    return;
  std::vector<PlannedRun> runs;
  const auto announceNext = [&](std::deque<Kernel> &instances) {
    llvm::append_range(runs, planRuns(code, instances.front().entry, instances.front().launches));
    instances.pop_front();
  };
  std::deque<Kernel> &instances = own->second;
  const auto due = llvm::find_if(
      instances, [&](const Kernel &each) { return each.entry.function == entry.function; });
  if (!std::exchange(hasBegun, true)) {
    llvm::for_each(llvm::make_second_range(waiting), announceNext);
  } else if (due != instances.end()) {
    // Those before it have done without a run.
    instances.erase(instances.begin(), due);
    for (unsigned count = 0; count < code.memo->runsAtOnce() && !instances.empty(); ++count)
      announceNext(instances);
  }
  code.memo->prepare(runs);
}

} // namespace cuconst
