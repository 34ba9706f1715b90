// RUN: %verify %s
//--- rdc/a.cu
// flags: -rdc=true
__constant__ float kind = 1, length[4] = {1}, open[4] = {1};
//--- rdc/b.cu
// flags: -rdc=true
extern __constant__ int kind; // finds declaration-mismatch
extern __constant__ float length[8]; // finds declaration-mismatch
extern __constant__ float open[];
__global__ void use(float *o) { *o = kind + length[0] + open[0]; }
//--- separate/a.cu
__constant__ float name = 1;
__global__ void a(float *o) { *o = name; }
//--- separate/b.cu
__constant__ int name[4] = {1};
__global__ void b(float *o) { *o = name[0]; }
//--- passes/a.cu
#ifdef __CUDA_ARCH__
using Real = float;
#else
using Real = double;
#endif
struct Same {
  int x;
#ifdef __CUDA_ARCH__
  __device__ int get() const { return x; }
#endif
};
__constant__ Real real; // finds declaration-mismatch
__constant__ Same same;
__global__ void use(float *o) { *o = real + same.x; }
void upload(Real r, Same s) { cudaMemcpyToSymbol(real, &r, sizeof r); cudaMemcpyToSymbol(same, &s, sizeof s); }
