// RUN: %verify %s
__constant__ float arr[8];

void copies(float *unseen, cudaMemcpyKind kind) {
  float v[4] = {}, *onDevice;
  cudaMalloc(&onDevice, 16);
  cudaMemcpyToSymbol(arr, v, 16, cudaMemcpyHostToDevice); // finds copy-kind
  cudaMemcpyToSymbol(arr, v, 16, kind); // finds copy-kind
  cudaMemcpyToSymbol(arr, v, 16, 0, cudaMemcpyDeviceToHost); // finds copy-kind
  cudaMemcpyToSymbol(arr, v, 16, 0, cudaMemcpyHostToHost); // finds copy-kind
  cudaMemcpyToSymbol(arr, v, 16, 0, cudaMemcpyDeviceToDevice); // finds copy-kind
  cudaMemcpyFromSymbol(v, arr, 16, 0, cudaMemcpyHostToDevice); // finds copy-kind
  cudaMemcpyToSymbol(arr, v, 16, 0, cudaMemcpyDefault);
  cudaMemcpyToSymbol(arr, onDevice, 16);
  cudaMemcpyToSymbol(arr, onDevice, 16, 0, cudaMemcpyDeviceToDevice);
  cudaMemcpyToSymbol(arr, unseen, 16, 0, cudaMemcpyDeviceToDevice);
  cudaMemcpyToSymbol(arr, v, 16, 0, kind);
}
