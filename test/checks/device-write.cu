// RUN: %verify %s
__constant__ float arr[4] = {1}, *stored = nullptr;
__constant__ int count = 1;
__device__ void set(float &to) { to = 1; } // finds device-write
__device__ float get(float &from) { return from; }

__global__ void writes() {
  float *p = arr;
  p[1] = 2; // finds device-write
  set(arr[2]);
  atomicAdd(&count, 1); // finds device-write
  stored[0] = get(arr[0]);
  float copy = arr[3];
  set(copy);
}
