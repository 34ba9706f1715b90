// Kernels are run with the launches and the device functions of every unit.
// RUN: %verify %s --min-ways=4

//--- shape/kernels.cu
__constant__ int t[64] = {1};
__global__ void narrow(int *o) { *o = t[threadIdx.y]; } // finds divergent-index 8
__global__ void wide(int *o) { *o = t[threadIdx.y]; }
__global__ void counted(int *o, int n) { for (int k = 0; k < n; ++k) *o += t[k]; } // finds read-bounds

//--- shape/main.cu
__global__ void narrow(int *);
__global__ void wide(int *);
__global__ void counted(int *, int);
int main() {
  narrow<<<1, dim3(4, 8)>>>(nullptr);
  wide<<<1, dim3(32, 8)>>>(nullptr);
  counted<<<1, 32>>>(nullptr, 65);
}

//--- callee/table.cu
// flags: -rdc=true
__constant__ int t[64] = {1};
__device__ int byLane(int i) { return t[i]; } // finds divergent-index 8
__device__ int byBlock(int i) { return t[i]; }

//--- callee/index.cu
// flags: -rdc=true
__device__ int eighth() { return threadIdx.x % 8; }

//--- callee/main.cu
// flags: -rdc=true
__device__ int byLane(int), byBlock(int), eighth();
__global__ void kernel(int *o) { *o = byLane(eighth()) + byBlock(blockIdx.x); }
int main() { kernel<<<4, 64>>>(nullptr); }
//--- instances/main.cu
// Later instances whose reads are fixed are not run. They still read, and others are still run.
struct Settings { float gain, table[32]; };
__constant__ Settings settings;
__device__ float lookUp() { return settings.table[threadIdx.x % 32]; } // finds divergent-index 32
template <int N> __global__ void apply(float *o) {
  *o = N * settings.gain;
  if constexpr (N == 40)
    *o += lookUp();
}
template <int N> void runUpTo(float *o) {
  if constexpr (N > 1)
    runUpTo<N - 1>(o);
  apply<N><<<1, 32>>>(o);
}
int main() {
  const Settings mine{};
  cudaMemcpyToSymbol(settings, &mine, sizeof mine);
  runUpTo<40>(nullptr);
  cudaDeviceReset(); // finds upload-order
  apply<39><<<1, 32>>>(nullptr);
}
