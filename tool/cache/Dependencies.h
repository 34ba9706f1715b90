// What a parse learned from the disk, and whether that still holds.
#pragma once

#include "tool/files/Drafts.h"

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace cuconst {

struct Dependency {
  enum Kind : uint8_t { Presence, Contents, Listing, Target };
  Kind kind = Presence;
  std::string path;
  /// What the disk answered: the kind of file, a digest, or a real path.
  std::string answer;
  /// Size, times and inode. While these stay, the contents need not be read again.
  uint64_t stamp = 0;

  auto fields() { return std::tie(kind, path, answer, stamp); }
};

/// Passes what a worker process has read to `noteInput`.
void noteInputs(llvm::ArrayRef<Dependency> dependencies);

/// Asks the disk now.
std::string answerTo(Dependency::Kind kind, const std::string &path);
/// 0 if the file is so new that it could change again within one tick of the clock.
uint64_t stampOf(const std::string &path);

/// Asks each question once in a run.
class DependencyCheck {
public:
  explicit DependencyCheck(const Drafts &drafts) : drafts(drafts) {}
  bool hold(const std::vector<Dependency> &dependencies);
  /// Whether the file that was read is still that very file, and not only an equal one.
  bool isUntouched(const Dependency &dependency);

private:
  std::string currentAnswer(const Dependency &dependency);

  const Drafts &drafts;
  std::array<llvm::StringMap<std::string>, 4> answers;
  llvm::StringMap<uint64_t> stamps;
};

} // namespace cuconst
