#include "tool/workspace/KeptHeaders.h"

#include "llvm/Support/MemoryBuffer.h"

namespace cuconst {

static std::string keyOf(const SharedHeaders &headers) {
  return "headers" + pack("", headers.arguments, headers.source(), headers.hollowsBackends,
                          headers.base ? headers.base->index.digest : 0);
}

/// The index knows files by their inodes, so equal contents are not enough.
static bool isUntouched(const Dependency &dependency) {
  return dependency.kind != Dependency::Contents ||
         (dependency.stamp && dependency.stamp == stampOf(dependency.path));
}

std::optional<HeaderIndex> KeptHeaders::load(const SharedHeaders &headers) {
  const std::optional<std::string> entry =
      headers.base && !headers.base->isBuilt ? std::nullopt : run.cache.load(keyOf(headers));
  if (!entry || headers.descriptor < 0)
    return std::nullopt;
  Unpacker unpacker(*entry, "");
  auto index = unpacker.next<HeaderIndex>();
  if (!llvm::all_of(index.dependencies, isUntouched) || !check.hold(index.dependencies))
    return std::nullopt;
  llvm::raw_fd_ostream(headers.descriptor, false, true)
      << llvm::StringRef(*entry).take_back(unpacker.next<uint64_t>());
  stored.insert(&headers);
  return index;
}

void KeptHeaders::store(const SharedHeaders &headers) {
  if (!stored.insert(&headers).second)
    return;
  if (headers.base)
    store(*headers.base);
  const auto file = llvm::MemoryBuffer::getFile(headers.memoryFile(), false, false);
  if (!file || (*file)->getBufferSize() > room)
    return;
  const llvm::StringRef bytes = (*file)->getBuffer();
  room -= bytes.size();
  run.cache.store(keyOf(headers), pack("", headers.index, uint64_t{bytes.size()}).append(bytes));
}

} // namespace cuconst
