#include "tool/workspace/KeptHeaders.h"

#include "llvm/Support/MemoryBuffer.h"

namespace cuconst {

static std::string keyOf(const SharedHeaders &headers) {
  return "headers" + pack("", headers.arguments, headers.source(), headers.stubsBackends,
                          headers.base ? headers.base->index.digest : 0);
}

std::optional<HeaderIndex> KeptHeaders::load(const SharedHeaders &headers) {
  // The index knows files by their inodes, so equal contents are not enough.
  const auto isUntouched = [&](const Dependency &dependency) {
    return dependency.kind != Dependency::Contents || check.isUntouched(dependency);
  };
  std::optional<HeaderIndex> loaded;
  if (headers.descriptor < 0 || (headers.base && !headers.base->isBuilt))
    return loaded;
  run.cache.visit(keyOf(headers), [&](llvm::StringRef entry) {
    Unpacker unpacker(entry, "");
    auto index = unpacker.next<HeaderIndex>();
    if (!llvm::all_of(index.dependencies, isUntouched) || !check.hold(index.dependencies))
      return;
    llvm::raw_fd_ostream(headers.descriptor, false, true)
        << entry.take_back(unpacker.next<uint64_t>());
    stored.insert(&headers);
    loaded = std::move(index);
  });
  return loaded;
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
