// RUN: %verify %s --report-unused-suppressions
//--- app/a.cu
// flags: -isystem library
#include <library.h>
__constant__ int c;
__constant__ int accepted; // NOLINT(cuconst-symbol-argument)
#define INNER(v) cudaMemcpyToSymbol(&c, v, 4) // NOLINT
#define OUTER(v) INNER(v)

void uploads(int *v) {
  cudaMemcpyToSymbol(&c, v, 4); // NOLINT
  cudaMemcpyToSymbol(&c, v, 4); // NOLINT(bugprone-x, symbol-argument)
  cudaMemcpyToSymbol(&c, v, 4); /* NOLINT(cuconst-*): the reason */
  cudaMemcpyToSymbol(&c, v, 4); // NOLINT (a list counts only without the space)
  // NOLINTNEXTLINE(cuconst-symbol-argument)
  cudaMemcpyToSymbol(&c, v, 4);
  cudaMemcpyToSymbol(&c, v, 4); // finds symbol-argument
  // NOLINTBEGIN(symbol-*)
  cudaMemcpyToSymbol(&c, v, 4);
  cudaMemcpyToSymbol("c", v, 4); // finds string-symbol
  // NOLINTEND(symbol-*)
  cudaMemcpyToSymbol(&accepted, v, 4);
  OUTER(v);
  cudaMemcpyToSymbol(&c, v, 4); // NOLINT(bugprone-x) // finds symbol-argument
  cudaMemcpyToSymbol(c, v, 4); // NOLINT(copy-size) // finds unused-suppression
  cudaMemcpyToSymbol(c, v, 4); // NOLINT(cuconst-copy-sise) // finds unused-suppression
  cudaMemcpyToSymbol(c, v, 4); // NOLINT
  // NOLINTBEGIN
  cudaMemcpyToSymbol(&c, v, 4); // finds symbol-argument
}
//--- app/library/library.h
inline void theirs(int *v) { cudaMemcpyToSymbol("theirs", v, 4); }
