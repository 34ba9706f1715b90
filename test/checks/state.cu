// Branches, devices, resets, byte ranges and streams combine, and what is not known gives a gap.
// RUN: %verify %s
//--- table.h
#include <cstdlib>
#include <cstring>
#include <string>
static __constant__ float table[2];
static __global__ void use(float *o) { *o = table[0] + table[1]; }
static const float one[2] = {1, 1}, two[2] = {2, 2};
#define UPLOAD cudaMemcpyToSymbol(table, one, sizeof one)
#define UPLOAD_ON(stream, from) cudaMemcpyToSymbolAsync(table, from, 8, 0, cudaMemcpyHostToDevice, stream)
#define LAUNCH use<<<1, 1>>>(nullptr)
static cudaStream_t newStream() { cudaStream_t made; cudaStreamCreate(&made); return made; }
//--- other-arm/main.cu
#include "../table.h"
int main(int count, char **) {
  if (count > 1) UPLOAD;
  else LAUNCH; // finds upload-order
}
//--- same-test/main.cu
#include "../table.h"
int main(int count, char **) {
  if (count > 1) UPLOAD;
  if (count > 2) LAUNCH;
}
//--- flag/main.cu
#include "../table.h"
int main(int count, char **) {
  bool isSet = false;
  if (count > 1) UPLOAD, isSet = true;
  if (!isSet) UPLOAD;
  LAUNCH;
}
//--- unknown-test/main.cu
#include "../table.h"
int main(int, char **words) {
  if (words[0][0] * words[0][1]) UPLOAD; // gap unproven
  LAUNCH;
}
//--- half-on-second-device/main.cu
__constant__ float pair[2];
__global__ void use(float *o) { *o = pair[0] + pair[1]; }
int main() {
  const float values[2] = {1, 2};
  cudaMemcpyToSymbol(pair, values, sizeof values), cudaSetDevice(1);
  cudaMemcpyToSymbol(pair, values, sizeof(float)); // finds partial-upload
  use<<<1, 1>>>(nullptr);
}
//--- reset-of-second-device/main.cu
#include "../table.h"
int main() {
  UPLOAD, cudaSetDevice(1), UPLOAD;
  cudaDeviceReset(); // finds upload-order
  LAUNCH;
}
//--- reset-of-other-device/main.cu
#include "../table.h"
int main() { UPLOAD, cudaSetDevice(1), cudaDeviceReset(), cudaSetDevice(0), LAUNCH; }
//--- reset-before-exit/main.cu
#include "../table.h"
int main(int count, char **) {
  const cudaStream_t s = newStream(), t = newStream();
  UPLOAD_ON(s, one), use<<<1, 1, 0, s>>>(nullptr);
  if (count > 9) cudaDeviceReset(), exit(1);
  UPLOAD_ON(t, two); // finds upload-race
}
//--- overtaken/main.cu
#include "../table.h"
int main() {
  UPLOAD_ON(newStream(), one);
  UPLOAD_ON(newStream(), two); // finds upload-race
  cudaDeviceSynchronize(), LAUNCH;
}
//--- strings/main.cu
#include "../table.h"
static void load(const std::string &mode, int bytes) {
  if (mode == "small") cudaMemcpyToSymbol(table, one, bytes);
}
static void search(const std::string &mode, int bytes) {
  if (mode.find("sm") != std::string::npos) cudaMemcpyToSymbol(table, one, bytes); // gap unproven
}
int main() { load("small", 8), load("large", 64), search("large", 64), LAUNCH; }
//--- not-found/main.cu
#include "../table.h"
int main(int, char **words) {
  if (std::string(words[1]).find("x") == std::string::npos)
    cudaMemcpyToSymbol(table, one, 32); // finds copy-size
}
//--- count-in-symbol/main.cu
__constant__ float taps[4];
__constant__ int count;
__global__ void use(float *o) { for (int i = 0; i <= count; ++i) *o += taps[i]; } // finds read-bounds
int main() {
  const float values[4] = {};
  const int four = 4;
  cudaMemcpyToSymbol(taps, values, sizeof values), cudaMemcpyToSymbol(count, &four, sizeof four);
  use<<<1, 1>>>(nullptr);
}
//--- count-starts-at-zero/main.cu
__constant__ float taps[4];
__constant__ int count = 0;
__global__ void use(float *o) { for (int i = 0; i < count; ++i) *o += taps[i]; }
int main() {
  const float values[4] = {};
  const int four = 4;
  use<<<1, 1>>>(nullptr);
  cudaMemcpyToSymbol(taps, values, sizeof values), cudaMemcpyToSymbol(count, &four, sizeof four);
}
//--- pointer.h
static __constant__ float *data;
static __global__ void use(float *o) { *o = *data; }
static float *newBuffer() { float *made; cudaMalloc(&made, 4); return made; }
//--- freed/main.cu
#include "../pointer.h"
int main() {
  float *buffer = newBuffer();
  cudaMemcpyToSymbol(data, &buffer, sizeof buffer); // finds pointer-contents
  cudaFree(buffer), use<<<1, 1>>>(nullptr);
}
//--- freed-and-replaced/main.cu
#include "../pointer.h"
int main() {
  for (int trip = 0; trip < 3; ++trip) {
    float *buffer = newBuffer();
    cudaMemcpyToSymbol(data, &buffer, sizeof buffer), use<<<1, 1>>>(nullptr), cudaFree(buffer);
  }
}
//--- narrow-member/main.cu
__constant__ int isOn;
struct Options { bool isOn, isLoud, isFast, isLast; };
int main() {
  Options options{};
  cudaMemcpyToSymbol(isOn, &options.isOn, sizeof(int)); // finds copy-size
}
//--- narrow-member-of-caller/api.cu
__constant__ int isOn, isLoud;
struct Options { bool isOn, isFast, isLast; int isLoud; };
void load(const Options *options) {
  cudaMemcpyToSymbol(isOn, &options->isOn, sizeof(int)); // finds copy-size
  cudaMemcpyToSymbol(isLoud, &options->isLoud, sizeof(int));
}
//--- never-instantiated/api.cu
static __constant__ float gain = 1;
template <class T> void setGain(T value) { cudaMemcpyToSymbol(gain, &value, sizeof value); } // gap unseen-code
__global__ void use(float *o) { *o = gain; }
//--- ready-on-a-later-trip/main.cu
#include "../table.h"
int main(int, char **words) {
  for (int trip = 0; words[trip]; ++trip)
    if (words[trip][0] & 1) LAUNCH; // gap unproven
    else UPLOAD;
}
//--- setters/api.cu
static __constant__ float wiped, elsewhere, restored;
__global__ void use(float *o) { *o = wiped + elsewhere + restored; }
void run(float *o) { use<<<1, 1>>>(o); }
void setWiped(float value) { cudaMemcpyToSymbol(wiped, &value, 4), cudaDeviceReset(); } // finds upload-order
void setElsewhere(float value) {
  cudaSetDevice(1);
  cudaMemcpyToSymbol(elsewhere, &value, 4); // finds upload-order
  cudaSetDevice(0);
}
void setRestored(int device, float value) {
  int before;
  cudaGetDevice(&before), cudaSetDevice(device);
  cudaMemcpyToSymbol(restored, &value, 4), cudaSetDevice(before);
}
//--- missing-library/main.cu
#include <glm/glm.hpp> // partial // gap parse-error
struct Shape { float radius, taps[2]; };
__constant__ Shape plain, indexed;
__constant__ float forgotten; // finds never-uploaded
__global__ void use(float *o, int i) {
  o[0] = glm::pow(plain.radius, forgotten);
  o[1] = glm::pow(indexed.taps[i], 2);
}
static void load(float radius) {
  const Shape shape{radius};
  cudaMemcpyToSymbol(plain, &shape, sizeof shape), cudaMemcpyToSymbol(indexed, &shape, sizeof shape);
}
int main() {
  load(1);
  load(glm::pi<float>());
  use<<<1, 1>>>(nullptr, 0);
}
//--- reset-of-each-device/main.cu
#include "../table.h"
int main() {
  int count;
  cudaGetDeviceCount(&count);
  for (int device = 0; device < count; ++device) cudaSetDevice(device), UPLOAD;
  for (int device = 0; device < count; ++device) cudaSetDevice(device), LAUNCH, cudaDeviceReset(); // gap unproven
}
//--- reset-on-last-trip/main.cu
#include "../table.h"
int main(int count, char **) {
  UPLOAD;
  for (int trip = 0; trip < count; ++trip) {
    LAUNCH; // gap unproven
    if (trip == count - 1) cudaDeviceReset();
  }
}
//--- wait-of-other-thread/main.cu
#include "../table.h"
#include <thread>
int main() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  UPLOAD, use<<<1, 1, 0, stream>>>(nullptr);
  std::thread waits([] { cudaDeviceSynchronize(); });
  std::thread uploads([] { cudaMemcpyToSymbol(table, two, sizeof two); }); // finds upload-race
  waits.join(), uploads.join();
}
//--- stream-of-unread-code/main.cu
#include "../table.h"
cudaStream_t makeStream();
int main() {
  const cudaStream_t stream = makeStream();
  UPLOAD_ON(0, one);
  use<<<1, 1, 0, stream>>>(nullptr); // gap unproven
}
//--- overtaken-by-same-data/main.cu
#include "../table.h"
int main() {
  const cudaStream_t s = newStream();
  UPLOAD_ON(s, one), UPLOAD_ON(s, two), UPLOAD_ON(newStream(), two);
  cudaDeviceSynchronize(), LAUNCH;
}
