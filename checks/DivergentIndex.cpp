#include "analysis/cost/Divergence.h"
#include "analysis/findings/Check.h"

namespace cuconst {

static void run(const Results &results, Findings &out) {
  reportDivergence(results, Divergence::ByPosition, out);
  llvm::DenseSet<const Symbol *> open;
  for (const UnknownRead &each : results.device.reasons)
    open.insert(each.symbol);
  open.insert_range(llvm::make_first_range(results.unparsedUses));
  for (const DeviceRun &run : results.device.runs)
    for (const DeviceRead &read : run.reads)
      if (read.symbol && !read.hasKnownWays() && read.ways.max >= results.options.minWays &&
          !read.isCopiedToShared && (run.launch || !results.program.surroundings.hasMain) &&
          open.insert(read.symbol).second)
        out.unproven(*read.symbol, read.where,
                     {"whether the lanes of a warp read different addresses here is not known",
                      run.launch ? "if they do, declare the symbol __device__"
                                 : "lint the code that calls this too"});
}

extern const Check DivergentIndex{
    "divergent-index",
    Question::Cost,
    "a read whose address differs among the lanes of a warp, by their position",
    R"(
Constant memory serves one address to a warp at a time. A read costs one request for each distinct
address among the warp's active lanes (its "ways"), so `table[threadIdx.x]` takes 32 times as long as
a uniform read. The block's shape decides which threads share a warp.
)",
    R"(
- An index from `blockIdx`, a kernel parameter or a loop that all lanes run together.
- `threadIdx.x / 32`, and `threadIdx.y` when the block's width is a multiple of 32.
- A read that one lane alone makes, and the copy of a table into `__shared__` memory.
- A read that costs too little to matter: a few ways once, or only at the edge of the grid.
- Indexing a pointer that is stored in constant memory: that is a global load.
)",
    run,
    /*isOnByDefault=*/true,
    /*isOfKernelsAlone=*/true};

} // namespace cuconst
