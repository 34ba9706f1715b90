#include "analysis/evidence/Check.h"
#include "analysis/evidence/Divergence.h"

namespace cuconst {

static void run(const Evidence &evidence, Findings &out) {
  reportDivergence(evidence, Divergence::ByData, out);
}

extern const Check DivergentLookup{
    "divergent-lookup",
    "a read whose address differs among the lanes of a warp, by per-thread data",
    R"(
A table lookup by per-thread data costs one request for each distinct address in the warp, so its
cost depends on the input. Varied data makes it up to 32 times slower than a uniform read. Global and
shared memory serve different addresses at once.
)",
    R"(
- An index that is loaded from one address by all lanes.
- A table, or a range of indices, so small that the reads cost too little to matter.
)",
    run,
    /*isOnByDefault=*/true,
    /*isOfKernelsAlone=*/true};

} // namespace cuconst
