#include "tool/cache/Cache.h"

#include "tool/files/Files.h"
#include "tool/files/Writing.h"

#include "clang/Basic/Version.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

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

/// It only has to notice damage, and an entry may hold a hundred megabytes.
static std::string sealOf(llvm::StringRef key, llvm::StringRef bytes) {
  return digestOf(key.str() + llvm::utohexstr(llvm::xxh3_64bits(bytes)));
}

std::optional<std::string> Cache::load(llvm::StringRef key) const {
  std::optional<std::string> entry;
  visit(key, [&](llvm::StringRef bytes) { entry = bytes.str(); });
  return entry;
}

void Cache::visit(llvm::StringRef key, llvm::function_ref<void(llvm::StringRef)> use) const {
  if (const auto kept = inMemory.find(key); kept != inMemory.end())
    return use(kept->second);
  if (!isOn())
    return;
  const std::string path = pathOf(key);
  // Opening a pipe would wait for ever.
  if (!llvm::sys::fs::is_regular_file(path))
    return;
  const auto entry = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                                 /*RequiresNullTerminator=*/false);
  const auto [seal, bytes] = (entry ? (*entry)->getBuffer() : "").split('\n');
  if (seal != sealOf(build + key.str(), bytes))
    return;
  // Pruning goes by the time of access, which most disks no longer keep by themselves.
  const std::array<timespec, 2> times{{{0, UTIME_NOW}, {0, UTIME_OMIT}}};
  utimensat(AT_FDCWD, path.c_str(), times.data(), 0);
  use(bytes);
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
