#include "analysis/findings/Check.h"

namespace cuconst {

static void run(const Results &results, Findings &out) {
  for (const DeviceWriteFact &write : results.device.writes)
    out.add(write.where.location(), write.symbol,
            text("this writes to '{0}', which is read-only for kernels, so the write is lost or "
                 "the kernel faults; declare it __device__",
                 write.symbol->name()))
        .note(write.origin.location(), "its address is taken here");
}

extern const Check DeviceWrite{"device-write",
                               Question::Bounds,
                               "a device write through a pointer or reference",
                               R"(
nvcc rejects `c = 1` in a kernel, but not the same write through a pointer or a reference. Constant
memory is read-only for kernels: the write is not seen by reads, or it stops the kernel.
)",
                               R"(
- A write through a pointer that is stored in constant memory and points elsewhere.
- A write to a local copy.
)",
                               run};

} // namespace cuconst
