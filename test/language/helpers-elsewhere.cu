// A helper in a file that names no symbol can clear a suspect, or supply the fact that convicts.
// RUN: %verify %s
//--- guarded/main.cu
__constant__ float table[4];
void require(bool);
int main(int, char **words) {
  const int count = 8;
  require(count <= 4);
  cudaMemcpyToSymbol(table, words[0], count * sizeof(float));
}
//--- guarded/require.cpp
void require(bool holds) { if (!holds) throw 1; } // gap budget
//--- same-table/main.cu
__constant__ float tap;
__global__ void use(float *o) { *o = tap; }
float weight(int);
struct Filter {
  Filter(int) { const float own = weight(0); cudaMemcpyToSymbol(tap, &own, 4); }
  void run() { use<<<1, 1>>>(nullptr); }
};
int main() { Filter one(1), two(2); one.run(); }
//--- same-table/weight.cpp
float weight(int at) { return at + 1; }
//--- waits/library.cu
__constant__ float staged;
__global__ void use(float *o) { *o = staged; }
void finish(cudaStream_t);
void apply(float value, cudaStream_t stream) {
  cudaMemcpyToSymbolAsync(staged, &value, 4, 0, cudaMemcpyHostToDevice, stream);
  use<<<1, 1, 0, stream>>>(nullptr);
  finish(stream);
}
//--- waits/finish.cpp
#include <cuda_runtime.h>
void finish(cudaStream_t stream) { cudaStreamSynchronize(stream); }
//--- pointer/main.cu
struct View { float *data; };
__constant__ View view;
__global__ void use(float *o) { *o = *view.data; }
float *makeBuffer();
int main() {
  const View own{makeBuffer()};
  cudaMemcpyToSymbol(view, &own, sizeof own); // finds pointer-contents
  use<<<1, 1>>>(nullptr);
}
//--- pointer/buffer.cpp
float *makeBuffer() { return new float[4](); }
//--- lengths/main.cu
#include <vector>
__constant__ float returned[4], counted[4], zeroed[4];
std::vector<float> makeTaps();
int tapCount();
int main() {
  const std::vector<float> taps = makeTaps();
  cudaMemcpyToSymbol(returned, taps.data(), sizeof returned); // finds copy-size
  cudaMemcpyToSymbol(counted, new float[tapCount()](), sizeof counted); // finds copy-size
  cudaMemcpyToSymbol(zeroed, calloc(2, sizeof(float)), sizeof zeroed); // finds copy-size
}
//--- lengths/taps.cpp
#include <vector>
std::vector<float> makeTaps() { return std::vector<float>(2); }
//--- lengths/count.cpp
int tapCount() { return 2; }
//--- flags/main.cu
__constant__ float gain;
__global__ void use(float *o) { *o = gain; }
unsigned streamFlags();
int main() {
  const float values[2] = {1, 2};
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, streamFlags());
  cudaMemcpyToSymbolAsync(gain, values, 4, 0, cudaMemcpyHostToDevice, stream);
  use<<<1, 1, 0, stream>>>(nullptr);
  cudaMemcpyToSymbol(gain, values + 1, 4); // finds upload-race
}
//--- flags/flags.cpp
unsigned streamFlags() { return 1; }
//--- bound/main.cu
struct Shape { int last; };
__constant__ float table[4] = {1};
__global__ void use(float *o, Shape shape) { *o = table[shape.last]; } // finds read-bounds
void measure(Shape &);
int main() { Shape shape; measure(shape); use<<<1, 1>>>(nullptr, shape); }
//--- bound/measure.cpp
struct Shape { int last; };
void measure(Shape &shape) { shape.last = 7; }
//--- operator/main.cu
struct Size { int bytes; };
Size operator*(Size, int);
__constant__ char table[4];
int main(int, char **words) { cudaMemcpyToSymbol(table, words[0], (Size{4} * 2).bytes); } // finds copy-size
//--- operator/size.cpp
struct Size { int bytes; };
Size operator*(Size size, int times) { return {size.bytes * times}; }
//--- address/main.cu
struct Target { void *address; };
__constant__ float table[4];
void fill(const Target &);
int main() { Target target; cudaGetSymbolAddress(&target.address, table); fill(target); }
//--- address/fill.cpp
#include <cuda_runtime.h>
struct Target { void *address; };
void fill(const Target &target) {
  const float values[8] = {};
  cudaMemcpy(target.address, values, sizeof values, cudaMemcpyHostToDevice); // finds copy-size
}
//--- globals/main.cu
#include <vector>
__constant__ float filled[4], listed[4], unset[4];
__global__ void use(float *o) { *o = filled[3] + listed[3] + unset[3]; }
std::vector<float> ones(4, 1.f);
float *numbers = new float[4]{1, 2, 3, 4}, *blank = new float[4];
int main() {
  cudaMemcpyToSymbol(filled, ones.data(), sizeof filled);
  cudaMemcpyToSymbol(listed, numbers, sizeof listed);
  cudaMemcpyToSymbol(unset, blank, sizeof unset); // finds partial-upload
  use<<<1, 1>>>(nullptr);
}
//--- library-globals/library.cu
#include <vector>
__constant__ float taps[4];
__global__ void use(float *o) { *o = taps[3]; }
static const std::vector<float> defaults{1, 2, 3, 4};
void apply() { cudaMemcpyToSymbol(taps, defaults.data(), sizeof taps); use<<<1, 1>>>(nullptr); }
