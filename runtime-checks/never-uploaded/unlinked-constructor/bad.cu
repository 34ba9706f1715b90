// nvcc -arch=native -lib kernel.cu defaults.cu -o libgain.a
// nvcc -arch=native bad.cu libgain.a -o a.out
// Lesson: The upload is in a file that the linker leaves out
// Outcome: wrong
#include "../../lesson.h"

void amplifyOnDevice(float *answer);

int main() {
  float *answer = newAnswer();
  amplifyOnDevice(answer);
  return verdict(answer, 30);
}
