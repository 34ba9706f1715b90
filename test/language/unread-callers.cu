// What a file that names no symbol does can still decide a finding, so it is read.
// RUN: %verify %s
//--- callback/main.cu
__constant__ char table[4];
int count;
void shrink() { count = 4; }
void prepare();
int main(int, char **words) { count = 8; prepare(); cudaMemcpyToSymbol(table, words[0], count); }
//--- callback/prepare.cpp
void shrink();
void prepare() { shrink(); }
//--- thrower/main.cu
__constant__ int c;
__global__ void use(int *o) { *o = c; }
void fail();
int main(int count, char **) {
  try { fail(); cudaMemcpyToSymbol(c, &count, 4); } catch (int) {}
  use<<<1, 1>>>(nullptr); // finds upload-order
}
//--- thrower/fail.cpp
void fail() { throw 1; } // gap budget
//--- started/main.cu
__constant__ float table[4];
__global__ void use(const float *from, float *to) { *to = *from; }
bool isReady = false;
int main() {
  void *where = table;
  if (isReady) cudaGetSymbolAddress(&where, table);
  use<<<1, 1>>>((const float *)where, nullptr); // gap unproven
}
//--- started/start.cpp
extern bool isReady;
static struct Start { Start() { isReady = true; } } start;
//--- pinned/main.cu
__constant__ float table[4];
__global__ void use(float *to) { *to = table[3]; }
float *staging;
void refill();
int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocHost(&staging, sizeof table);
  cudaMemcpyToSymbolAsync(table, staging, sizeof table, 0, cudaMemcpyHostToDevice, stream);
  use<<<1, 1, 0, stream>>>(nullptr);
  refill();
}
//--- pinned/refill.cpp
extern float *staging;
void refill() { staging[3] = 9; } // finds upload-race
//--- no-handler/main.cu
#include <csignal>
__constant__ char table[4];
static int count;
static void shrink(int) { count = 4; }
void failFirst();
int main(int, char **words) {
  try { failFirst(); std::signal(SIGUSR1, shrink); } catch (int) {}
  count = 8;
  cudaMemcpyToSymbol(table, words[0], count); // finds copy-size
}
//--- no-handler/fail.cpp
void failFirst() { throw 1; }
//--- factory/main.cu
struct Gain { float scale, bias; };
__constant__ Gain gain;
__global__ void amplify(float *o) { *o = gain.scale * *o + gain.bias; }
Gain *makeGain();
int main() { cudaMemcpyToSymbol(gain, makeGain(), sizeof gain), amplify<<<1, 1>>>(nullptr); } // finds partial-upload
//--- factory/factory.cpp
struct Gain { float scale, bias; };
Gain *makeGain() { Gain *made = new Gain; made->scale = 2; return made; }
//--- bound/main.cu
__constant__ float taps[16] = {1};
__global__ void sum(float *o, int count) { for (int i = 0; i < count; ++i) *o += taps[i]; } // finds read-bounds
extern const int TapCount;
int main() { sum<<<1, 1>>>(nullptr, TapCount); }
//--- bound/count.cpp
extern const int TapCount = 24;
//--- table-getter/gpu.cu
__constant__ int level;
__global__ void read(int *o) { *o = level; }
void setLevel() { int value = 1; cudaMemcpyToSymbol(level, &value, sizeof value); } // finds upload-order
void readLevel() { read<<<1, 1>>>(nullptr); }
//--- table-getter/table.cpp
void setLevel(), readLevel();
static void (*const table[])() = {setLevel, readLevel};
void (*const *operations())() { return table; }
//--- table-getter/main.cpp
void (*const *operations())();
int main() { operations()[1](), operations()[0](); }
//--- registered/gpu.cu
__constant__ int depth;
__global__ void probe(int *o) { *o = depth; }
void setDepth() { int value = 1; cudaMemcpyToSymbol(depth, &value, sizeof value); }
void (*hook)();
int main() { hook(), probe<<<1, 1>>>(nullptr); }
//--- registered/plugin.cpp
void setDepth();
extern void (*hook)();
static bool isRegistered = (hook = setDepth, true);
//--- after-reset/main.cu
__constant__ int width;
__global__ void measure(int *o) { *o = width; }
void refuse();
int main(int value, char **) {
  cudaMemcpyToSymbol(width, &value, sizeof value), measure<<<1, 1>>>(nullptr);
  cudaDeviceReset(); // finds upload-order
  try { refuse(), cudaMemcpyToSymbol(width, &value, sizeof value); } catch (int) {}
  measure<<<1, 1>>>(nullptr);
}
//--- after-reset/refuse.cpp
void refuse() { throw 1; } // gap budget
//--- before-main/main.cu
__constant__ char table[4];
int count = 4;
int main(int, char **words) { cudaMemcpyToSymbol(table, words[0], count); } // finds copy-size
//--- before-main/start.cpp
extern int count;
__attribute__((constructor)) static void start() { count = 8; }
//--- implicit-destructor/main.cu
static __constant__ float kept;
__global__ void readKept(float *o) { *o = kept; }
#include "task.h"
int main() {
  const float one = 1;
  cudaMemcpyToSymbol(kept, &one, sizeof one);
  Task *task = new Restart;
  task->run();
  delete task;
  readKept<<<1, 1>>>(nullptr);
}
//--- implicit-destructor/task.h
struct Task { virtual ~Task(); virtual void run() = 0; };
struct Restart : Task { void run() override; };
//--- implicit-destructor/task.cu
#include "task.h"
Task::~Task() {}
void Restart::run() { cudaDeviceReset(); } // finds upload-order
//--- specialisation/main.cu
static __constant__ float chosen;
__global__ void readChosen(float *o) { *o = chosen; }
template <class T> void restart();
template <> void restart<int>();
int main() {
  const float one = 1;
  cudaMemcpyToSymbol(chosen, &one, sizeof one);
  restart<int>();
  readChosen<<<1, 1>>>(nullptr);
}
//--- specialisation/restart.cu
template <class T> void restart();
template <> void restart<int>() { cudaDeviceReset(); } // finds upload-order
