// RUN: %verify %s
// partial
#include <absent/library.h>
__constant__ char table[64];
__constant__ int curve[256] = {1, 2};
__constant__ int forgotten; // finds never-uploaded
__constant__ int inLostStatement, inLostFunction, inUnknownCall;
__global__ void use(int *out) { *out = table[0] + forgotten + inLostStatement + inLostFunction + inUnknownCall; }

template <class T> __global__ void neverInstantiated(const T *in, T *out) {
  const auto lane = threadIdx.x;
  out[lane] = curve[in[lane]]; // finds divergent-lookup 1..32
}
template <class T, int N> __global__ void uniform(T *out, T which) { out[threadIdx.x] = curve[which] + curve[N]; }

void upload(Tensor given) {
  cudaMemcpyToSymbol(table, given.data(), 68); // finds copy-size
  cudaMemcpyToSymbol(table, absent::source, 72); // finds copy-size
  CHECKED(cudaMemcpyToSymbol(table, undeclared, 8, 60)); // finds copy-size
  cudaMemcpyToSymbol(table, absent::pick<1, 2>, undeclared, 8);
  int count = 68;
  absent::Reader<int>::read(count);
  cudaMemcpyToSymbol(table, given.data(), count);
  absent::Scope scope = [] { absent::run<Real>((Real)inLostStatement); }; // gap parse-error
  absentUpload(inUnknownCall); // gap unseen-code
}
Absent::Result Absent::load() { cudaMemcpyToSymbol(inLostFunction, &value, 4); } // gap parse-error

struct Scores { int match, gap, extend; };
void uploadScores(const Scores *scores) { cudaMemcpyToSymbol(table, &scores->extend, 4); }
void uploadLocal() { AbsentScores local; uploadScores((Scores *)&local); }
void uploadParameter(AbsentScores given) { uploadScores((Scores *)&given); }

int main() {
  uploadLocal(), uploadParameter({});
  upload({});
  use<<<1, 32>>>(nullptr);
}
