// Launches under a condition, and resets, devices and readers that a run cannot place.
// RUN: %verify %s
//--- table.h
#include <algorithm>
#include <cstdlib>
static __constant__ float table[4];
template <int = 0> static __global__ void use(float *o) { *o = table[0]; }
static float values[4];
#define UPLOAD cudaMemcpyToSymbol(table, values, sizeof values)
#define LAUNCH use<<<1, 1>>>(nullptr)
//--- dispatch/main.cu
#include "../table.h"
int main(int count, char **) {
  if (count > 1) use<1><<<1, 1>>>(nullptr);
  else use<2><<<1, 1>>>(nullptr);
  UPLOAD; // finds upload-order
}
//--- later-trip/main.cu
#include "../table.h"
int main() {
  while (rand()) {
    if (rand()) LAUNCH;
    UPLOAD; // finds upload-order
  }
}
//--- later-call/main.cu
#include "../table.h"
static void draw() { if (rand()) LAUNCH; }
int main() {
  atexit(draw); // gap unseen-code
  draw();
  UPLOAD; // finds upload-order
}
//--- reset-at-exit/main.cu
#include "../table.h"
static void finish() { cudaDeviceReset(); }
int main() { UPLOAD, atexit(finish), LAUNCH; }
//--- chosen-late/main.cu
#include "../table.h"
int main(int, char **words) {
  UPLOAD;
  cudaSetDevice(atoi(words[1]));
  LAUNCH; // finds upload-order
}
//--- chosen-early/main.cu
#include "../table.h"
int main(int, char **words) { cudaSetDevice(atoi(words[1])), UPLOAD, LAUNCH; }
//--- handed-reset/main.cu
#include "../table.h"
int main() {
  UPLOAD;
  std::generate_n(values, 1, [] { return cudaDeviceReset(); }); // gap unseen-code // gap unproven
  LAUNCH;
}
//--- handed-exit/main.cu
#include "../table.h"
static float next() {
  if (!rand()) cudaDeviceReset(), exit(1);
  return 1;
}
int main() {
  float other[1];
  UPLOAD, std::generate_n(other, 1, next), LAUNCH;
}
//--- virtual/main.cu
__constant__ float albedo;
struct Material { __device__ virtual float shade() const = 0; };
struct Matte : Material { __device__ float shade() const override { return albedo; } }; // gap unseen-code
__global__ void create(Material **made) { *made = new Matte; }
__global__ void render(Material **made, float *o) { *o = (*made)->shade(); }
int main() { create<<<1, 1>>>(nullptr), render<<<1, 1>>>(nullptr, nullptr); }
//--- pointer/main.cu
__constant__ float level;
__device__ float flat() { return level; } // gap unseen-code
__device__ float (*shape)() = flat;
__global__ void draw(float *o) { *o = shape(); }
int main() { draw<<<1, 1>>>(nullptr); }
//--- closed-early/main.cu
#include "../table.h"
#include <memory>
struct Closer { ~Closer() { LAUNCH; } };
static void fail() { throw 1; }
int main() {
  UPLOAD;
  auto closer = std::make_unique<Closer>();
  closer.reset();
  try { fail(); } catch (int) {}
}
