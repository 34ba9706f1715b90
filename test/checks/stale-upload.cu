// RUN: %verify %s
//--- one/main.cu
struct Clock { float time; int frame; };
__constant__ float tide[2], first[2], second[2], prepared[2], scalar;
__constant__ Clock late, counted;
__global__ void readTide(float *o) { *o = tide[1]; }
__global__ void readBoth(float *o) { *o = first[0] + second[0]; }
__global__ void readPrepared(float *o) { *o = prepared[0]; }
__global__ void readScalar(float *o) { *o = scalar; }
__global__ void readLate(float *o) { *o = late.time; }
__global__ void readCounted(float *o) { *o = counted.time; }
extern float tideOnHost[2];
void computeTide(int hour);

int main(int hours, char **) {
  computeTide(0);
  cudaMemcpyToSymbol(tide, tideOnHost, sizeof tide);
  for (int hour = 1; hour < hours; ++hour) {
    computeTide(hour); // finds stale-upload
    readTide<<<1, 1>>>(nullptr);
  }

  Clock a{0, 0}, b{0, 0};
  cudaMemcpyToSymbol(late, &a, sizeof a);
  cudaMemcpyToSymbol(counted, &b, sizeof b);
  for (int step = 0; step < 3; ++step) {
    readLate<<<1, 1>>>(nullptr);
    readCounted<<<1, 1>>>(nullptr);
    a.time += 1; // finds stale-upload
    b.frame += 1;
  }

  static float staging[2] = {1, 2};
  cudaMemcpyToSymbol(first, staging, sizeof staging);
  staging[0] = 3;
  cudaMemcpyToSymbol(second, staging, sizeof staging);
  readBoth<<<1, 1>>>(nullptr);

  float next[2] = {};
  for (int step = 0; step < 3; ++step) {
    cudaMemcpyToSymbol(prepared, next, sizeof next);
    next[0] = step + 1;
    readPrepared<<<1, 1>>>(nullptr);
  }

  float value = 8;
  cudaMemcpyToSymbol(scalar, &value, sizeof value);
  for (; value > 1; value /= 2) readScalar<<<1, 1>>>(nullptr);
}
//--- one/tide.cpp
float tideOnHost[2];
void computeTide(int hour) { tideOnHost[0] = 1; tideOnHost[1] = hour; }

//--- copies/level.cuh
static __constant__ float level;
void setThere(float value);
void runThere();
//--- copies/there.cu
#include "level.cuh"
__global__ void there(float *o) { *o = level; }
void setThere(float value) { cudaMemcpyToSymbol(level, &value, sizeof value); }
void runThere() { there<<<1, 1>>>(nullptr); }
//--- copies/main.cu
#include "level.cuh"
__global__ void here(float *o) { *o = level; }
int main() {
  float value = 1;
  cudaMemcpyToSymbol(level, &value, sizeof value);
  setThere(value);
  value = 2;
  cudaMemcpyToSymbol(level, &value, sizeof value); // finds stale-upload
  here<<<1, 1>>>(nullptr);
  runThere();
}
//--- nonce/main.cu
__constant__ unsigned block[20];
__global__ void search(unsigned *o, unsigned nonce) {
  unsigned header[20];
  for (int i = 0; i < 20; ++i) header[i] = block[i];
  header[19] = nonce + threadIdx.x;
  for (int i = 0; i < 20; ++i) *o += header[i];
}
unsigned work[20];
int main(int rounds, char **) {
  cudaMemcpyToSymbol(block, work, sizeof work);
  for (int round = 0; round < rounds; ++round) {
    search<<<1, 32>>>(nullptr, work[19]);
    work[19] += 32;
  }
}
//--- step.h
struct Step { float dt, viscosity; };
static __constant__ Step step;
static Step onHost;
static __global__ void advance(float *o) { *o = step.dt * step.viscosity; }
static void prepare(int seed) { onHost = {1.0f / seed, 2}; cudaMemcpyToSymbol(step, &onHost, sizeof step); }
//--- put-back/main.cu
#include "../step.h"
int main(int count, char **) {
  prepare(count);
  const float saved = onHost.dt;
  onHost.dt /= 2;
  printf("%f", onHost.dt);
  onHost.dt = saved;
  advance<<<1, 1>>>(nullptr);
}
//--- half-put-back/main.cu
#include "../step.h"
int main(int count, char **) {
  prepare(count);
  const float saved = onHost.dt;
  onHost.dt /= 2;
  onHost.viscosity = 3; // finds stale-upload
  onHost.dt = saved;
  advance<<<1, 1>>>(nullptr);
}
//--- filled-late/main.cu
#include "../step.h"
int main() {
  Step local{0, 2};
  cudaMemcpyToSymbol(step, &local, sizeof step);
  local.dt = 1; // finds stale-upload
  advance<<<1, 1>>>(nullptr);
}
//--- reused/main.cu
#include "../step.h"
int main() {
  Step local{1, 2};
  cudaMemcpyToSymbol(step, &local, sizeof step);
  local.dt = 2; // gap unproven
  advance<<<1, 1>>>(nullptr);
}
//--- allocated-late/main.cu
__constant__ float *field;
__global__ void fill() { field[threadIdx.x] = 1; }
int main() {
  float *memory = nullptr;
  cudaMemcpyToSymbol(field, &memory, sizeof memory);
  cudaMalloc(&memory, 128); // finds stale-upload
  fill<<<1, 32>>>();
}
//--- setter/main.cu
#include "../step.h"
struct Solver {
  Solver() { cudaMemcpyToSymbol(step, &own, sizeof own); }
  void setStep(float dt) { own.dt = dt; }
  Step own{1, 2};
};
int main() {
  Solver solver;
  solver.setStep(3); // finds stale-upload
  advance<<<1, 1>>>(nullptr);
}
//--- wiped/main.cu
#include "../step.h"
struct Solver {
  Solver() { cudaMemcpyToSymbol(step, &own, sizeof own), own.viscosity -= 1; } // gap unproven
  void release() { own.dt = 0; }
  Step own{1, 2};
};
int main() {
  Solver solver;
  solver.release(), advance<<<1, 1>>>(nullptr);
}
//--- one-zero/main.cu
__constant__ int ranks[4];
__global__ void rank(int *o) { *o = ranks[0]; }
int main() {
  int buffer[4] = {0, 1, 2, 3};
  cudaMemcpyToSymbol(ranks, buffer, sizeof buffer);
  for (int i = 0; i < 4; ++i) buffer[i] = 2 * i + 1; // gap unproven
  rank<<<1, 1>>>(nullptr);
}
//--- put-back-if-wrong/main.cu
#include "../step.h"
int main(int wanted, char **) {
  prepare(1);
  const float saved = onHost.dt;
  onHost.dt = wanted; // finds stale-upload
  if (wanted <= 0) onHost.dt = saved;
  advance<<<1, 1>>>(nullptr);
}
