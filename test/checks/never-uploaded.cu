// RUN: %verify %s
//--- plain/main.cu
__constant__ int forgotten; // finds never-uploaded
__constant__ int onlyInDeadCode; // finds never-uploaded
template <int N> __constant__ int instance; // finds never-uploaded
__constant__ int uploaded, preset = 1, notLaunched, fetched, escaped;
void unseen(const void *);
__global__ void use(int *o) { *o = forgotten + onlyInDeadCode + instance<1> + uploaded + preset + fetched + escaped; }
__global__ void idle(int *o) { *o = notLaunched; }
static void dead(int v) { cudaMemcpyToSymbol(onlyInDeadCode, &v, 4); }
int main() {
  int v = 1;
  void *address;
  cudaMemcpyToSymbol(uploaded, &v, 4);
  cudaMemcpyToSymbol(instance<2>, &v, 4);
  cudaGetSymbolAddress(&address, fetched);
  unseen(&escaped); // gap unseen-code
  use<<<1, 1>>>(nullptr); // gap unproven
}
//--- library/a.cu
// flags: -rdc=true
__constant__ int exported; // gap unread-file
__global__ void use(int *o) { *o = exported; }
void run() { use<<<1, 1>>>(nullptr); }
//--- by-name/main.cu
#include <cuda.h>
__constant__ int named;
__global__ void use(int *o) { *o = named; }
int main() { CUdeviceptr p; cuModuleGetGlobal(&p, nullptr, nullptr, "named"); use<<<1, 1>>>(nullptr); } // gap unproven
//--- gaps/main.cu
// partial
#include "absent.h"
__constant__ int maybe; // gap missing-header
__global__ void use(int *o) { *o = maybe; }
int main() { SET_UP(); use<<<1, 1>>>(nullptr); }
//--- only-in-a-library-template/main.cu
#include <memory>
__constant__ int built;
template <class T> struct Owner { Owner(T v) { cudaMemcpyToSymbol(built, &v, 4); } };
__global__ void use(int *o) { *o = built; }
int main() { const auto owner = std::make_unique<Owner<int>>(1); use<<<1, 1>>>(nullptr); }
//--- two-uploads-astray/table.h
template <int N> static __constant__ int table; // finds never-uploaded // finds never-uploaded
template <int N> static __global__ void use(int *o) { *o = table<N>; }
template <int N> static void run(int value) {
  if (N != 0 && value)
    cudaMemcpyToSymbol(table<N>, &value, 4);
  use<0><<<1, 1>>>(nullptr);
}
//--- two-uploads-astray/test.cu
#include "table.h"
void test() { run<3>(1), run<0>(1); }
//--- two-uploads-astray/main.cu
#include "table.h"
void test();
int main() { test(); run<100>(1); }
//--- label-beside-kernel/main.cu
#include <iostream>
#include <string>
__constant__ int ofIdleKernel;
__global__ void idle(int *o) { *o = ofIdleKernel; }
struct Entry { std::string label; void (*kernel)(int *); };
int main() { const Entry entry{"idle", idle}; std::cout << entry.label; }
//--- instance-left-out/main.cu
template <int N> __constant__ int table;
template <int N> __global__ void use(int *o) { *o = table<N>; }
void (*pick(void (*)(int *)))(int *);
template <int N> void run(int value) {
  if (N != 0)
    cudaMemcpyToSymbol(table<N>, &value, 4);
  pick(use<N>)<<<1, 1>>>(nullptr);
}
int main() { run<0>(1); }
//--- uncalled-instance/main.cu
__constant__ float shift;
template <class T> __global__ void move(T *data) { *data += shift; }
void setShift(float value) { cudaMemcpyToSymbol(shift, &value, sizeof value); }
template <class T> void moveAll(T *data) { move<<<1, 1>>>(data); }
template void moveAll<float>(float *);
int main() {}
