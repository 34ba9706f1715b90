// RUN: %verify %s
#include <cstring>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
__constant__ float arr[4], copied[4], staged[4], alpha;
__device__ float global[4];
__managed__ float managed[4];
struct View { const float *data; };
__global__ void take(const float *p, float *out) { *out = *p; }
__global__ void takeView(View view, float *out) { *out = *view.data; }
__global__ void inside(float *out) { const float *p = &copied[0]; *out = *p + staged[0] + alpha; }
static void start(const float *p, float *out) { take<<<1, 1>>>(p, out); }

void kernels(float *out) {
  take<<<1, 1>>>(arr, out); // finds host-address
  take<<<1, 1>>>(&arr[1], out); // finds host-address
  take<<<1, 1>>>(global, out); // finds host-address
  takeView<<<1, 1>>>(View{arr}, out); // finds host-address
  start(arr, out); // finds host-address
  const float *p = arr;
  void *arguments[] = {&p, &out};
  cudaLaunchKernel((const void *)take, 1, 1, arguments, 0, 0); // finds host-address
  take<<<1, 1>>>(managed, out);
  cudaGetSymbolAddress((void **)&p, arr);
  take<<<1, 1>>>(p, out);
}

void copies(const float *v) {
  cudaMemcpy(arr, v, 16, cudaMemcpyHostToDevice); // finds host-address
  cudaMemset(arr, 0, 16); // finds host-address
  cudaFree(arr); // finds host-address
  memcpy(copied, v, 16); // finds host-address
  memcpy(staged, v, 16);
  cudaMemcpyToSymbol(staged, staged, 16);
}

void libraries(cublasHandle_t blas, cufftHandle plan, curandGenerator_t random, cusolverDnHandle_t solver,
               cusparseDnVecDescr_t *vector, float *out, int *info) {
  cublasIsamax(blas, 4, arr, 1, info); // finds host-address
  cublasSetVector(4, 4, out, 1, arr, 1); // finds host-address
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  cublasSscal(blas, 4, &alpha, out, 1); // finds host-address
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST);
  cublasSscal(blas, 4, &alpha, out, 1); // finds host-address
  cufftExecR2C(plan, arr, (cufftComplex *)out); // finds host-address
  curandGenerateUniform(random, global, 4); // finds host-address
  cusolverDnSpotrf(solver, CUBLAS_FILL_MODE_LOWER, 2, global, 2, out, 4, info); // finds host-address
  cusparseCreateDnVec(vector, 4, arr, CUDA_R_32F); // finds host-address
  cublasIsamax(blas, 4, managed, 1, info);
}

void graph(cudaGraph_t graph, cudaGraphNode_t *node, float *out) {
  const float *p = arr;
  void *arguments[] = {&p, &out};
  cudaKernelNodeParams parameters{};
  parameters.func = (void *)take;
  parameters.kernelParams = arguments;
  cudaGraphAddKernelNode(node, graph, nullptr, 0, &parameters); // finds host-address
}
