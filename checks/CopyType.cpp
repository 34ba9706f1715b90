#include "analysis/findings/Check.h"

namespace cuconst {

/// Whether the source's elements were meant to become the symbol's, one for one.
static bool isWrong(const SymbolCall &call, const Type &given, const Type &symbol) {
  const Scalar from = given.leaf;
  const Scalar to = symbol.leaf;
  if (from == to || from.bits <= 8 || to.bits <= 8 || from == Address || to == Address)
    return false;
  if (from.kind == Scalar::Float || to.kind == Scalar::Float)
    return from.kind != Scalar::Unsigned && to.kind != Scalar::Unsigned;
  if (from.bits == to.bits)
    return false;
  // One integer keeps its low bytes, whichever is the wider.
  if (symbol.size == to.bytes() ||
      (call.count.value && *call.count.value <= std::min(from.bytes(), to.bytes())))
    return false;
  const int64_t elements = call.data.size > 0 ? call.data.size / from.bytes() : -1;
  const bool isSameLength = call.data.offset == 0 && elements == symbol.size / to.bytes();
  if (from.kind == Scalar::Signed && to.kind == Scalar::Signed)
    return isSameLength || (given.elementSize == from.bytes() && symbol.elementSize == to.bytes() &&
                            call.data.size != symbol.size);
  const bool countsSource = call.count.type && call.count.type->leaf == from;
  return isSameLength && (countsSource || from.kind != to.kind);
}

static void run(const Results &results, Findings &out) {
  for (const SymbolCall &call : results.host.symbolCalls) {
    const Type *given = call.data.pointee;
    if (!call.found() || !given || given->leaf.kind == Scalar::None)
      continue;
    const Type &symbol = call.found()->type();
    // Where a declaration agrees with the buffer, the declarations are at fault.
    const bool isAsDeclared =
        llvm::any_of(call.found()->declarations, [&](const Declaration &declared) {
          return declared.type().leaf == given->leaf;
        });
    const SymbolOnDevice &onDevice = results.device.of(*call.found());
    const bool isRawStorage = onDevice.isReadAsBits || onDevice.readAs.contains(given->leaf);
    if (symbol.leaf.kind == Scalar::None || isAsDeclared || isRawStorage ||
        !isWrong(call, *given, symbol))
      continue;
    const bool mayBeUnpacked = onDevice.escapes || llvm::any_of(onDevice.readAs, [](Scalar type) {
                                 return type.kind != Scalar::None;
                               });
    out.about(call, Role::Data,
              text("'{0}' holds '{1}' and the host buffer holds '{2}'; the bytes are copied "
                   "unconverted and read as garbage, so give both the same type",
                   call.found()->name(), symbol.leafName, given->leafName))
        .note(call.found()->location(), "declared here")
        .assuming({mayBeUnpacked ? call.found()->location() : Location(),
                   "assuming that no kernel unpacks these bytes"});
  }
}

extern const Check CopyType{"copy-type",
                            Question::Calls,
                            "source elements of another type",
                            R"(
The copy moves bytes and converts nothing. `double` data in a `float` symbol, or 32-bit elements in a
16-bit array, arrive as garbage, and every call succeeds.
)",
                            R"(
- Bytes into words, floats into `float4`, and another integer type of the same size.
- Unsigned words packed into wider or narrower unsigned words by a fixed count.
- A symbol that a kernel reads through a cast to the type that was uploaded, with `memcpy`, or with a
  function such as `__int_as_float`.
- Unsigned integers as the bits of floating-point values.
)",
                            run};

} // namespace cuconst
