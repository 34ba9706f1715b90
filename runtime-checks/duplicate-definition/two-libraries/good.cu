// nvcc -arch=native -Xcompiler -fPIC -shared core.cu -o libcore.so
// nvcc -arch=native -Xcompiler -fPIC -shared settings.cu ./libcore.so -o libsettings.so
// nvcc -arch=native -Xcompiler -fPIC -shared render.cu ./libcore.so -o librender.so
// nvcc -arch=native good.cu ./libsettings.so ./librender.so ./libcore.so -o a.out
// Outcome: right
#include "../../lesson.h"

void configure();
void render(float *answer);

int main() {
  configure();
  float *answer = newAnswer();
  render(answer);
  return verdict(answer, 30);
}
