// Prints, for each call in calls.def, whether it waits for a kernel on another stream: first for one
// on a blocking stream, then for one on a non-blocking stream.
#include "../lesson.h"
#include "setting.cuh"

__global__ void busy() { takeTime(); }

template <class Before, class Call> void measure(const char *text, Before before, Call call) {
  // The first call may have to load code, which always waits.
  before();
  const int status = call();
  std::printf("%s\t%d", text, status);
  for (const unsigned flags : {cudaStreamDefault, cudaStreamNonBlocking}) {
    cudaStream_t elsewhere;
    cudaStreamCreateWithFlags(&elsewhere, flags);
    before();
    cudaDeviceSynchronize();
    busy<<<1, 1, 0, elsewhere>>>();
    call();
    std::printf("\t%s", cudaStreamQuery(elsewhere) == cudaSuccess ? "waits" : "returns");
    cudaDeviceSynchronize();
    cudaStreamDestroy(elsewhere);
  }
  std::puts("");
}

int main() {
  prepare();
#define CALL(before, call) measure(#before "\t" #call, [] { before; }, [] { return int(call); });
#include "calls.def"
}
