// RUN: %verify %s
// Row's assignment is first needed after the parse, and copies its array with a built-in that no
// header has used.
#include <utility>
__constant__ char table[64];
__global__ void use(char *out) { *out = table[0]; }
struct Tally { Tally &operator=(const Tally &) { return *this; } };
struct Row { Tally tally; int cells[2]; };
void upload(const char *source) {
  Row a{{}, {4, 4}}, b{{}, {68, 68}};
  std::swap(a, b);
  cudaMemcpyToSymbol(table, source, a.cells[1]); // finds copy-size
}
