// RUN: %verify %s
#include <cassert>
#include <cstdlib>
__constant__ float grid[16];
__constant__ double wide;
void tooWide(const float *cells, int side) {
  if (side < 1 || side > 5) abort();
  cudaMemcpyToSymbol(grid, cells, side * side * sizeof(float)); // finds copy-size
}
void cappedOnly(const float *cells, int side) {
  if (side > 5) abort();
  cudaMemcpyToSymbol(grid, cells, side * side * sizeof(float)); // finds copy-size
}
void cappedCount(const float *cells, int count) {
  if (count > 20) abort();
  cudaMemcpyToSymbol(grid, cells, count * sizeof(float)); // finds copy-size
}
void offByOne(const float *cells, unsigned count) {
  if (count <= 17) cudaMemcpyToSymbol(grid, cells, count * sizeof(float)); // finds copy-size
}
void half(double value) {
  cudaMemcpyToSymbol(wide, &value, sizeof(float)); // finds copy-size
}
void exact(const float *cells, int side) {
  assert(side >= 0 && side <= 4);
  cudaMemcpyToSymbol(grid, cells, side * side * sizeof(float));
}
void unbounded(const float *cells, int count) { cudaMemcpyToSymbol(grid, cells, count * sizeof(float)); }
void productIsTested(const float *cells, int rows, int columns) {
  if (rows < 1 || columns < 1 || rows > 16 || columns > 16) return;
  if (rows * columns > 16) return;
  cudaMemcpyToSymbol(grid, cells, rows * columns * sizeof(float));
}
void clamped(const float *cells, int count) {
  if (count < 0 || count > 100) return;
  if (count > 16) count = 16;
  cudaMemcpyToSymbol(grid, cells, count * sizeof(float));
}
