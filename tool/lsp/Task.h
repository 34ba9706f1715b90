// Work in a child process. To cancel it is to kill it, a crash costs only its answer, and its
// memory goes back to the system whole.
#pragma once

#include "llvm/Support/Error.h"

#include <functional>

namespace cuconst {

class Task {
public:
  using Done = std::function<void(llvm::Expected<std::string>)>;

  Task() = default;
  Task(const Task &) = delete;
  Task &operator=(const Task &) = delete;
  ~Task() { cancel(); }

  /// Cancels any earlier work. `work` runs in the child, and `done` in this process.
  void start(llvm::function_ref<std::string()> work, Done done);
  /// `done` is then not called.
  void cancel();
  bool isRunning() const { return pipe >= 0; }
  /// To wait on; -1 while nothing runs.
  int descriptor() const { return pipe; }
  /// Call this when the descriptor is ready.
  void receive();

private:
  /// Returns the child's status.
  int reap();

  int process = 0;
  int pipe = -1;
  std::string output;
  Done onDone;
};

} // namespace cuconst
