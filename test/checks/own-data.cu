// Data that is one object's, one device's or one launch's own.
// RUN: %verify %s
//--- objects/main.cu
__constant__ float picked[2], common[2];
__global__ void usePicked(float *o) { *o = picked[1]; }
__global__ void useCommon(float *o) { *o = common[1]; }
static const float tables[2][2] = {{1, 2}, {3, 4}};
float settings[2];
struct Filter {
  explicit Filter(int kind) { cudaMemcpyToSymbol(picked, tables[kind], 8); } // finds upload-race
  void run() { usePicked<<<1, 1>>>(nullptr); }
};
struct View {
  explicit View(float zoom) { settings[1] = zoom; cudaMemcpyToSymbol(common, settings, 8); }
  void run() { useCommon<<<1, 1>>>(nullptr); }
};
int main() {
  Filter low(0), high(1);
  low.run();
  View near(1), far(2);
  near.run();
}
//--- devices/main.cu
__constant__ int fromOne, fromZero;
__global__ void useFromOne(int *o) { *o = fromOne; }
__global__ void useFromZero(int *o) { *o = fromZero; }
int main() {
  int count;
  cudaGetDeviceCount(&count);
  for (int i = 1; i < count; ++i) { cudaSetDevice(i); cudaMemcpyToSymbol(fromOne, &count, 4); }
  for (int i = 0; i < count; ++i) { cudaSetDevice(i); cudaMemcpyToSymbol(fromZero, &count, 4); }
  for (int i = 0; i < count; ++i) {
    cudaSetDevice(i);
    useFromOne<<<1, 1>>>(nullptr); // finds upload-order
    useFromZero<<<1, 1>>>(nullptr);
  }
}
//--- chosen/main.cu
__constant__ int level;
__global__ void use(int *o) { *o = level; }
int main(int count, char **) {
  cudaSetDevice(count);
  cudaMemcpyToSymbol(level, &count, 4);
  cudaSetDevice(0);
  use<<<1, 1>>>(nullptr); // finds upload-order
}
//--- graph/main.cu
__constant__ float gain;
__global__ void use(float *o) { *o = gain; }
int main() {
  float *staged;
  cudaStream_t s;
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaMallocHost(&staged, 4), cudaStreamCreate(&s);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemcpyToSymbolAsync(gain, staged, 4, 0, cudaMemcpyHostToDevice, s);
  use<<<1, 1, 0, s>>>(nullptr);
  cudaStreamEndCapture(s, &graph);
  cudaGraphInstantiate(&ready, graph);
  *staged = 1;
  cudaGraphLaunch(ready, s);
  cudaStreamSynchronize(s);
  *staged = 2;
  cudaGraphLaunch(ready, s);
  *staged = 3; // finds upload-race
  cudaGraphLaunch(ready, s);
}
//--- library-types/main.cu
#include <array>
#include <complex>
__constant__ float2 wide[2], same[2];
__constant__ float few[2], many[16];
__global__ void use(float *o) { *o = few[1] + many[9]; }
int main() {
  const std::complex<double> doubles[2] = {};
  const std::complex<float> floats[2] = {};
  cudaMemcpyToSymbol(wide, doubles, sizeof wide); // finds copy-type
  cudaMemcpyToSymbol(same, floats, sizeof same);
  std::array<float, 2> small{1};
  std::array<float, 16> large{1};
  cudaMemcpyToSymbol(few, small.data(), sizeof few);
  cudaMemcpyToSymbol(many, large.data(), sizeof many);
  use<<<1, 1>>>(nullptr);
  small.fill(2); // finds stale-upload
  large.fill(2); // finds stale-upload
  use<<<1, 1>>>(nullptr);
}
//--- updated-graph/main.cu
__constant__ float gain;
__global__ void use(float *o) { *o = gain; }
static cudaGraph_t capture(cudaStream_t s, const float *from) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  cudaMemcpyToSymbolAsync(gain, from, 4, 0, cudaMemcpyHostToDevice, s);
  use<<<1, 1, 0, s>>>(nullptr);
  cudaStreamEndCapture(s, &graph);
  return graph;
}
int main() {
  float *first, *second;
  cudaStream_t s;
  cudaGraphExec_t ready;
  cudaGraphExecUpdateResultInfo info;
  cudaMallocHost(&first, 4), cudaMallocHost(&second, 4), cudaStreamCreate(&s);
  cudaGraphInstantiate(&ready, capture(s, first));
  cudaGraphExecUpdate(ready, capture(s, second), &info);
  *second = 1;
  cudaGraphLaunch(ready, s);
  *first = 2;
}
