// RUN: %verify %s
#include <vector>
__constant__ int c, parts[2];
__global__ void use(int *o) { *o = c; }
__global__ void usePart(int *o, int i) { *o = parts[i]; }
static cudaStream_t newStream(unsigned flags = 0) { cudaStream_t s; cudaStreamCreateWithFlags(&s, flags); return s; }
#define UPLOAD(v, s) cudaMemcpyToSymbolAsync(c, v, 4, 0, cudaMemcpyHostToDevice, s)

void twoStreams(int x, int y, int *o) {
  const cudaStream_t a = newStream(), b = newStream();
  UPLOAD(&x, a);
  use<<<1, 1, 0, a>>>(o);
  UPLOAD(&y, b); // finds upload-race
  use<<<1, 1, 0, b>>>(o);
}
void launchElsewhere(int x, int *o) {
  const cudaStream_t a = newStream(cudaStreamNonBlocking), b = newStream(cudaStreamNonBlocking);
  UPLOAD(&x, a); // finds upload-race
  use<<<1, 1, 0, b>>>(o);
}
void pinned(int *o) {
  int *p;
  cudaMallocHost(&p, 4);
  const cudaStream_t a = newStream();
  for (int i = 0; i < 4; ++i) {
    *p = i; // finds upload-race
    UPLOAD(p, a);
    use<<<1, 1, 0, a>>>(o);
  }
}
void capture(int x) {
  cudaStreamBeginCapture(newStream(), cudaStreamCaptureModeGlobal);
  cudaMemcpyToSymbol(c, &x, 4); // finds upload-race
}
struct Once {
  explicit Once(int v) { cudaMemcpyToSymbol(c, &v, 4); } // finds upload-race
  void run(int *o) { use<<<1, 1>>>(o); }
};
void twoObjects(int *o) { Once a(1), b(2); a.run(o); }

void ordered(int x, int y, int *o) {
  const cudaStream_t a = newStream(), b = newStream();
  cudaEvent_t done;
  cudaEventCreate(&done);
  UPLOAD(&x, a);
  use<<<1, 1, 0, a>>>(o);
  cudaEventRecord(done, a);
  cudaStreamWaitEvent(b, done);
  UPLOAD(&y, b);
  use<<<1, 1, 0, b>>>(o);
  cudaStreamSynchronize(b);
  UPLOAD(&x, a);
}
void ownParts(int x, int *o) {
  for (int i = 0; i < 2; ++i) {
    const cudaStream_t s = newStream();
    x += i;
    cudaMemcpyToSymbolAsync(parts, &x, 4, 4 * i, cudaMemcpyHostToDevice, s);
    usePart<<<1, 1, 0, s>>>(o, i);
  }
}
void pageable(int *o) {
  const cudaStream_t a = newStream();
  for (int i = 0; i < 4; ++i) { UPLOAD(&i, a); use<<<1, 1, 0, a>>>(o); }
}
void unknownStreams(int x, int y, int *o, cudaStream_t a, cudaStream_t b) { UPLOAD(&x, a); use<<<1, 1, 0, a>>>(o); UPLOAD(&y, b); }
struct EachTime {
  int v;
  void run(int *o) { cudaMemcpyToSymbol(c, &v, 4); use<<<1, 1>>>(o); }
};
void carefulObjects(int *o) { EachTime a{1}, b{2}; a.run(o); b.run(o); a.run(o); }
struct Override {
  int saved;
  explicit Override(int v) { cudaMemcpyFromSymbol(&saved, c, 4); cudaMemcpyToSymbol(c, &v, 4); }
  ~Override() { cudaMemcpyToSymbol(c, &saved, 4); }
  void run(int *o) { use<<<1, 1>>>(o); }
};
void restored(int *o) { Override outer(1); { Override inner(2); inner.run(o); } outer.run(o); }

void streamsInAVector(int *o) {
  std::vector<cudaStream_t> streams(2);
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  for (int i = 0; i < 2; ++i) {
    UPLOAD(&i, streams[i]); // finds upload-race
    use<<<1, 1, 0, streams[i]>>>(o);
  }
}
