// RUN: %verify %s
// flags: -std=c++20
#include <future>
#include <mutex>
#include <thread>
#include <vector>
#define WORK(NAME)                                                                                 \
  __constant__ int NAME;                                                                           \
  __global__ void use_##NAME(int *out) { *out = NAME; }                                            \
  static void with_##NAME(int value) {                                                             \
    cudaMemcpyToSymbol(NAME, &value, sizeof value);                                                \
    use_##NAME<<<1, 1>>>(nullptr);                                                                 \
    cudaDeviceSynchronize();                                                                       \
  }

WORK(a) // finds upload-race
void together() { std::thread first(with_a, 1), second(with_a, 2); first.join(); second.join(); }
WORK(b)
void inTurn() { std::thread(with_b, 1).join(); std::jthread{with_b, 2}; with_b(3); }
WORK(c) // finds upload-race
void pool() {
  std::vector<std::thread> all;
  for (int value : {1, 2})
    all.emplace_back([value] { with_c(value); });
  for (std::thread &each : all)
    each.join();
}
WORK(d)
void guarded() {
  std::mutex mutex;
  std::thread first([&] { std::lock_guard lock(mutex); with_d(1); });
  std::thread second([&] { std::unique_lock lock(mutex); with_d(2); });
  first.join();
  second.join();
}
WORK(e) // finds upload-race
void futures() { auto first = std::async(std::launch::async, with_e, 1), second = std::async(std::launch::async, with_e, 2); }
WORK(f)
void awaited() { std::async(std::launch::async, with_f, 1).get(); std::async(std::launch::async, with_f, 2); with_f(3); }

WORK(g) // finds upload-race
void region(const int *values) {
#pragma omp parallel for
  for (int i = 0; i < 4; ++i)
    with_g(values[i]);
}
WORK(h)
void critical(const int *values) {
#pragma omp parallel for
  for (int i = 0; i < 4; ++i) {
#pragma omp critical
    with_h(values[i]);
  }
}

__constant__ char table[64];
__global__ void use(char *out) { *out = table[0]; }
void result(const char *source) { cudaMemcpyToSymbol(table, source, std::async([] { return 68; }).get()); } // finds copy-size
void once(const char *source) {
  std::once_flag flag;
  int count = 0;
  for (int i = 0; i < 3; ++i)
    std::call_once(flag, [&](int more) { count += more; }, 34);
  cudaMemcpyToSymbol(table, source, count);
  cudaMemcpyToSymbol(table, source, count * 2); // finds copy-size
}
