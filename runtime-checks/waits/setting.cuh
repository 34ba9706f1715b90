// What the calls in calls.def work on.
#include <cublas_v2.h>
#include <cuda.h>
#include <cufft.h>

__constant__ float other[4];
__global__ void idle() {}

alignas(4096) float host[1024];
float *device, *pinned, *fresh;
void *address;
int number;
size_t size;
float milliseconds;
cudaStream_t side, made;
cudaEvent_t event, madeEvent;
cudaDeviceProp properties;
cudaFuncAttributes attributes;
cudaPointerAttributes pointerAttributes;
cudaGraph_t graph;
cudaGraphExec_t ready;
cublasHandle_t blas;
cufftHandle plan;
CUdeviceptr driverPointer;

void prepare() {
  cudaMalloc(&device, 4096);
  cudaMallocHost(&pinned, 4096);
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventRecord(event, side);
  cudaGraphCreate(&graph, 0);
  cublasCreate(&blas);
  cufftPlan1d(&plan, 64, CUFFT_C2C, 1);
  cudaDeviceSynchronize();
}
