// nvcc -arch=native -Xcompiler -fPIC -shared library.cu -o libgain.so
// nvcc -arch=native bad.cu ./libgain.so -o a.out
// Lesson: A shared library's symbol, with the static runtime
// Outcome: cudaErrorInvalidSymbol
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
