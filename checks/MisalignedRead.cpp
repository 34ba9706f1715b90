#include "analysis/findings/Check.h"

namespace cuconst {

static void run(const Results &results, Findings &out) {
  for (const Misalignment &read : results.device.misalignments) {
    Finding &finding =
        out.add(read.cast.location(), read.symbol,
                text("this pointer reads {0}-byte words at an offset of {1} modulo {0} in '{2}', "
                     "so the kernel stops with cudaErrorMisalignedAddress or reads the wrong "
                     "bytes{3}; align the data, or copy it out with memcpy",
                     read.width, read.remainder, read.symbol->name(),
                     read.isCertain ? "" : " wherever the symbol starts on a word"))
            .note(read.where.location(), "read here");
    if (!read.isCertain)
      finding.warning();
  }
}

extern const Check MisalignedRead{"misaligned-read",
                                  Question::Bounds,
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
