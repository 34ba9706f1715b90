// RUN: %verify %s
// flags: -std=c++20
// A model of the standard library gives the true value, or none. `upload` fails above 16 bytes.
#include <cstdarg>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>
__constant__ char small[16];
__constant__ int pair[2];
char source[99];
#define upload(bytes) cudaMemcpyToSymbol(small, source, bytes)

void maps() {
  std::map<std::string, int> byName{{"z", 99}, {"b", 99}, {"a", 16}};
  upload(byName.begin()->second);
  upload(byName.at("z")); // finds copy-size
  const std::string key = "a";
  upload(32 - byName[key.c_str()]);
  std::map<int, int, std::greater<int>> falling{{1, 99}, {2, 16}};
  upload(falling.begin()->second);
  std::unordered_map<int, int> hashed{{1, 99}, {2, 16}};
  upload(hashed.begin()->second);
}

void sequences() {
  upload(std::span<char>(source, 20).subspan(4, std::dynamic_extent).size());
  upload(std::span<char>(source, 20).subspan(3, std::dynamic_extent).size()); // finds copy-size
  const std::vector<char> kept(16);
  const auto copy = std::move(kept);
  upload(32 - kept.size());
  std::vector<int> regrown{1, 2, 99};
  regrown.resize(1);
  regrown.resize(3);
  upload(16 + regrown[2]);
}

void callables(const std::vector<int> &values) {
  int bytes = 99;
  (void)std::accumulate(values.begin(), values.end(), 0, [&](int, int) { return bytes = 16; });
  upload(bytes);
  std::function<int()> first = [next = 16]() mutable { return next++; }, second = first;
  first();
  upload(second());
}

static void fillAndLog(int count, ...) {
  va_list list;
  va_start(list, count);
  *va_arg(list, int *) = 16;
  printf("%d", count);
}
void variadic() {
  int bytes = 99;
  fillAndLog(1, &bytes);
  upload(bytes);
}

__global__ void get(int *out) { *out = pair[0]; }
void serial(int *out) {
#if 0
#pragma omp parallel for
#endif
  for (int i = 0; i < 2; ++i) {
    cudaMemcpyToSymbol(pair, &i, sizeof i);
    get<<<1, 1>>>(out);
  }
}
