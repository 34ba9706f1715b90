// The ways in which threads take turns at a symbol, wherever their code stands.
// RUN: %verify %s
//--- job.h
static __constant__ float value;
static __global__ void use(float *o) { *o = value; }
static void stage(float own) {
  cudaMemcpyToSymbol(value, &own, 4);
  use<<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
}
#define TWO_THREADS(job) int main() { std::thread one(job, 1.f), two(job, 2.f); one.join(); two.join(); }
//--- elsewhere/main.cu
#include <thread>
#include "../job.h"
struct Turn { Turn(); ~Turn(); };
void job(float own) { Turn mine; stage(own); }
TWO_THREADS(job)
//--- elsewhere/turn.cpp
#include <mutex>
struct Turn { Turn(); ~Turn(); };
static std::mutex mutex;
Turn::Turn() { mutex.lock(); }
Turn::~Turn() { mutex.unlock(); }
//--- misnamed/main.cu
#include <thread>
__constant__ float value;
__global__ void use(float *o) { *o = value; }
void lockFile();
void job(float own) {
  lockFile();
  cudaMemcpyToSymbol(value, &own, 4); // finds upload-race
  use<<<1, 1>>>(nullptr);
}
int main() { std::thread one(job, 1.f), two(job, 2.f); one.join(); two.join(); }
//--- misnamed/file.cpp
void lockFile() {}
//--- joined/main.cu
#include <thread>
#include "../job.h"
void finish(std::thread &);
int main() { std::thread one(stage, 1.f); finish(one); std::thread two(stage, 2.f); finish(two); }
//--- joined/finish.cpp
#include <thread>
void finish(std::thread &thread) { thread.join(); }
//--- tried/main.cu
#include <mutex>
#include <thread>
#include "../job.h"
std::mutex mutex;
void job(float own) { if (!mutex.try_lock()) return; stage(own); mutex.unlock(); } // gap unproven
TWO_THREADS(job)
//--- both/main.cu
#include <mutex>
#include <thread>
#include "../job.h"
std::mutex left, right;
void job(float own) { std::unique_lock a(left, std::defer_lock), b(right, std::defer_lock); std::lock(a, b); stage(own); } // gap unproven
TWO_THREADS(job)
//--- spun/main.cu
#include <atomic>
#include <thread>
#include "../job.h"
std::atomic_flag busy = ATOMIC_FLAG_INIT;
void job(float own) { while (busy.test_and_set()) {} stage(own); busy.clear(); } // gap unproven
TWO_THREADS(job)
//--- swapped/main.cu
#include <atomic>
#include <thread>
#include "../job.h"
std::atomic<int> busy;
void job(float own) {
  while (busy.exchange(true)) {} // gap unproven
  stage(own);
  busy = false;
}
TWO_THREADS(job)
//--- missing/main.cu
// partial
#include <NoSuchToolkit/Mutex>
#include <thread>
#include "../job.h"
Toolkit::Mutex mutex;
void job(float own) {
  Toolkit::MutexLocker mine(&mutex); // gap unproven
  stage(own);
}
TWO_THREADS(job)
//--- pool.h
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
static std::deque<std::function<void()>> jobs;
static void work() { jobs.front()(); }
//--- pool/main.cu
#include "../pool.h"
#include "../job.h"
int main() {
  std::thread one(work), two(work);
  for (float own : {1, 2})
    jobs.emplace_back([own] { stage(own); }); // gap unproven
  one.join(), two.join();
}
//--- careful-pool/main.cu
#include "../pool.h"
__constant__ float value;
__global__ void use(float *o) { *o = value; }
std::mutex mutex;
int main() {
  std::thread one(work), two(work);
  for (float own : {1, 2})
    jobs.emplace_back([own] { std::lock_guard mine(mutex); cudaMemcpyToSymbol(value, &own, 4); use<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); });
  one.join(), two.join();
}
//--- loggers/main.cu
#include "../pool.h"
#include "../job.h"
#include <cstdio>
static void report() { puts("alive"); }
int main() {
  std::thread one(report), two(report);
  jobs.emplace_back([] { stage(rand()); });
  work();
  one.join(), two.join();
}
//--- read/main.cu
#include <cstdio>
#include <thread>
__constant__ float own[2], common[2];
__global__ void use(float *o) { *o = own[1] + common[1]; }
float settings[2];
void job(const char *name) {
  float values[2];
  fread(values, 4, 2, fopen(name, "rb"));
  cudaMemcpyToSymbol(own, values, 8); // gap unproven
  cudaMemcpyToSymbol(common, settings, 8);
  use<<<1, 1>>>(nullptr);
}
int main(int, char **names) {
  fread(settings, 4, 2, stdin);
  std::thread one(job, names[1]), two(job, names[2]);
  one.join(), two.join();
}
//--- loader/main.cu
#include <thread>
__constant__ float early, late;
__global__ void useEarly(float *o) { *o = early; }
__global__ void useLate(float *o) { *o = late; }
void finish(std::thread &);
int main() {
  const float value = 1;
  std::thread one([&] { cudaMemcpyToSymbol(early, &value, 4); });
  std::thread two([&] { cudaMemcpyToSymbol(late, &value, 4); }); // gap unproven
  finish(one);
  useEarly<<<1, 1>>>(nullptr);
  useLate<<<1, 1>>>(nullptr);
  finish(two);
}
//--- loader/finish.cpp
#include <thread>
void finish(std::thread &thread) { thread.join(); }
