// nvcc -arch=native bad.cu -lcublas
// Lesson: The symbol as a cuBLAS vector
// Outcome: cudaErrorIllegalAddress
#include "../../lesson.h"
#include <cublas_v2.h>

__constant__ float weights[4] = {1, 2, 3, 4};

int main() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  float sum = 0;
  cublasSasum(blas, 4, weights, 1, &sum);
  return verdict(&sum, 10);
}
