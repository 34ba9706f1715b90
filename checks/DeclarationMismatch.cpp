#include "analysis/findings/Check.h"

namespace cuconst {

static bool differ(const Type &a, const Type &b) {
  if (a.layout.empty() || b.layout.empty())
    return false;
  const bool isReordered =
      a.members != b.members && std::ranges::is_permutation(a.members, b.members);
  return a.layout != b.layout || a.elementSize != b.elementSize || isReordered ||
         (a.size >= 0 && b.size >= 0 && a.size != b.size);
}

static std::string describe(const Type &type) {
  const bool hidesLeaf =
      type.leaf.kind != Scalar::None && !llvm::StringRef(type.name).contains(type.leafName);
  return type.size < 0 ? text("'{0}'", type.name)
                       : text("'{0}' ({1} bytes{2})", type.name, type.size,
                              hidesLeaf ? " of " + type.leafName : "");
}

/// Its types may be other than the build's.
static bool lacksHeaders(const Unit &unit) {
  return !unit.blindSpots.missingOwnHeaders.empty() ||
         !unit.blindSpots.missingLibraryHeaders.empty();
}

static void run(const Results &results, Findings &out) {
  for (const Symbol *symbol : results.program.symbols)
    for (const Declaration &declared : symbol->declarations) {
      if (!symbol->isConstant() || lacksHeaders(*declared.unit) || lacksHeaders(*symbol->unit))
        continue;
      if (declared->isNamedOnDevice && differ(declared.deviceType(), declared.type()) &&
          results.host.useOf(*symbol).mayBeSet)
        out.about(
            *symbol, declared.location(),
            text("'{0}' is {1} for the host and another {2} for the device, so kernels read the "
                 "upload as garbage; do not let its type depend on __CUDA_ARCH__",
                 symbol->name(), describe(declared.type()), describe(declared.deviceType())));
      else if (declared->isUsed && declared.unit->build.rdc == Rdc::On &&
               differ(declared.type(), symbol->type()))
        out.about(
               *symbol, declared.location(),
               text("'{0}' is {1} in {2} and another {3} in {4}, so the link fails or kernels read "
                    "garbage; declare it once, in a header",
                    symbol->name(), describe(declared.type()), shortName(declared.unit->build.file),
                    describe(symbol->type()), shortName(symbol->unit->build.file)))
            .note(symbol->location(), "defined here");
    }
}

extern const Check DeclarationMismatch{
    "declaration-mismatch",
    Question::Set,
    "units, or the host and device passes, that disagree on a symbol's type or layout",
    R"(
The linker matches symbols by name and compares at most their sizes. nvcc also compiles each file
twice, for the host and for the device, and does not compare the two. If the declarations differ, the
upload writes one layout and the kernel reads another.
)",
    R"(
- `extern __constant__ float table[];` without a length.
- One name with several types in units without relocatable device code: those are separate variables.
)",
    run};

} // namespace cuconst
