#include "analysis/cost/Divergence.h"
#include "analysis/findings/Check.h"

namespace cuconst {

static void run(const Results &results, Findings &out) {
  reportDivergence(results, Divergence::OfParameter, out);
}

extern const Check DivergentParameter{"divergent-parameter",
                                      Question::Cost,
                                      "a divergent read of a by-value kernel parameter",
                                      R"(
Kernel parameters lie in constant memory, with or without `__grid_constant__`. Indexing an array in
one costs the same as indexing a `__constant__` array. The check is off by default, because it makes
every file with a kernel relevant.
)",
                                      R"(
- A uniform index, and indexing a pointer parameter.
)",
                                      run,
                                      false,
                                      /*isOfKernelsAlone=*/true};

} // namespace cuconst
