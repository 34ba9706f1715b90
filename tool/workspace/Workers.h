// Runs jobs in child processes, so that a crash or a hang inside Clang fails one job alone.
#pragma once

#include "llvm/Support/Error.h"

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace cuconst {

class Workers {
public:
  struct Job {
    /// Runs in the child, which sees the parent's memory as it was when the job began.
    std::function<std::string()> work;
    /// Runs in the parent, and may add jobs.
    std::function<void(llvm::Expected<std::string>)> done;
    /// Runs in the parent just before the child starts, if it is set.
    std::function<void()> prepare;
  };

  Workers(unsigned count, unsigned timeoutSeconds) : count(count), timeout(timeoutSeconds) {}

  /// Heavier jobs start first.
  void add(size_t weight, Job job) { waiting.emplace(weight, std::move(job)); }
  /// Calls `onTick` a few times a second while it waits.
  void run(llvm::function_ref<void()> onTick = [] {});

private:
  struct Child {
    Job job;
    int process = 0;
    int pipe = -1;
    std::chrono::steady_clock::time_point deadline;
    std::string output;
  };
  void start(Job job);
  void finish(Child child, bool isLate) const;

  unsigned count;
  std::chrono::seconds timeout;
  std::multimap<size_t, Job, std::greater<>> waiting;
  std::vector<Child> running;
};

} // namespace cuconst
