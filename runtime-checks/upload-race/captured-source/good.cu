// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

// A graph keeps the address of the source, and reads it at each launch.
void enqueue(float *answer, cudaStream_t stream) {
  static const float value = 3;
  cudaMemcpyToSymbolAsync(gain, &value, sizeof value, 0, cudaMemcpyHostToDevice, stream);
  amplify<<<1, 1, 0, stream>>>(answer);
}

int main() {
  float *answer = newAnswer();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  enqueue(answer, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t ready;
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, stream);
  return verdict(answer, 30);
}
