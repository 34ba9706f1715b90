#include "analysis/evidence/Check.h"

namespace cuconst {

static void run(const Evidence &evidence, Findings &out) {
  for (const Unit &unit : evidence.program.analysed())
    for (const DeviceFault &fault : unit.summary->device.faults) {
      const Symbol *symbol = evidence.program.symbolOf(unit, fault.symbol);
      if (!symbol || fault.kind == DeviceFault::Write)
        continue;
      const bool isCertain = fault.kind == DeviceFault::Misaligned;
      Finding &finding = out.add(fault.origin, symbol,
                                 text("this pointer reads {0}-byte words at an offset of {1} "
                                      "modulo {0} in '{2}', so the "
                                      "kernel stops with cudaErrorMisalignedAddress or reads the "
                                      "wrong bytes{3}; align the "
                                      "data, or copy it out with memcpy",
                                      fault.width, fault.remainder, symbol->name(),
                                      isCertain ? "" : " wherever the symbol starts on a word"))
                             .note(fault.where, "read here");
      if (!isCertain)
        finding.warning();
    }
}

extern const Check MisalignedRead{"misaligned-read",
                           "a read through a wider type at an offset that cannot be aligned",
                           R"(
The GPU reads a word only at an address that is a multiple of its size. A cast does not move the data,
so a word read at an odd offset stops the kernel, or gives the bytes of the word before.
)",
                           R"(
- The same cast at an aligned offset.
- `memcpy` into a local, which the compiler does byte by byte.
)",
                           run};

} // namespace cuconst
