// What goes through `...` may be written there, unless it is printed. The named parameters are still followed.
// RUN: %verify %s
#include <cstdarg>
#include <cstdio>
struct Pair { float first, second; };
static __constant__ Pair byVaArg, byScanf, onlyLogged, byName;
__global__ void add(float *o) { *o = byVaArg.second + byScanf.second + onlyLogged.second + byName.second; }

static void setToOne(int count, ...) {
  va_list list;
  va_start(list, count);
  while (count--) *va_arg(list, float *) = 1;
  va_end(list);
}
static void scan(const char *line, const char *format, ...) {
  va_list list;
  va_start(list, format);
  vsscanf(line, format, list);
  va_end(list);
}
static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
}
static void setFirst(Pair *pair, ...) { pair->first = 1; }

int main(int, char **argv) {
  Pair a, b, c, d;
  setToOne(2, &a.first, &a.second);
  scan(argv[1], "%f %f", &b.first, &b.second);
  c.first = 1;
  say("%p", &c), printf("%p", &c);
  setFirst(&d, c.first);
  cudaMemcpyToSymbol(byVaArg, &a, sizeof a);
  cudaMemcpyToSymbol(byScanf, &b, sizeof b);
  cudaMemcpyToSymbol(onlyLogged, &c, sizeof c); // finds partial-upload
  cudaMemcpyToSymbol(byName, &d, sizeof d); // finds partial-upload
  add<<<1, 1>>>(nullptr);
}
