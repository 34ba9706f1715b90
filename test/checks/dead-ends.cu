// Code behind a place where every path seems to stop does not pass for checked.
// RUN: %verify %s
//--- table.h
#include <cassert>
#include <cstdlib>
static __constant__ float table[4];
static __global__ void use(float *o) { *o = table[0]; }
static float values[8];
#define WORK(count) cudaMemcpyToSymbol(table, values, count), use<<<1, 1>>>(nullptr)
//--- asserts/main.cu
#include "../table.h"
static void check(int size) { assert(size == 4); } // gap budget
int main() { check(8); WORK(32); }
//--- throws/main.cu
#include "../table.h"
static void check(int size) { if (size != 4) throw size; } // gap budget
static void work() { WORK(16); }
int main() { try { check(8); work(); } catch (int) { return 1; } }
//--- waits/main.cu
#include "../table.h"
#include <condition_variable>
static int isReady;
static std::condition_variable changed;
static std::mutex mutex;
int main() {
  std::unique_lock<std::mutex> lock(mutex);
  assert(!isReady);
  while (!isReady) {
    changed.wait(lock);
  } // gap budget
  WORK(32);
}
//--- jumps/main.cu
#include "../table.h"
int main() {
  int left = 1;
again:
  if (left) goto again; // gap budget
  WORK(32);
}
//--- serves/main.cu
#include "../table.h"
int main(int count, char **) {
  const int isTraced = 0;
  while (rand()) WORK(16);
  for (;;) {
    WORK(16);
    if (isTraced) WORK(16);
    if (rand() == count) exit(0);
  }
  cudaDeviceReset();
}
//--- sometimes/main.cu
#include "../table.h"
int main(int count, char **) {
  assert(count > 0);
  if (count > 2) exit(1);
  WORK(32); // finds copy-size
}
//--- last/main.cu
#include "../table.h"
int main() {
  const int isTraced = 0;
  if (isTraced) WORK(16);
  WORK(16);
  exit(0);
  cudaDeviceReset();
}
//--- computed-goto/main.cu
static __constant__ float level[2];
static int interpret(const int *code) {
  static void *table[] = {&&again, &&done};
again:
  goto *table[*code++];
done:
  return 0;
}
int main() {
  const int code[] = {0, 1};
  const float levels[4] = {};
  cudaMemcpyToSymbol(level, levels, interpret(code) ? 4 : 8);
  cudaMemcpyToSymbol(level, levels, sizeof levels); // finds copy-size
}
