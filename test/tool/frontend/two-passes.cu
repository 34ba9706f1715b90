// RUN: %verify %s --map
// The host pass skips device bodies here, and learns of them from the device pass.
//--- parameters/a.cu
#if __CUDA_ARCH__ >= 500
#define USE(p) *out = *p
#else
#define USE(p)
#endif
__constant__ float c[4] = {1};
__global__ void uses(const float *p, float *out) { USE(p); }
__global__ void ignores(const float *p, float *out) { *out = 0; }
template <class T> __global__ void typed(const T *p, T *out) { USE(p); }
void run(float *out) {
  uses<<<1, 1>>>(c, out); // finds host-address
  ignores<<<1, 1>>>(c, out);
  typed<<<1, 1>>>(c, out); // finds host-address
}
//--- instances/a.cu
#ifdef __CUDA_ARCH__
#endif
template <int N> __constant__ float table[N * 1024] = {1}; // finds capacity
template <int N> __device__ float first() { return table<N>[0]; }
__global__ void kernel(float *out) { *out = first<9>() + first<10>(); }
//--- linked/a.cu
// flags: -rdc=true
#ifdef __CUDA_ARCH__
#endif
__constant__ float offset = 1;
__device__ float scale();
__global__ void kernel(float *out) { *out = offset + scale(); }
int main() { kernel<<<1, 1>>>(nullptr); }
//--- linked/b.cu
// flags: -rdc=true
#ifdef __CUDA_ARCH__
#endif
__constant__ float gain; // finds never-uploaded
__device__ float scale() { return gain; }
//--- merged-sides/a.cu
#ifdef __CUDA_ARCH__
#endif
__constant__ float c[64] = {1};
template <class T> __host__ __device__ T same(T x) { return x; }
struct Reader {
  __device__ float read() const;
};
__host__ __device__ float Reader::read() const { return 0; }
__global__ void kernel(float *out) { *out = Reader().read() + c[same(threadIdx.x)]; } // finds divergent-index 32
//--- order/a.cu
#ifdef __CUDA_ARCH__
#endif
__device__ float local() { static __constant__ float first[10000] = {1}; return first[0]; } // finds capacity
__constant__ float second[10000] = {1};
