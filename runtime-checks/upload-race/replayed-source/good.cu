// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float gain;

__global__ void busy() { takeTime(); }
__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  float *answer = newAnswer();
  float *staged = nullptr;
  cudaMallocHost(&staged, sizeof *staged);
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  cudaGraph_t graph;
  cudaGraphExec_t step;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  busy<<<1, 1, 0, stream>>>();
  cudaMemcpyToSymbolAsync(gain, staged, sizeof gain, 0, cudaMemcpyHostToDevice, stream);
  amplify<<<1, 1, 0, stream>>>(answer);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&step, graph);

  *staged = 3;
  cudaGraphLaunch(step, stream);
  cudaStreamSynchronize(stream);
  *staged = 4; // for the next step
  return verdict(answer, 30);
}
