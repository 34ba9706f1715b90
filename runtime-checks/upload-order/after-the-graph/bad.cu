// nvcc -arch=native bad.cu
// Lesson: An upload after the graph's launch
// Outcome: wrong
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  const float value = 3;
  float *answer = newAnswer();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  amplify<<<1, 1, 0, stream>>>(answer);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t ready;
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, stream);
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  return verdict(answer, 30);
}
