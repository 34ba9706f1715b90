#include "tool/lsp/Task.h"

#include "tool/files/Files.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuconst {

[[noreturn]] static void runChild(llvm::function_ref<std::string()> work, int pipe) {
  // The child's workers do the same, so one signal ends them all.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The editor's streams are the server's alone.
  const int nowhere = open("/dev/null", O_RDWR);
  dup2(nowhere, STDIN_FILENO);
  dup2(nowhere, STDOUT_FILENO);
  llvm::raw_fd_ostream(pipe, false) << work();
  _exit(0);
}

void Task::start(llvm::function_ref<std::string()> work, Done done) {
  cancel();
  // An editor that ignores this signal would keep the child's status from us.
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  std::array<int, 2> ends{-1, -1};
  process = ::pipe(ends.data()) ? -1 : fork();
  if (!process)
    runChild(work, ends[1]);
  if (process < 0) {
    llvm::Error error = failure("cannot start the analysis: {0}", std::strerror(errno));
    llvm::for_each(ends, close);
    return done(std::move(error));
  }
  close(ends[1]);
  pipe = ends[0];
  output.clear();
  onDone = std::move(done);
}

int Task::reap() {
  close(std::exchange(pipe, -1));
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, process, &status, 0);
  return status;
}

void Task::cancel() {
  if (!isRunning())
    return;
  kill(process, SIGKILL);
  reap();
}

void Task::receive() {
  std::array<char, 1 << 16> buffer;
  const ssize_t size = llvm::sys::RetryAfterSignal(-1, read, pipe, buffer.data(), buffer.size());
  if (size > 0) {
    output.append(buffer.data(), size);
    return;
  }
  const int status = reap();
  // It may start the next task.
  const Done done = std::move(onDone);
  if (WIFSIGNALED(status))
    done(failure("the analysis crashed ({0})", strsignal(WTERMSIG(status))));
  else if (WEXITSTATUS(status))
    done(failure("the analysis crashed (exit status {0})", WEXITSTATUS(status)));
  else
    done(std::move(output));
}

} // namespace cuconst
