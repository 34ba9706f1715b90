#include "tool/cache/Cache.h"

#include "tool/files/Files.h"

#include "clang/Basic/Version.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace cuconst {

/// The linker's digest of this program, or our own if that has been stripped.
static llvm::Expected<std::string> identifyProgram() {
  auto program = llvm::object::ObjectFile::createObjectFile("/proc/self/exe");
  if (!program)
    return program.takeError();
  const llvm::object::BuildIDRef id = llvm::object::getBuildID(program->getBinary());
  return id.empty() ? digestOf(program->getBinary()->getData()) : llvm::toHex(id);
}

Cache::Cache(std::string chosen, unsigned megabytes)
    : folder(std::move(chosen)), megabytes(megabytes) {
  if (!isOn())
    return;
  if (llvm::Expected<std::string> program = identifyProgram()) {
    build = *program + clang::getClangFullVersion();
  } else {
    problem = llvm::toString(program.takeError());
    folder.clear();
  }
}

// LLVM prunes only files with this prefix.
std::string Cache::pathOf(llvm::StringRef key) const {
  return folder + "/llvmcache-" + digestOf(build + key.str());
}

static std::string sealOf(llvm::StringRef key, llvm::StringRef bytes) {
  return digestOf(key.str() + digestOf(bytes));
}

std::optional<std::string> Cache::load(llvm::StringRef key) const {
  if (const auto kept = inMemory.find(key); kept != inMemory.end())
    return kept->second;
  if (!isOn())
    return std::nullopt;
  const std::string path = pathOf(key);
  const std::string entry = llvm::expectedToOptional(readBytes(path)).value_or("");
  const auto [seal, bytes] = llvm::StringRef(entry).split('\n');
  if (seal != sealOf(build + key.str(), bytes))
    return std::nullopt;
  // Pruning goes by the time of access, which most disks no longer keep by themselves.
  const std::array<timespec, 2> times{{{0, UTIME_NOW}, {0, UTIME_OMIT}}};
  utimensat(AT_FDCWD, path.c_str(), times.data(), 0);
  return bytes.str();
}

void Cache::store(llvm::StringRef key, llvm::StringRef bytes) {
  if (keepsInMemory)
    inMemory[key.str()] = bytes;
  if (!isOn())
    return;
  if (!std::exchange(hasGrown, true))
    std::ignore = llvm::sys::fs::create_directories(folder);
  if (llvm::Error error =
          writeFile(pathOf(key), sealOf(build + key.str(), bytes) + "\n" + bytes.str()))
    problem = llvm::toString(std::move(error));
}

void Cache::prune() const {
  if (!hasGrown)
    return;
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::chrono::seconds(0);
  policy.MaxSizePercentageOfAvailableSpace = 0;
  policy.MaxSizeBytes = uint64_t{megabytes} << 20;
  llvm::pruneCache(folder, policy);
}

} // namespace cuconst
