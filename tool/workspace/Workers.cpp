#include "tool/workspace/Workers.h"

#include "tool/files/Files.h"

#include "llvm/Support/Alignment.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cuconst {

/// Generated code nests deeply. Linux leaves at least 128 MiB for the stack to grow into.
static constexpr rlim_t StackBytes = 100 << 20;

/// Growing the heap page by page would take a twentieth of a worker's short life.
static void reserveHeap() {
#if defined(__GLIBC__) && !LLVM_ADDRESS_SANITIZER_BUILD
  constexpr int Bytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, Bytes);
  mallopt(M_TOP_PAD, 8 * Bytes);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  char *const end = static_cast<char *>(sbrk(0));
  void *volatile const first = malloc(Bytes / 2);
  free(first);
  char *const start = reinterpret_cast<char *>(llvm::alignAddr(end, llvm::Align(4096)));
  madvise(start, static_cast<char *>(sbrk(0)) - start, MADV_HUGEPAGE);
#endif
}

[[noreturn]] static void runChild(const Workers::Job &job, int pipe, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent)
    _exit(1);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  if (rlimit stack{}; !getrlimit(RLIMIT_STACK, &stack)) {
    stack.rlim_cur = std::min(StackBytes, stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
  }
  reserveHeap();
  const int nowhere = open("/dev/null", O_RDWR);
  // Standard error stays, for the report of a failed assertion or a sanitizer.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
    dup2(nowhere, stream);
  llvm::raw_fd_ostream(pipe, false) << job.work();
  _exit(0);
}

void Workers::start(Job job) {
  if (job.prepare)
    job.prepare();
  std::array<int, 2> ends{-1, -1};
  const pid_t parent = getpid();
  const pid_t process = pipe(ends.data()) ? -1 : fork();
  if (!process)
    runChild(job, ends[1], parent);
  const int problem = errno;
  close(ends[1]);
  if (process < 0) {
    close(ends[0]);
    return job.done(failure("cannot start a worker: {0}", std::strerror(problem)));
  }
  running.push_back({std::move(job), process, ends[0], std::chrono::steady_clock::now() + timeout});
}

void Workers::finish(Child child, bool isLate) const {
  if (isLate)
    kill(child.process, SIGKILL);
  close(child.pipe);
  int status = 0;
  while (waitpid(child.process, &status, 0) < 0 && errno == EINTR) {
  }
  if (isLate)
    child.job.done(failure("timed out after {0} s; raise --timeout", timeout.count()));
  else if (WIFSIGNALED(status))
    child.job.done(failure("the analysis crashed ({0})", strsignal(WTERMSIG(status))));
  else if (WEXITSTATUS(status))
    child.job.done(failure("the analysis crashed (exit status {0})", WEXITSTATUS(status)));
  else
    child.job.done(std::move(child.output));
}

void Workers::run(llvm::function_ref<void()> onTick) {
  // A caller that ignores this signal would keep the children's status from us.
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  while (!waiting.empty() || !running.empty()) {
    while (!waiting.empty() && running.size() < count)
      start(std::move(waiting.extract(waiting.begin()).mapped()));
    std::vector<pollfd> pipes;
    for (const Child &child : running)
      pipes.push_back({child.pipe, POLLIN, 0});
    if (!pipes.empty() && !poll(pipes.data(), pipes.size(), 200))
      onTick();
    for (size_t i = pipes.size(); i-- > 0;) {
      std::array<char, 1 << 16> buffer;
      const ssize_t size = pipes[i].revents ? read(pipes[i].fd, buffer.data(), buffer.size()) : -1;
      if (size > 0) {
        running[i].output.append(buffer.data(), size);
      } else if (!size || std::chrono::steady_clock::now() > running[i].deadline) {
        Child child = std::move(running[i]);
        running.erase(running.begin() + static_cast<ptrdiff_t>(i));
        finish(std::move(child), size != 0);
      }
    }
  }
}

} // namespace cuconst
