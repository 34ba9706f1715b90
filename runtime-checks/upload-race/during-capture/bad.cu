// nvcc -arch=native bad.cu
// Lesson: A blocking upload during a capture
// Outcome: cudaErrorStreamCaptureImplicit
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  const float value = 3;
  float *answer = newAnswer();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  if (cudaMemcpyToSymbol(gain, &value, sizeof value) != cudaSuccess)
    return verdict(answer, 30);
  amplify<<<1, 1, 0, stream>>>(answer);
  cudaGraph_t graph;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphExec_t ready;
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, stream);
  return verdict(answer, 30);
}
