// The example programs that are built in, and what a GPU did with them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

#include <map>

namespace cuconst {

struct Lesson {
  /// "check/name"
  llvm::StringRef path;
  llvm::StringRef title;
  /// What it needs beyond nvcc and one GPU, such as "2 GPUs".
  llvm::StringRef needs;
  /// bad.cu, good.cu and what they need. They compile as they stand.
  std::map<llvm::StringRef, std::string> files;

  llvm::StringRef check() const { return path.split('/').first; }
  llvm::StringRef name() const { return path.split('/').second; }
  /// The recorded run of "bad" or "good"; empty if there is none.
  const llvm::json::Object &run(llvm::StringRef side) const;
};

llvm::ArrayRef<Lesson> allLessons();
/// The GPU and toolkit of the recorded runs.
const llvm::json::Object &recordedMachine();

} // namespace cuconst
