#include "tool/run/Execution.h"

#include "analysis/ir/Text.h"
#include "tool/files/Files.h"
#include "tool/files/Writing.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <cstring>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

asm(".pushsection .rodata\n"
    "cuconstRecorderBegin: .incbin \"" CUCONST_RECORDER "\"\n"
    "cuconstRecorderEnd:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char cuconstRecorderBegin[],
    cuconstRecorderEnd[];

namespace cuconst {

namespace fs = llvm::sys::fs;

/// Without one in the toolkit, the loader looks for the plain name.
static std::string cuptiOf(const std::string &headers) {
  for (const char *place : {"lib64", "lib", "extras/CUPTI/lib64", "../../extras/CUPTI/lib64"})
    for (const char *name : {"libcupti.so", "libcupti.so.13", "libcupti.so.12"})
      if (std::string path = llvm::join_items("/", folderOf(headers), place, name);
          fs::exists(path))
        return path;
  return "libcupti.so";
}

static std::vector<char *> pointersTo(llvm::ArrayRef<std::string> words) {
  std::vector<char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Execution::~Execution() {
  if (!folder.empty())
    std::ignore = fs::remove_directories(folder);
}

llvm::Error Execution::run(llvm::ArrayRef<std::string> command, const std::string &toolkit) {
  llvm::SmallString<128> made;
  if (const std::error_code error = fs::createUniqueDirectory("cuconst-run", made))
    return failure("cannot make a folder for the recording: {0}", error.message());
  folder = made.str();
  if (llvm::Error error =
          writeFile(folder + "/recorder.so",
                    {cuconstRecorderBegin, reinterpret_cast<uintptr_t>(cuconstRecorderEnd) -
                                               reinterpret_cast<uintptr_t>(cuconstRecorderBegin)}))
    return error;
  std::vector<std::string> variables{"CUDA_INJECTION64_PATH=" + folder + "/recorder.so",
                                     "CUCONST_RECORDINGS=" + folder,
                                     "CUCONST_CUPTI=" + cuptiOf(toolkit)};
  const std::vector<std::string> ours = variables;
  for (char **variable = environ; *variable; ++variable)
    if (llvm::none_of(ours, [&](llvm::StringRef each) {
          return each.split('=').first == llvm::StringRef(*variable).split('=').first;
        }))
      variables.emplace_back(*variable);

  // Standard output is for the report.
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
  pid_t process = 0;
  const int refusal = posix_spawnp(&process, command.front().c_str(), &actions, nullptr,
                                   pointersTo(command).data(), pointersTo(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (refusal)
    return failure("cannot run {0}: {1}", command.front(), std::strerror(refusal));
  // Ctrl-C ends the program, and what it has done so far is still checked.
  const auto previous = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  std::ignore = std::signal(SIGINT, previous);

  readRecordings();
  const std::string &name = command.front();
  if (!problem.empty())
    return llvm::Error::success();
  if (recordings.empty() && !fs::exists("/dev/nvidiactl") && !fs::exists("/dev/dxg"))
    problem = text("{0} made no CUDA call, as this machine has no NVIDIA GPU or driver", name);
  else if (WIFSIGNALED(status))
    problem = text("{0} was ended by a signal ({1}), and is checked up to there", name,
                   strsignal(WTERMSIG(status)));
  else if (WEXITSTATUS(status))
    problem = text("{0} failed with exit status {1}", name, WEXITSTATUS(status));
  else if (recordings.empty())
    problem = text("{0} made no CUDA call", name);
  return llvm::Error::success();
}

void Execution::readRecordings() {
  llvm::symbolize::LLVMSymbolizer symbolizer({.PrintFunctions = llvm::DINameKind::None});
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end && !error;
       entry.increment(error)) {
    if (!entry->path().ends_with(".recording"))
      continue;
    Recording recording{entry->path()};
    bool hasCalls = false;
    forEachLine(recording.path, [&](Fields line) {
      const llvm::StringRef kind = line.word();
      if (kind == "error")
        problem = line.rest;
      if (kind != "frame" && kind != "line") {
        hasCalls |= kind != "error";
        return;
      }
      std::vector<Line> &stack = recording.stacks[line.number()];
      const auto position = static_cast<uint64_t>(line.number());
      if (kind == "line")
        return stack.push_back({{realPath(line.rest)}, static_cast<unsigned>(position)});
      recording.binaries.insert(llvm::sys::path::filename(line.rest).str());
      const llvm::DIInliningInfo frames =
          llvm::expectedToOptional(
              symbolizer.symbolizeInlinedCode(
                  line.rest.str(), {position, llvm::object::SectionedAddress::UndefSection}))
              .value_or(llvm::DIInliningInfo());
      for (const uint32_t frame : llvm::seq(frames.getNumberOfFrames()))
        if (const llvm::DILineInfo &info = frames.getFrame(frame); info.Line)
          stack.push_back({{realPath(info.FileName)}, info.Line});
    });
    for (const std::vector<Line> &stack : llvm::make_second_range(recording.stacks))
      for (const Line &line : stack)
        recording.files.insert(line.file);
    if (hasCalls)
      recordings.push_back(std::move(recording));
  }
}

} // namespace cuconst
