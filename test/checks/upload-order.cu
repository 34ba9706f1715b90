// RUN: %verify %s
//--- threads/main.cu
#include <omp.h>
__constant__ int c;
__global__ void use(int *o) { *o = c; }
int main() {
#pragma omp parallel num_threads(2)
  { int v = 1; cudaSetDevice(omp_get_thread_num()); cudaMemcpyToSymbol(c, &v, 4); }
  for (int device = 0; device < 2; ++device) { cudaSetDevice(device); use<<<1, 1>>>(nullptr); }
}
//--- counted/main.cu
__constant__ int c;
__global__ void use(int *o) { *o = c; }
int main(int count, char **) {
  cudaSetDevice(count - 1);
  cudaMemcpyToSymbol(c, &count, 4);
  for (int device = 0; device < count; ++device) { cudaSetDevice(device); use<<<1, 1>>>(nullptr); } // finds upload-order
}
//--- app/main.cu
__constant__ int late, warmUp, lost, again, elsewhere, everywhere, maybe;
#define READER(name) __global__ void name##Reader(int *o) { *o = name; }
READER(late) READER(warmUp) READER(lost) READER(again) READER(elsewhere) READER(everywhere) READER(maybe)

int main(int count, char **) {
  int v = 1;
  lateReader<<<1, 1>>>(nullptr);
  cudaMemcpyToSymbol(late, &v, 4); // finds upload-order
  warmUpReader<<<1, 1>>>(nullptr);
  cudaMemcpyToSymbol(warmUp, &v, 4); // finds upload-order
  warmUpReader<<<1, 1>>>(nullptr);

  cudaMemcpyToSymbol(lost, &v, 4);
  cudaMemcpyToSymbol(again, &v, 4);
  cudaDeviceReset(); // finds upload-order
  cudaMemcpyToSymbol(again, &v, 4);
  lostReader<<<1, 1>>>(nullptr);
  againReader<<<1, 1>>>(nullptr);

  cudaMemcpyToSymbol(maybe, &v, 4);
  if (count > 1)
    cudaDeviceReset();
  else
    maybeReader<<<1, 1>>>(nullptr);

  cudaSetDevice(0);
  cudaMemcpyToSymbol(elsewhere, &v, 4);
  for (int device = 0; device < 2; ++device) {
    cudaSetDevice(device);
    cudaMemcpyToSymbol(everywhere, &v, 4);
  }
  elsewhereReader<<<1, 1>>>(nullptr); // finds upload-order
  everywhereReader<<<1, 1>>>(nullptr);
  cudaDeviceReset();
}
//--- unreached/main.cu
__constant__ int dead, asked, optional;
__global__ void readDead(int *o) { *o = dead + asked; }
__global__ void readOptional(int *o, bool isOn) { if (isOn) *o = optional; }
static void fill(bool isOn, int v) { if (isOn) { cudaMemcpyToSymbol(dead, &v, 4); cudaMemcpyToSymbol(optional, &v, 4); } }
int main(int count, char **) {
  fill(false, 1);
  if (count > 1) cudaMemcpyToSymbol(asked, &count, 4);
  readDead<<<1, 1>>>(nullptr); // finds upload-order // finds upload-order
  readOptional<<<1, 1>>>(nullptr, false);
}
//--- all-devices-once/main.cu
#include <thread>
__constant__ int c;
__global__ void use(int *o) { *o = c; }
void prepare() {
  static bool isDone;
  if (isDone) return;
  int count = 0, v = 1;
  cudaGetDeviceCount(&count);
  for (int device = 0; device < count; ++device) { cudaSetDevice(device); cudaMemcpyToSymbol(c, &v, 4); }
  isDone = true;
}
int main(int count, char **) {
  prepare();
  std::thread([=] { cudaSetDevice(count); use<<<1, 1>>>(nullptr); }).join();
}
