#include "tool/cache/Packing.h"

#include "llvm/Support/Compression.h"
#include "llvm/Support/Error.h"

namespace compression = llvm::compression;

namespace cuconst {

static compression::Format format() {
  return compression::zstd::isAvailable() ? compression::Format::Zstd : compression::Format::Zlib;
}

Packed::Packed(llvm::StringRef plain) : plainSize(plain.size()) {
  compression::Params fastest(format());
  fastest.level = 1;
  llvm::SmallVector<uint8_t, 0> compressed;
  compression::compress(fastest, llvm::arrayRefFromStringRef(plain), compressed);
  bytes = llvm::toStringRef(compressed);
}

std::string Packed::expand() const {
  llvm::SmallVector<uint8_t, 0> plain;
  llvm::cantFail(
      compression::decompress(format(), llvm::arrayRefFromStringRef(bytes), plain, plainSize));
  return llvm::toStringRef(plain).str();
}

} // namespace cuconst
