// A launch before the first upload is reported, unless an initialiser says that zeros are meant.
// RUN: %verify %s
//--- kernels.h
static __constant__ float density;
static __global__ void fill(float *field) { *field = density; }
static __global__ void step(float *field) { *field += density; }
static float value = 2;
#define UPLOAD cudaMemcpyToSymbol(density, &value, sizeof value)
#define FILL fill<<<1, 1>>>(nullptr)
#define STEP step<<<1, 1>>>(nullptr)
//--- left-behind/main.cu
#include "../kernels.h"
int main() {
  FILL;
  UPLOAD; // finds upload-order
  STEP;
}
//--- runs-again/main.cu
#include "../kernels.h"
int main() { FILL, UPLOAD, STEP, FILL; } // finds upload-order
//--- named-so/main.cu
#include "../kernels.h"
static void warmUp() { FILL; }
int main() { warmUp(), UPLOAD, STEP; } // finds upload-order
//--- zeros-are-meant/main.cu
__constant__ float density = {};
__global__ void step(float *field) { *field += density; }
int main() {
  const float value = 2;
  step<<<1, 1>>>(nullptr);
  cudaMemcpyToSymbol(density, &value, sizeof value);
  step<<<1, 1>>>(nullptr);
}
//--- clock/main.cu
#include "../kernels.h"
int main() {
  FILL;
  for (; value < 9; ++value) UPLOAD, STEP; // finds upload-order
}
//--- in-a-loop/main.cu
#include "../kernels.h"
int main(int count, char **) {
  for (int trial = 0; trial < 3; ++trial) FILL;
  UPLOAD, STEP; // finds upload-order
}
//--- unknown-parameter/main.cu
#include <glm/glm.hpp> // partial
#include "../kernels.h"
__global__ void mark(float *field, const glm::vec3 *) { *field = density; }
void start(const glm::vec3 *points) {
  mark<<<1, 1>>>(nullptr, points);
  UPLOAD; // finds upload-order
  STEP;
}
int main() { start(nullptr); }
//--- often-called/main.cu
#include "../kernels.h"
static void once() { STEP; }
static void sweep(int mode) { if (mode & 1) once(); } // gap unproven
static void thrice(int mode) { sweep(mode), sweep(mode), sweep(mode); }
int main(int count, char **) {
  for (int x = 0; x < count; ++x)
    for (int y = 0; y < count; ++y)
      for (int z = 0; z < count; ++z) thrice(count);
  UPLOAD;
}
