// nvcc -arch=native -Xcompiler -fPIC,-fvisibility=hidden -lib core.cu -o libcore.a
// nvcc -arch=native -Xcompiler -fPIC -shared settings.cu libcore.a -o libsettings.so
// nvcc -arch=native -Xcompiler -fPIC -shared render.cu libcore.a -o librender.so
// nvcc -arch=native bad.cu ./libsettings.so ./librender.so -o a.out
// Lesson: A static library inside two shared ones
// Outcome: wrong
#include "../../lesson.h"

void configure();
void render(float *answer);

int main() {
  configure();
  float *answer = newAnswer();
  render(answer);
  return verdict(answer, 30);
}
