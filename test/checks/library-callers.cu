// RUN: %verify %s
// Libraries, whose public functions are called as their signatures and code invite.

//--- null-stream/api.cu
__constant__ float amount;
__global__ void sharpen(float *out) { *out = amount; }
void sharpenAsync(float value, float *out, const cudaStream_t &stream) {
  cudaMemcpyToSymbol(amount, &value, sizeof value); // finds upload-race
  sharpen<<<1, 1, 0, stream>>>(out);
  if (stream == 0)
    cudaDeviceSynchronize();
}
//--- waits-either-way/api.cu
__constant__ float soft;
__global__ void soften(float *out) { *out = soft; }
void softenAsync(float value, float *out, cudaStream_t stream) {
  cudaMemcpyToSymbol(soft, &value, sizeof value);
  soften<<<1, 1, 0, stream>>>(out);
  if (stream)
    cudaStreamSynchronize(stream);
  else
    cudaDeviceSynchronize();
}
//--- table/api.cu
__constant__ float weight;
template <int Radius> __global__ void blur(float *out) { *out = Radius * weight; }
template <int Radius> void start(float *out, cudaStream_t s) { blur<Radius><<<1, 1, 0, s>>>(out); }
void blurAsync(int radius, float value, float *out, cudaStream_t stream) {
  static void (*const table[])(float *, cudaStream_t) = {0, start<1>, start<2>, start<3>, start<4>, start<5>, start<6>};
  cudaMemcpyToSymbol(weight, &value, sizeof value); // finds upload-race
  table[radius](out, stream);
}
//--- behind-wrapper/api.h
void scaleAsync(float value, float *out, cudaStream_t stream);
//--- behind-wrapper/api.cu
#include "api.h"
__constant__ float factor;
__global__ void multiply(float *out) { *out *= factor; }
void scaleAsync(float value, float *out, cudaStream_t stream) {
  cudaMemcpyToSymbol(factor, &value, sizeof value); // finds upload-race
  multiply<<<1, 1, 0, stream>>>(out);
}
void scale(float value, float *out) { scaleAsync(value, out, 0); }
//--- objects/api.cu
__constant__ float shift, slots[8], selected, single;
__global__ void add(float *out, int slot) { *out = shift + slots[slot] + selected; }
__global__ void addSingle(float *out) { *out = single; }
struct Term {
  void setRange(float from, float width);
  void select();
  void evaluate(float *out);
  int slot;
  float own;
};
void Term::setRange(float from, float width) {
  if (cudaMemcpyToSymbol(slots, &width, sizeof width, slot * sizeof width))
    throw 1;
  cudaMemcpyToSymbol(shift, &from, sizeof from); // finds upload-race
}
void Term::select() { cudaMemcpyToSymbol(selected, &own, sizeof own); }
void Term::evaluate(float *out) { add<<<1, 1>>>(out, slot); }
class Only {
  Only();

public:
  static Only &get();
  void set(float value);
  void run(float *out);
};
Only::Only() {}
Only &Only::get() { static Only only; return only; }
void Only::set(float value) { cudaMemcpyToSymbol(single, &value, sizeof value); }
void Only::run(float *out) { addSingle<<<1, 1>>>(out); }
//--- handles/api.cu
__constant__ int bins;
__global__ void count(int *out) { *out = bins; }
struct Histogram { int *out; };
Histogram *makeHistogram(int length) {
  cudaMemcpyToSymbol(bins, &length, sizeof length); // finds upload-race
  return new Histogram;
}
void fill(Histogram *histogram) { count<<<1, 1>>>(histogram->out); }
//--- devices/api.cu
__constant__ int early, flagged;
__global__ void readEarly(int *out) { *out = early; }
__global__ void readFlagged(int *out) { *out = flagged; }
void setEarly(int value) { cudaMemcpyToSymbol(early, &value, 4); }
void runOn(int gpu, int *out) {
  setEarly(1);
  cudaSetDevice(gpu);
  readEarly<<<1, 1>>>(out); // finds upload-order
}
void runHere(int *out) {
  static bool isReady;
  const int one = 1;
  if (!isReady)
    cudaMemcpyToSymbol(flagged, &one, 4), isReady = true; // finds upload-order
  readFlagged<<<1, 1>>>(out);
}
//--- worker/api.cu
#include <thread>
__constant__ int level;
__global__ void readLevel(int *out) { *out = level; }
void process(int *out) {
  const int one = 1;
  cudaMemcpyToSymbol(level, &one, 4);
  std::thread([&] { readLevel<<<1, 1>>>(out); }).join(); // finds upload-order
}
//--- late/api.cu
__constant__ float matrix;
__global__ void resampleKernel(float *out) { *out = matrix; }
void resample(float *out, float value) {
  resampleKernel<<<1, 1>>>(out);
  cudaMemcpyToSymbol(matrix, &value, sizeof value); // finds upload-order
}
extern "C" void wrapper(float *out, float value) { resample(out, value); }
