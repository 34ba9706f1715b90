// A symbol whose type needs a missing header, and one whose first value only the host's pass has.
// RUN: %verify %s
//--- size/main.cu
#include <glm/glm.hpp> // partial
struct Weather { float heat; glm::vec3 wind; };
static __constant__ Weather byType, byPointer;
void upload(const Weather *today) {
  cudaMemcpyToSymbol(byType, today, sizeof(Weather));
  cudaMemcpyToSymbol(byPointer, today, sizeof today); // gap parse-error
}
//--- default/main.cu
#ifdef __CUDA_ARCH__
#define DEFAULT(value)
#else
#define DEFAULT(value) = value
#endif
struct Settings { int count DEFAULT(3); };
static __constant__ Settings settings; // finds never-uploaded
__global__ void fill(int *o) { *o = settings.count; }
int main() { fill<<<1, 1>>>(nullptr); }
