// nvcc -arch=native -lib kernel.cu defaults.cu -o libgain.a
// nvcc -arch=native good.cu -Xlinker --whole-archive,libgain.a,--no-whole-archive -o a.out
// Outcome: right
#include "../../lesson.h"

void amplifyOnDevice(float *answer);

int main() {
  float *answer = newAnswer();
  amplifyOnDevice(answer);
  return verdict(answer, 30);
}
