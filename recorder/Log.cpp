#include "recorder/Log.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace cuconst::recorder {

static constexpr size_t WindowBytes = 1 << 20;
static constexpr int MaxFrames = 24;

Log::Log(const std::string &folder) {
  std::string path = folder + "/XXXXXX.recording";
  descriptor = mkostemps(path.data(), std::strlen(".recording"), O_CLOEXEC);
}

void Log::write(const std::string &line) {
  for (const char c : line + "\n") {
    if (!window || used == WindowBytes) {
      if (window)
        munmap(window, WindowBytes);
      window = nullptr;
      // Reserving the space makes a full disk end the recording, and not the program.
      const auto offset = static_cast<off_t>(windows * WindowBytes);
      void *mapped =
          posix_fallocate(descriptor, offset, WindowBytes)
              ? MAP_FAILED
              : mmap(nullptr, WindowBytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, offset);
      if (mapped == MAP_FAILED) {
        descriptor = -1;
        return;
      }
      window = static_cast<char *>(mapped);
      ++windows;
      used = 0;
    }
    window[used++] = c;
  }
}

size_t Log::site() {
  std::vector<void *> frames(MaxFrames);
  frames.resize(backtrace(frames.data(), MaxFrames));
  const auto [known, isNew] = sites.try_emplace(frames, sites.size() + 1);
  if (!isNew)
    return known->second;
  static const std::string program = [] {
    std::array<char, 4096> path{};
    return readlink("/proc/self/exe", path.data(), path.size() - 1) > 0 ? path.data()
                                                                        : std::string();
  }();
  for (void *frame : frames) {
    Dl_info info;
    link_map *binary = nullptr;
    if (!dladdr1(frame, &info, reinterpret_cast<void **>(&binary), RTLD_DL_LINKMAP))
      continue;
    std::array<char, 4096> real{};
    // A return address lies just behind its call.
    write("frame " + std::to_string(known->second) + " " +
          std::to_string(reinterpret_cast<uintptr_t>(frame) - binary->l_addr - 1) + " " +
          (*binary->l_name && realpath(binary->l_name, real.data()) ? real.data() : program));
  }
  return known->second;
}

} // namespace cuconst::recorder
