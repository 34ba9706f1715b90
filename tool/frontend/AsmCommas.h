// nvcc reads `asm("…" : "=r"(a) "=r"(b))` as if a comma stood between the operands, and Clang does
// not.
#pragma once

#include <string>

namespace cuconst {

/// Writes the commas over white space, so positions stay true.
void addAsmCommas(std::string &source);

} // namespace cuconst
