// Writes one process's recording. docs/run.md describes its lines.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace cuconst::recorder {

/// The file is mapped into memory, so a crash or a kill loses nothing that was written.
class Log {
public:
  explicit Log(const std::string &folder);

  void write(const std::string &line);
  /// A number for the calling thread's stack, which is written the first time that it is seen.
  size_t site();

private:
  int descriptor = -1;
  char *window = nullptr;
  size_t windows = 0;
  size_t used = 0;
  std::map<std::vector<void *>, size_t> sites;
};

} // namespace cuconst::recorder
