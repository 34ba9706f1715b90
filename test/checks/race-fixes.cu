// Ways in which real programs keep a symbol from a race, beside the same code without them.
// RUN: %verify %s
//--- system/locks.h
#pragma GCC system_header
class QMutex { public: void lock(); void unlock(); void *inner; };
class QMutexLocker { public: explicit QMutexLocker(QMutex *); ~QMutexLocker(); QMutex *held; };
namespace cv::cuda { void setDevice(int); void setDevicePointer(int); }
//--- gain.h
#include "system/locks.h"
#include <atomic>
#include <semaphore.h>
#include <thread>
extern "C" int omp_get_thread_num();
static __constant__ int gain;
static __global__ void use(int *o) { *o = gain; }
#define UPLOAD(value) cudaMemcpyToSymbol(gain, &value, sizeof(int))
#define WORK(value) UPLOAD(value), use<<<1, 1>>>(nullptr), cudaDeviceSynchronize()
#define TWO_THREADS int main() { std::thread a(job, 0), b(job, 1); a.join(), b.join(); }
//--- locker/main.cu
#include "../gain.h"
static QMutex mutex;
static void job(int value) { QMutexLocker locker(&mutex); WORK(value); }
TWO_THREADS
//--- left-locker/main.cu
#include "../gain.h"
static QMutex mutex;
static void job(int value) { { QMutexLocker locker(&mutex); } WORK(value); } // finds upload-race
TWO_THREADS
//--- spin/main.cu
#include "../gain.h"
static struct Spin {
  void lock() { while (flag.test_and_set()); } // gap unproven
  void unlock() { flag.clear(); }
  std::atomic_flag flag = ATOMIC_FLAG_INIT;
} spin;
static void job(int value) { spin.lock(), WORK(value), spin.unlock(); }
TWO_THREADS
//--- unlocked/main.cu
#include "../gain.h"
static QMutex mutex;
static void job(int value) { mutex.lock(), mutex.unlock(), WORK(value); } // finds upload-race
TWO_THREADS
//--- posted/main.cu
#include "../gain.h"
#include <mutex>
static std::mutex mutex;
static sem_t started;
static void job(int value) { std::lock_guard<std::mutex> guard(mutex); sem_post(&started), WORK(value); }
TWO_THREADS
//--- semaphore/main.cu
#include "../gain.h"
static sem_t turn;
static void job(int value) { sem_wait(&turn), WORK(value), sem_post(&turn); }
TWO_THREADS
//--- library-device/main.cu
#include "../gain.h"
static void job(int value) { cv::cuda::setDevice(value), WORK(value); }
TWO_THREADS
//--- library-pointer/main.cu
#include "../gain.h"
static void job(int value) { cv::cuda::setDevicePointer(value), WORK(value); } // finds upload-race
TWO_THREADS
//--- missing-library/main.cu
// partial
#include <c10/cuda/CUDAGuard.h>
#include "../gain.h"
static void job(int value) {
  c10::cuda::CUDAGuard guard(value);
  WORK(value); // gap unproven
}
TWO_THREADS
//--- thread-flag/main.cu
#include "../gain.h"
static void job(int device) {
  static const int value = 3;
  thread_local bool isUploaded = false;
  cudaSetDevice(device);
  if (!isUploaded) UPLOAD(value), isUploaded = true;
  use<<<1, 1>>>(nullptr);
}
TWO_THREADS
//--- thread-value/main.cu
#include "../gain.h"
static thread_local int count = 8;
static int values[2];
static void job(int) { count *= 2; }
int main() {
  count = 4;
  std::thread(job, 0).join();
  cudaMemcpyToSymbol(gain, values, count);
  std::thread([] { cudaMemcpyToSymbol(gain, values, count); }).join(); // finds copy-size
}
//--- other-threads/main.cu
#include "../gain.h"
int main() {
#pragma omp parallel
  for (int step = 0; step < 4; ++step) {
    int thread = omp_get_thread_num();
    if (thread == 0) continue;
    WORK(thread); // finds upload-race
  }
}
//--- kept-devices/main.cu
#include "../gain.h"
int main() {
#pragma omp parallel
  cudaSetDevice(omp_get_thread_num());
#pragma omp parallel
  { int value = omp_get_thread_num(); WORK(value); }
}
//--- first-thread/main.cu
#include "../gain.h"
int main() {
#pragma omp parallel
  {
    const int thread = omp_get_thread_num();
    for (int step = 0; step < 4; ++step)
      if (thread == 0) WORK(step);
  }
}
//--- assigned/main.cu
#include "../gain.h"
struct Amplifier {
  Amplifier(int value) { UPLOAD(value); }
  void run() { use<<<1, 1>>>(nullptr); }
};
int main() {
  Amplifier amplifier(1);
  amplifier.run();
  amplifier = Amplifier(2);
  amplifier.run();
  Amplifier next(3);
  amplifier = next;
  amplifier.run();
  void replace(Amplifier &, Amplifier &&);
  replace(amplifier, Amplifier(4)); // gap unproven
  amplifier.run();
}
//--- own-assignment/main.cu
#include "../gain.h"
struct Amplifier {
  Amplifier(int value) : kept(value) { UPLOAD(value); }
  void operator=(const Amplifier &other) { kept = other.kept; }
  void run() { use<<<1, 1>>>(nullptr); }
  int kept;
};
int main() { Amplifier first(1), second(2); first = second; first.run(); }
//--- capture.h
#include "gain.h"
#include <cstdlib>
static cudaStream_t stream;
#define CAPTURE(work) cudaGraph_t graph; cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), work, cudaStreamEndCapture(stream, &graph)
//--- warmed/main.cu
#include "../capture.h"
static void step(int value) { static int last; if (value != last) UPLOAD(value), last = value; }
int main() { cudaStreamCreate(&stream), step(1); CAPTURE(step(1)); }
//--- cold/main.cu
#include "../capture.h"
static void step(int value) { if (rand()) UPLOAD(value); } // finds upload-race
int main() { cudaStreamCreate(&stream); CAPTURE(step(1)); }
//--- asks/main.cu
#include "../capture.h"
static void step(int value) {
  cudaStreamCaptureStatus status;
  cudaStreamIsCapturing(stream, &status);
  if (status == cudaStreamCaptureStatusNone) UPLOAD(value);
}
int main() { cudaStreamCreate(&stream); CAPTURE(step(1)); }
//--- settings.h
struct Settings { int id; float taps[4]; int frame; };
static __constant__ Settings settings;
static __global__ void filter(float *o) { for (int i = 0; i < 4; ++i) *o += settings.taps[i]; }
#define STAGE(from, stream) cudaMemcpyToSymbolAsync(settings, from, sizeof settings, 0, cudaMemcpyHostToDevice, stream)
#define FILTER(upload) struct Filter { Filter(int id, float tap) { Settings own{id, {1, 2, 3, tap}, id}; upload; } void run() { filter<<<1, 1>>>(nullptr); } }
//--- unread-id/main.cu
#include "../settings.h"
FILTER(cudaMemcpyToSymbol(settings, &own, sizeof own));
int main() { Filter a(1, 4), b(2, 4); a.run(), b.run(); }
//--- read-tap/main.cu
#include "../settings.h"
FILTER(cudaMemcpyToSymbol(settings, &own, sizeof own)); // finds upload-race
int main() { Filter a(1, 4), b(2, 5); a.run(), b.run(); }
//--- id-read-elsewhere/main.cu
#include "../settings.h"
FILTER(cudaMemcpyToSymbol(settings, &own, sizeof own));
__global__ void tag(int *o) { if (*o) *o = settings.id; }
int main() { Filter a(1, 4), b(2, 4); tag<<<1, 1>>>(nullptr), a.run(), b.run(); }
//--- unread-in-pinned/main.cu
#include "../settings.h"
int main() {
  Settings *pinned;
  cudaStream_t stream;
  cudaMallocHost(&pinned, sizeof *pinned), cudaStreamCreate(&stream);
  *pinned = {1, {1, 2, 3, 4}, 0};
  STAGE(pinned, stream), filter<<<1, 1, 0, stream>>>(nullptr);
  ++pinned->frame;
  pinned->taps[3] = 5; // finds upload-race
}
//--- unread-in-streams/main.cu
#include "../settings.h"
int main() {
  cudaStream_t streams[2];
  cudaStreamCreate(&streams[0]), cudaStreamCreate(&streams[1]);
  for (int id = 0; id < 2; ++id) {
    Settings own{id, {1, 2, 3, 4}, 0};
    STAGE(&own, streams[id]), filter<<<1, 1, 0, streams[id]>>>(nullptr);
  }
}
//--- id-copied-out/main.cu
#include "../settings.h"
FILTER(cudaMemcpyToSymbol(settings, &own, sizeof own));
__global__ void tag(int *o) { memcpy(o, &settings.id, sizeof(int)); }
int main() { Filter a(1, 4), b(2, 4); tag<<<1, 1>>>(nullptr), a.run(), b.run(); }
//--- id-behind-address/main.cu
#include "../settings.h"
FILTER(cudaMemcpyToSymbol(settings, &own, sizeof own));
int main() { void *address; cudaGetSymbolAddress(&address, settings); Filter a(1, 4), b(2, 4); a.run(), b.run(); }
