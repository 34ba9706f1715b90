#include "analysis/events/Data.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

bool Data::isBlankAt(Bytes bytes) const {
  return pieces &&
         llvm::none_of(*pieces, [&](const Piece &piece) { return piece.bytes.overlaps(bytes); });
}

/// How the pieces of `a` in that range differ from what `b` has there.
static Difference differenceFrom(const Data &a, const Data &b, Bytes range) {
  Difference most = Difference::None;
  for (const Data::Piece &piece : *a.pieces) {
    if (!piece.bytes.overlaps(range))
      continue;
    const auto other = llvm::partition_point(*b.pieces, [&](const Data::Piece &each) {
      return each.bytes.end <= std::max(piece.bytes.begin, range.begin);
    });
    const bool isZero = other == b.pieces->end() || !other->bytes.overlaps(piece.bytes & range);
    if (!isZero && other->bytes == piece.bytes && other->fingerprint == piece.fingerprint)
      continue;
    const bool isExact = piece.isExact && (isZero || other->isExact);
    most = std::max(most, isExact ? Difference::Sure : Difference::Likely);
  }
  return most;
}

Difference differenceOf(const Data &a, const Data &b, llvm::ArrayRef<Bytes> ranges) {
  if (ranges.empty())
    return Difference::None;
  if (!a.pieces || !b.pieces) {
    if (a.fingerprint != b.fingerprint && !a.isUnrecorded && !b.isUnrecorded)
      return Difference::Likely;
    return a.isVolatile || b.isVolatile ? Difference::Unknown : Difference::None;
  }
  Difference most = Difference::None;
  for (const Bytes range : ranges)
    most = std::max({most, differenceFrom(a, b, range), differenceFrom(b, a, range)});
  return most;
}

} // namespace cuconst
