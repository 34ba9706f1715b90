// A unit is read although no name in it leads straight to a symbol.
// RUN: %verify %s
//--- table.h
static __constant__ float table[4];
static __global__ void use(float *o) { *o = table[0] + table[3]; }
static float values[8];
#define UPLOAD(count) cudaMemcpyToSymbol(table, values, count)
#define LAUNCH use<<<1, 1>>>(nullptr)
//--- interface/engine.h
struct Engine {
  virtual void prepare() = 0;
  virtual void step() = 0;
};
Engine *makeEngine();
//--- interface/engine.cu
#include "../table.h"
#include "engine.h"
namespace {
struct OnGpu : Engine {
  void prepare() override { UPLOAD(16); } // finds upload-order
  void step() override { LAUNCH; }
};
} // namespace
Engine *makeEngine() { return new OnGpu; }
//--- interface/main.cpp
#include "engine.h"
int main() {
  Engine *engine = makeEngine();
  engine->step();
  engine->prepare();
}
//--- instance/filter.h
template <class T> struct Filter { void load(int count); };
template <class T> void filterWith(int count);
//--- instance/filter.cu
#include "../table.h"
#include "filter.h"
template <class T> void Filter<T>::load(int count) { UPLOAD(count * sizeof(T)), LAUNCH; } // finds copy-size
template <class T> void filterWith(int count) { UPLOAD(count * sizeof(T)), LAUNCH; } // finds copy-size
template struct Filter<float>;
template void filterWith<float>(int);
//--- instance/main.cpp
#include "filter.h"
void more();
int main() { Filter<float>().load(8), more(); }
//--- instance/more.cpp
#include "filter.h"
void more() { filterWith<float>(6); }
//--- hidden/session.h
#include <memory>
struct Session {
  Session();
  ~Session();
  struct Inner;
  std::unique_ptr<Inner> inner;
};
//--- hidden/session.cpp
#include "session.h"
void closeDevice();
struct Session::Inner { ~Inner() { closeDevice(); } };
Session::Session() : inner(new Inner) {}
Session::~Session() = default;
//--- hidden/main.cu
#include "../table.h"
#include "session.h"
void closeDevice() { cudaDeviceReset(); } // finds upload-order
int main() {
  UPLOAD(16);
  { Session session; }
  LAUNCH;
}
//--- callback/notify.cu
void restart() { cudaDeviceReset(); } // finds upload-order
void notify(void (*listener)()) { listener(); }
//--- callback/main.cu
#include "../table.h"
void restart(), notify(void (*)());
int main() { UPLOAD(16), notify(restart), LAUNCH; }
//--- loaded/settings.h
struct Settings { float gain, bias; };
void load(Settings &);
//--- loaded/settings.cpp
#include "settings.h"
void load(Settings &settings) { settings.gain = 1; }
//--- loaded/main.cu
#include "settings.h"
__constant__ Settings current;
__global__ void apply(float *o) { *o = *o * current.gain + current.bias; }
int main() {
  Settings settings;
  load(settings);
  cudaMemcpyToSymbol(current, &settings, sizeof settings); // finds partial-upload
  apply<<<1, 1>>>(nullptr);
}
//--- prototype/load.cu
#include "../table.h"
void loadSome(size_t count) { UPLOAD(count), LAUNCH; } // finds copy-size
//--- prototype/main.cpp
#include <opencv2/core.hpp>
void loadSome(size_t count);
int main() { loadSome(32); }
//--- steps/steps.h
extern int stepBytes;
extern void (*steps[2])();
void shrink(), grow();
//--- steps/steps.cpp
#include "steps.h"
void (*steps[2])() = {shrink, grow};
//--- steps/sizes.cpp
#include "steps.h"
int stepBytes;
void shrink() { stepBytes = 16; }
void grow() { stepBytes = 24; }
//--- steps/main.cu
#include "../table.h"
#include "steps.h"
int main() {
  stepBytes = 32;
  steps[0](), UPLOAD(stepBytes);
  steps[1](), UPLOAD(stepBytes); // finds copy-size
}
//--- slot/slot.cpp
const float *&slot() { static const float *held; return held; }
//--- slot/main.cu
#include "../table.h"
const float *&slot();
static __global__ void useThrough(const float *from, float *o) { *o = *from; }
int main() {
  UPLOAD(16);
  slot() = table;
  useThrough<<<1, 1>>>(slot(), nullptr); // finds host-address
}
