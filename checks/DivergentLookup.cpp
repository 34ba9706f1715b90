#include "analysis/cost/Divergence.h"
#include "analysis/findings/Check.h"

namespace cuconst {

static void run(const Results &results, Findings &out) {
  reportDivergence(results, Divergence::ByData, out);
}

extern const Check DivergentLookup{
    "divergent-lookup",
    Question::Cost,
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
