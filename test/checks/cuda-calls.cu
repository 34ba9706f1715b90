// RUN: %verify %s
// The ways to launch, copy and order work that go beyond chevrons and cudaMemcpyToSymbol.

//--- gain.h
#include <cuda.h>
static __constant__ int gain;
static __global__ void work(int *out) { *out = gain; }
static const int seven = 7;
#define UPLOAD cudaMemcpyToSymbol(gain, &seven, 4)
#define NODE cudaKernelNodeParams node{(void *)work, 1, 1}; int *out = 0; void *list[] = {&out}; node.kernelParams = list
#define LAUNCH(graph) cudaGraphExec_t ready; cudaGraphInstantiate(&ready, graph); cudaGraphLaunch(ready, 0)
#define COPY_NODE(name, graph) cudaGraphAddMemcpyNodeToSymbol(&name, graph, 0, 0, gain, &seven, 4, 0, cudaMemcpyHostToDevice)
//--- child/main.cu
// flags: -rdc=true
#include "../gain.h"
static __global__ void parent(int *out) { work<<<1, 1>>>(out); }
int main() {
  parent<<<1, 1>>>(0);
  UPLOAD; // finds upload-order
}
//--- kernel-handle/main.cu
#include "../gain.h"
int main() {
  cudaKernel_t kernel;
  CUfunction function;
  cudaGetKernel(&kernel, work);
  cuKernelGetFunction(&function, kernel);
  CUlaunchConfig shape{1, 1, 1, 1, 1, 1};
  int *out = 0;
  void *list[] = {&out};
  cuLaunchKernelEx(&shape, function, list, 0);
  UPLOAD; // finds upload-order
}
//--- no-edge/main.cu
#include "../gain.h"
int main() {
  cudaGraph_t graph; cudaGraphNode_t copy, run; NODE;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&run, graph, 0, 0, &node);
  COPY_NODE(copy, graph); // finds upload-race
  LAUNCH(graph);
}
//--- edges/main.cu
#include "../gain.h"
int main() {
  cudaGraph_t graph; cudaGraphNode_t copy, empty, run; NODE;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddEmptyNode(&empty, graph, 0, 0);
  cudaGraphAddKernelNode(&run, graph, &empty, 1, &node);
  COPY_NODE(copy, graph);
  cudaGraphAddDependencies(graph, &copy, &empty, 1);
  LAUNCH(graph);
}
//--- forked-capture/main.cu
#include "../gain.h"
int main() {
  cudaStream_t first, side; cudaEvent_t fork, join; cudaGraph_t graph;
  cudaStreamCreate(&first), cudaStreamCreate(&side), cudaEventCreate(&fork), cudaEventCreate(&join);
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaEventRecord(fork, first), cudaStreamWaitEvent(side, fork);
  cudaMemcpyToSymbolAsync(gain, &seven, 4, 0, cudaMemcpyHostToDevice, side); // finds upload-race
  work<<<1, 1, 0, first>>>(0);
  cudaEventRecord(join, side), cudaStreamWaitEvent(first, join);
  cudaStreamEndCapture(first, &graph);
  LAUNCH(graph);
}
//--- driver-capture/main.cu
#include "../gain.h"
int main() {
  CUstream stream; CUgraph graph; CUgraphExec ready;
  cuStreamCreate(&stream, 0);
  cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  work<<<1, 1, 0, stream>>>(0);
  cuStreamEndCapture(stream, &graph);
  cuGraphInstantiate(&ready, graph, 0);
  UPLOAD;
  cuGraphLaunch(ready, stream);
}
//--- default-stream-in-capture/main.cu
#include "../gain.h"
int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemcpyToSymbolAsync(gain, &seven, 4); // finds upload-race
}
//--- other-device/main.cu
#include "../gain.h"
int main() {
  void *address;
  cudaSetDevice(1), cudaGetSymbolAddress(&address, gain), cudaSetDevice(0);
  cudaMemcpy(address, &seven, 4, cudaMemcpyHostToDevice);
  work<<<1, 1>>>(0); // finds upload-order
}
//--- batch/main.cu
#include "../gain.h"
int main() {
  void *to[1];
  const void *from[] = {&seven};
  const size_t sizes[] = {4};
  cudaGetSymbolAddress(to, gain);
  work<<<1, 1>>>(0);
  cudaMemcpyBatchAsync(to, from, sizes, 1, nullptr, nullptr, 0, nullptr); // finds upload-order
}
