// RUN: %verify %s
__constant__ float late, early, dangling, kept;
#define KERNEL(name, value) __global__ void name(float *o) { *o = value; }
KERNEL(readLate, late) KERNEL(readEarly, early) KERNEL(readDangling, dangling) KERNEL(readKept, kept)
template <class Work> static cudaGraphExec_t capture(cudaStream_t stream, Work work) {
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  work();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph);
  return ready;
}
int main() {
  const float value = 1;
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaGraphLaunch(capture(s, [&] { readLate<<<1, 1, 0, s>>>(nullptr); }), s);
  cudaMemcpyToSymbol(late, &value, 4); // finds upload-order

  const cudaGraphExec_t ready = capture(s, [&] { readEarly<<<1, 1, 0, s>>>(nullptr); });
  cudaMemcpyToSymbol(early, &value, 4);
  cudaGraphLaunch(ready, s);

  cudaGraphLaunch(capture(s, [&] {
    const float inner = 2;
    cudaMemcpyToSymbolAsync(dangling, &inner, 4, 0, cudaMemcpyHostToDevice, s); // finds upload-race
    cudaMemcpyToSymbolAsync(kept, &value, 4, 0, cudaMemcpyHostToDevice, s);
    readDangling<<<1, 1, 0, s>>>(nullptr);
    readKept<<<1, 1, 0, s>>>(nullptr);
  }), s);
}
