#include "tool/cache/Packing.h"

#include "llvm/Support/Compression.h"
#include "llvm/Support/Error.h"

namespace zlib = llvm::compression::zlib;

namespace cuconst {

Packed::Packed(llvm::StringRef plain) : plainSize(plain.size()) {
  llvm::SmallVector<uint8_t, 0> compressed;
  zlib::compress(llvm::arrayRefFromStringRef(plain), compressed, zlib::BestSpeedCompression);
  bytes = llvm::toStringRef(compressed);
}

std::string Packed::expand() const {
  llvm::SmallVector<uint8_t, 0> plain;
  llvm::cantFail(zlib::decompress(llvm::arrayRefFromStringRef(bytes), plain, plainSize));
  return llvm::toStringRef(plain).str();
}

} // namespace cuconst
