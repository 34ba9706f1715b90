// A library's function may wait for the kernel of the call before it, instead of for its own.
// RUN: %verify %s
__constant__ int chained, drained, unchained;
__global__ void useChained(int *o) { *o = chained; }
__global__ void useDrained(int *o) { *o = drained; }
__global__ void useUnchained(int *o) { *o = unchained; }
static cudaEvent_t last;

void chain(const int *value, int *o, cudaStream_t stream) {
  if (last) cudaStreamWaitEvent(stream, last);
  else cudaEventCreate(&last);
  cudaMemcpyToSymbolAsync(chained, value, 4, 0, cudaMemcpyHostToDevice, stream);
  useChained<<<1, 1, 0, stream>>>(o);
  cudaEventRecord(last, stream);
}
void drain(const int *value, int *o, cudaStream_t stream) {
  cudaDeviceSynchronize();
  cudaMemcpyToSymbolAsync(drained, value, 4, 0, cudaMemcpyHostToDevice, stream);
  useDrained<<<1, 1, 0, stream>>>(o);
}
void waitForInput(const int *value, int *o, cudaStream_t stream, cudaEvent_t input, cudaEvent_t done) {
  cudaStreamWaitEvent(stream, input);
  cudaMemcpyToSymbolAsync(unchained, value, 4, 0, cudaMemcpyHostToDevice, stream); // finds upload-race
  useUnchained<<<1, 1, 0, stream>>>(o);
  cudaEventRecord(done, stream);
}
