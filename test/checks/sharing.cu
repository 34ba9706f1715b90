// RUN: %verify %s
//--- library/api.cu
#include <mutex>
static __constant__ float staged, table[2], locked, awaited, ofObject, again, perDevice, onceForAll;
#define KERNEL(name, value) __global__ void name(float *o) { *o = value; }
KERNEL(readStaged, staged) KERNEL(readTable, table[0]) KERNEL(readLocked, locked) KERNEL(readAwaited, awaited)
KERNEL(readObject, ofObject) KERNEL(readAgain, again) KERNEL(readPerDevice, perDevice) KERNEL(readOnce, onceForAll)

void stage(float value, float *o, cudaStream_t stream) {
  cudaMemcpyToSymbolAsync(staged, &value, 4, 0, cudaMemcpyHostToDevice, stream); // finds upload-race
  readStaged<<<1, 1, 0, stream>>>(o);
}
void sameTable(float *o, cudaStream_t stream) {
  const float values[2] = {1, 2};
  cudaMemcpyToSymbolAsync(table, values, 8, 0, cudaMemcpyHostToDevice, stream);
  readTable<<<1, 1, 0, stream>>>(o);
}
void underLock(float value, float *o, cudaStream_t stream) {
  static std::mutex mutex;
  const std::lock_guard<std::mutex> guard(mutex);
  cudaMemcpyToSymbolAsync(locked, &value, 4, 0, cudaMemcpyHostToDevice, stream);
  readLocked<<<1, 1, 0, stream>>>(o);
  cudaStreamSynchronize(stream);
}
void waitsForItself(float value, float *o, cudaStream_t stream) {
  cudaMemcpyToSymbolAsync(awaited, &value, 4, 0, cudaMemcpyHostToDevice, stream);
  readAwaited<<<1, 1, 0, stream>>>(o);
  cudaStreamSynchronize(stream);
}

static cudaStream_t streamOfDevice[8];
void onOwnDevice(int device, float value, float *o) {
  cudaMemcpyToSymbolAsync(awaited, &value, 4, 0, cudaMemcpyHostToDevice, streamOfDevice[device]);
  readAwaited<<<1, 1, 0, streamOfDevice[device]>>>(o);
  cudaDeviceSynchronize();
}
void makeStream(int device) { cudaStreamCreate(&streamOfDevice[device]); }

struct Filter { Filter(float); void run(float *); };
Filter::Filter(float value) { cudaMemcpyToSymbol(ofObject, &value, 4); } // finds upload-race
void Filter::run(float *o) { readObject<<<1, 1>>>(o); }
struct Careful { Careful(float); void run(float *); float kept; };
Careful::Careful(float value) : kept(value) { cudaMemcpyToSymbol(again, &kept, 4); }
void Careful::run(float *o) { cudaMemcpyToSymbol(again, &kept, 4); readAgain<<<1, 1>>>(o); }

void onDevice(int device, float *o) {
  const float value = 1;
  static bool isDone, isDoneOn[8];
  cudaSetDevice(device);
  if (!isDone) cudaMemcpyToSymbol(onceForAll, &value, 4); // finds upload-order
  if (!isDoneOn[device]) cudaMemcpyToSymbol(perDevice, &value, 4); // gap unproven
  isDone = true, isDoneOn[device] = true;
  readOnce<<<1, 1>>>(o);
  readPerDevice<<<1, 1>>>(o);
}

//--- threads/main.cu
#include <mutex>
#include <thread>
__constant__ float own, same, locked, inTurn, ownDevice, a, b, c;
#define WORK(symbol) __global__ void symbol##Read(float *o) { *o = symbol; } static void symbol##Work(float value)
#define RUN(symbol) symbol##Read<<<1, 1>>>(nullptr); cudaDeviceSynchronize()
static std::mutex mutex;
WORK(own) { cudaMemcpyToSymbol(own, &value, 4); RUN(own); } // finds upload-race
WORK(same) { cudaMemcpyToSymbol(same, &value, 4); RUN(same); }
WORK(locked) { std::lock_guard<std::mutex> guard(mutex); cudaMemcpyToSymbol(locked, &value, 4); RUN(locked); }
WORK(inTurn) { cudaMemcpyToSymbol(inTurn, &value, 4); RUN(inTurn); }
WORK(ownDevice) { cudaSetDevice(value > 1); cudaMemcpyToSymbol(ownDevice, &value, 4); RUN(ownDevice); }
static void both(void (*work)(float), float x, float y) {
  std::thread one(work, x), two(work, y);
  one.join();
  two.join();
}
__global__ void readThree(float *o) { *o = a + b + c; }
int main() {
  both(ownWork, 1, 2);
  both(sameWork, 1, 1);
  both(lockedWork, 1, 2);
  both(ownDeviceWork, 1, 2);
  std::thread(inTurnWork, 1.f).join();
  std::thread(inTurnWork, 2.f).join();

  // One missing wait is one finding.
  cudaStream_t streams[3];
  for (cudaStream_t &each : streams) cudaStreamCreate(&each);
  for (int i = 0; i < 3; ++i) {
    const float value = i;
    cudaMemcpyToSymbolAsync(a, &value, 4, 0, cudaMemcpyHostToDevice, streams[i]); // finds upload-race
    cudaMemcpyToSymbolAsync(b, &value, 4, 0, cudaMemcpyHostToDevice, streams[i]);
    cudaMemcpyToSymbolAsync(c, &value, 4, 0, cudaMemcpyHostToDevice, streams[i]);
    readThree<<<1, 1, 0, streams[i]>>>(nullptr);
  }
}
