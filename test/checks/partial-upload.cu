// RUN: %verify %s
#include <cstdlib>
#include <cstring>
struct Medium { float density; char kind; double speed; };
static __constant__ float tooShort[6], inPieces[6], onlyStart[6], byData[6], withDefaults[3] = {1, 2, 3}, fromHeap[2];
static __constant__ Medium forgotten, unread, zeroed, filledElsewhere;

template <int N> __device__ float sum(const float (&table)[N], int count = N) {
  float total = 0;
  for (int k = 0; k < count; ++k) total += table[k];
  return total;
}
__global__ void tables(float *o, const int *which) {
  *o = sum(tooShort) + sum(inPieces) + sum(onlyStart, 2) + byData[*which] + sum(withDefaults) + sum(fromHeap);
}
__global__ void media(double *o) {
  *o = forgotten.density * forgotten.speed + unread.density + zeroed.speed + filledElsewhere.speed;
}
void fill(Medium *medium);

void mine(unsigned *o), instances();
int main() {
  mine(nullptr), instances();
  const float six[6] = {1, 2, 3, 4, 5, 6};
  cudaMemcpyToSymbol(tooShort, six, 4 * sizeof(float)); // finds partial-upload
  cudaMemcpyToSymbol(inPieces, six, 4 * sizeof(float));
  cudaMemcpyToSymbol(inPieces, six, 2 * sizeof(float), 4 * sizeof(float));
  cudaMemcpyToSymbol(onlyStart, six, 2 * sizeof(float));
  cudaMemcpyToSymbol(byData, six, 2 * sizeof(float)); // gap unproven
  cudaMemcpyToSymbol(withDefaults, six, sizeof(float));
  float *heap = (float *)malloc(2 * sizeof(float));
  heap[0] = 1;
  cudaMemcpyToSymbol(fromHeap, heap, sizeof fromHeap); // finds partial-upload
  tables<<<1, 1>>>(nullptr, nullptr);

  Medium a, b, c, d;
  a.density = b.density = 1;
  memset(&c, 0, sizeof c);
  fill(&d);
  cudaMemcpyToSymbol(forgotten, &a, sizeof a); // finds partial-upload
  cudaMemcpyToSymbol(unread, &b, sizeof b);
  cudaMemcpyToSymbol(zeroed, &c, sizeof c);
  cudaMemcpyToSymbol(filledElsewhere, &d, sizeof d);
  media<<<1, 1>>>(nullptr);
}

static __constant__ unsigned patched[20], usedFirst[20];
__global__ void search(unsigned *o, unsigned nonce) {
  unsigned header[20], other[20];
  for (int i = 0; i < 20; i += 2) *(uint2 *)&header[i] = *(uint2 *)&patched[i];
  for (int i = 0; i < 20; ++i) other[i] = usedFirst[i];
  *o = other[19];
  header[19] = other[19] = nonce;
  for (int i = 0; i < 20; ++i) *o += header[i] + other[i];
}
void mine(unsigned *o) {
  unsigned header[20];
  for (int i = 0; i < 19; ++i) header[i] = i;
  cudaMemcpyToSymbol(patched, header, sizeof header);
  cudaMemcpyToSymbol(usedFirst, header, sizeof header); // finds partial-upload
  search<<<1, 1>>>(o, 7);
}

// Only one of many instances reads the member that no upload reaches.
struct Weights { float early, late; };
static __constant__ Weights ofInstances;
template <int N> __global__ void weigh(float *o) {
  if constexpr (N == 0) *o = ofInstances.late;
  else *o = ofInstances.early;
}
template <int N> void weighUpTo() {
  if constexpr (N > 0) weighUpTo<N - 1>();
  weigh<N><<<1, 32>>>(nullptr);
}
void instances() {
  const float one = 1;
  cudaMemcpyToSymbol(ofInstances, &one, sizeof one); // finds partial-upload
  weighUpTo<20>();
}
