// nvcc -arch=native bad.cu
// Lesson: A setter that changes only the host's copy
// Outcome: wrong
#include "../../lesson.h"

__constant__ float exposure;

__global__ void expose(float *answer) { *answer = 10 * exposure; }

class Camera {
public:
  Camera() { upload(); }
  void setExposure(float value) {
    stops = value;
  }
  void shoot(float *answer) { expose<<<1, 1>>>(answer); }

private:
  void upload() { cudaMemcpyToSymbol(exposure, &stops, sizeof stops); }

  float stops = 1;
};

int main() {
  Camera camera;
  camera.setExposure(4);
  float *answer = newAnswer();
  camera.shoot(answer);
  return verdict(answer, 40);
}
