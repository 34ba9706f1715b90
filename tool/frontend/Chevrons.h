// nvcc reads `k << <1, 1 >> >()` as a launch, and Clang does not.
#pragma once

#include <string>

namespace cuconst {

/// Closes up the brackets. The text keeps its length and its lines, so positions stay true.
void joinChevrons(std::string &source);

} // namespace cuconst
