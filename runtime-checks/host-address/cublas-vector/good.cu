// nvcc -arch=native good.cu -lcublas
// Outcome: right
#include "../../lesson.h"
#include <cublas_v2.h>

__constant__ float weights[4] = {1, 2, 3, 4};

int main() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  float *onDevice = nullptr;
  cudaGetSymbolAddress((void **)&onDevice, weights);
  float sum = 0;
  cublasSasum(blas, 4, onDevice, 1, &sum);
  return verdict(&sum, 10);
}
