// nvcc -arch=native -cudart shared -Xcompiler -fPIC -shared library.cu -o libgain.so
// nvcc -arch=native -cudart shared good.cu ./libgain.so -o a.out
// Outcome: right
#include "../../lesson.h"

const void *gainSymbol();
void amplifyOnDevice(float *answer);

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gainSymbol(), &value, sizeof value);
  float *answer = newAnswer();
  amplifyOnDevice(answer);
  return verdict(answer, 30);
}
