// To nvcc, declarations that differ only in __host__ and __device__ are one function. To Clang
// they are overloads, or an error.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace cuconst {

/// Makes Clang take every function in the user's files as both a host and a device function.
void mergeSides(clang::CompilerInstance &instance);

} // namespace cuconst
