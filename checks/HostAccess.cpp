#include "analysis/findings/Check.h"

namespace cuconst {

static void run(const Results &results, Findings &out) {
  for (const HostAccess &access : results.host.accesses) {
    const Symbol &symbol = *access.pointer.symbol;
    if (!access.api && symbol.isConstant() && results.missesDevice(access) &&
        out.seesAllUsesOf(symbol))
      out.about(access, {}, access.pointer, &symbol,
                text(access.isWrite
                         ? "this writes to the host's shadow of '{0}', which no kernel sees; "
                           "use cudaMemcpyToSymbol"
                         : "on the host this reads the shadow of '{0}', which holds zeros; keep "
                           "a host copy of the data, or use cudaMemcpyFromSymbol",
                     symbol.name()))
          .assuming(results.assumptionOn(symbol));
  }
}

extern const Check HostAccessCheck{"host-access",
                                   Question::Calls,
                                   "a host read or write that never meets the device's copy",
                                   R"(
Host code reads and writes the symbol's shadow, and nothing keeps the shadow and the device's copy in
step. A host read gives 0, even after an upload or with an initialiser. A host write never reaches a
kernel. It happens most easily in a `__host__ __device__` function.
)",
                                   R"(
- A host read of a `const` symbol with an initialiser, and `sizeof`.
- A shadow that the host fills and then uploads, or keeps as a mirror.
- A function that reads the symbol only under `#ifdef __CUDA_ARCH__`.
)",
                                   run};

} // namespace cuconst
