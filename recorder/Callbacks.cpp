// Subscribes to CUPTI, and says what each call of the driver means to the recorder.
#include "recorder/Cupti.h"
#include "recorder/Recorder.h"

#include <cstdlib>
#include <dlfcn.h>
#include <mutex>
#include <pthread.h>
#include <string_view>

namespace cuconst::recorder {
namespace {

using Handler = void (*)(Recorder &, Parameters, const CallbackData &);

struct Row {
  /// A name that ends in `*` is a prefix. The first row that matches counts.
  std::string_view name;
  Handler handler = nullptr;
  bool seesFailures = false;
};

template <bool IsAsync> void copy(Recorder &recorder, Parameters given, const CallbackData &) {
  Copy made{given.next(), given.next(), given.next()};
  if (IsAsync)
    made.stream = given.next();
  recorder.copy(made);
}

template <bool IsAsync>
void copyToPeer(Recorder &recorder, Parameters given, const CallbackData &) {
  const std::array words{given.next(), given.next(), given.next(), given.next(), given.next()};
  recorder.copy(
      {words[0], words[2], words[4], IsAsync ? std::optional(given.next()) : std::nullopt});
}

template <class Element, bool IsAsync>
void fill(Recorder &recorder, Parameters given, const CallbackData &) {
  const uint64_t destination = given.next();
  given.next<Element>();
  const uint64_t count = given.next() * sizeof(Element);
  recorder.copy({destination, 0, count, IsAsync ? std::optional(given.next()) : std::nullopt});
}

void lookUp(Recorder &recorder, Parameters given, const CallbackData &data) {
  const std::array words{given.next(), given.next(), given.next()};
  recorder.noteSymbol(data.function, words[2], given.next<const char *>());
}

void readShape(Parameters &given, Launch &launch) {
  launch.shape = given.next<decltype(launch.shape)>();
  given.next<uint32_t>();
  launch.stream = given.next();
}

void launch(Recorder &recorder, Parameters given, const CallbackData &data) {
  Launch made{given.next<void *>()};
  readShape(given, made);
  made.arguments = given.next<void **>();
  recorder.launch(made, data.kernel);
}

void launchConfigured(Recorder &recorder, Parameters given, const CallbackData &data) {
  Parameters configuration(given.next<const void *>());
  Launch made{given.next<void *>()};
  readShape(configuration, made);
  made.arguments = given.next<void **>();
  recorder.launch(made, data.kernel);
}

void waitForDevice(Recorder &recorder, Parameters, const CallbackData &) {
  recorder.onStream("wait-device", 1);
}
void waitForStream(Recorder &recorder, Parameters given, const CallbackData &) {
  recorder.onStream("wait-stream", given.next());
}
void waitForEvent(Recorder &recorder, Parameters given, const CallbackData &) {
  recorder.onStream("wait-event", 1, given.next());
}
void mayWait(Recorder &recorder, Parameters, const CallbackData &) {
  recorder.onStream("may-wait", 1);
}
void unseen(Recorder &recorder, Parameters, const CallbackData &) {
  recorder.onStream("unseen", 1);
}
void copyGraph(Recorder &recorder, Parameters given, const CallbackData &) {
  const uint64_t made = given.result();
  recorder.copyGraph(made, given.next());
}
void forgetGraph(Recorder &recorder, Parameters given, const CallbackData &) {
  recorder.forgetGraph(given.next());
}

constexpr Row Rows[] = {
    {"cuModuleGetGlobal", lookUp},
    {"cuLibraryGetGlobal", lookUp},
    {"cuMemcpy", copy<false>, true},
    {"cuMemcpyHtoD", copy<false>, true},
    {"cuMemcpyDtoH", copy<false>},
    {"cuMemcpyDtoD", copy<false>, true},
    {"cuMemcpyAsync", copy<true>, true},
    {"cuMemcpyHtoDAsync", copy<true>, true},
    {"cuMemcpyDtoHAsync", copy<true>},
    {"cuMemcpyDtoDAsync", copy<true>, true},
    {"cuMemcpyPeer", copyToPeer<false>},
    {"cuMemcpyPeerAsync", copyToPeer<true>},
    {"cuMemsetD8", fill<uint8_t, false>},
    {"cuMemsetD8Async", fill<uint8_t, true>},
    {"cuMemsetD32", fill<uint32_t, false>},
    {"cuMemsetD32Async", fill<uint32_t, true>},
    {"cuMemcpyBatchAsync", unseen},
    {"cuMemcpy*", mayWait},
    {"cuLaunchKernel", launch},
    {"cuLaunchCooperativeKernel", launch},
    {"cuLaunchKernelEx", launchConfigured},
    {"cuLaunchHostFunc", mayWait},
    {"cuStreamAddCallback", mayWait},
    {"cuStreamWaitValue*", mayWait},
    {"cuWaitExternalSemaphoresAsync", mayWait},
    {"cuCtxSynchronize", waitForDevice},
    {"cuMemFree", waitForDevice},
    {"cuMemFreeHost", waitForDevice},
    {"cuMemHostUnregister", waitForDevice},
    {"cuStreamSynchronize", waitForStream},
    {"cuStreamQuery", waitForStream},
    {"cuEventSynchronize", waitForEvent},
    {"cuEventQuery", waitForEvent},
    {"cuEventRecord*",
     [](Recorder &recorder, Parameters given, const CallbackData &) {
       const uint64_t event = given.next();
       recorder.onStream("record", given.next(), event);
     }},
    {"cuStreamWaitEvent",
     [](Recorder &recorder, Parameters given, const CallbackData &) {
       const uint64_t stream = given.next();
       recorder.onStream("stream-waits", stream, given.next());
     }},
    {"cuStreamCreate*",
     [](Recorder &recorder, Parameters given, const CallbackData &) {
       const uint64_t stream = given.result();
       recorder.noteStream(stream, !given.next<uint32_t>());
     }},
    {"cuDevicePrimaryCtxRetain",
     [](Recorder &recorder, Parameters given, const CallbackData &) {
       void *context = *given.next<void **>();
       recorder.notePrimaryContext(context, given.next<int>());
     }},
    {"cuDevicePrimaryCtxReset", [](Recorder &recorder, Parameters given,
                                   const CallbackData &) { recorder.reset(given.next<int>()); }},
    {"cuCtxDestroy", [](Recorder &recorder, Parameters given,
                        const CallbackData &) { recorder.destroyContext(given.next<void *>()); }},
    {"cuStreamBeginCapture*", [](Recorder &recorder, Parameters given,
                                 const CallbackData &) { recorder.beginCapture(given.next()); }},
    {"cuStreamEndCapture",
     [](Recorder &recorder, Parameters given, const CallbackData &) {
       const uint64_t stream = given.next();
       recorder.endCapture(stream, recorder.call.status ? 0 : given.result());
     },
     true},
    {"cuGraphInstantiate*", copyGraph},
    {"cuGraphClone", copyGraph},
    {"cuGraphExecUpdate",
     [](Recorder &recorder, Parameters given, const CallbackData &) {
       const uint64_t executable = given.next();
       recorder.copyGraph(executable, given.next());
     }},
    // A graph that is changed node by node is no longer the one that was captured.
    {"cuGraphAdd*",
     [](Recorder &recorder, Parameters given, const CallbackData &) {
       recorder.forgetGraph(given.next());
       recorder.forgetGraph(given.next());
     }},
    {"cuGraphDestroy", forgetGraph},
    {"cuGraphExecDestroy", forgetGraph},
    {"cuGraphExecMemcpyNodeSetParams", forgetGraph},
    {"cuGraphExecKernelNodeSetParams", forgetGraph},
    {"cuGraphExecNodeSetParams", forgetGraph},
    {"cuGraphNodeSetEnabled", forgetGraph},
    {"cuGraphLaunch",
     [](Recorder &recorder, Parameters given, const CallbackData &) {
       const uint64_t graph = given.next();
       recorder.launchGraph(graph, given.next());
     }},
};

/// The name without a suffix such as `_v2` or `_ptsz` picks the row.
const Row *rowFor(std::string_view function) {
  const std::string_view name = function.substr(0, function.find('_'));
  for (const Row &row : Rows)
    if (row.name.ends_with('*') ? name.starts_with(row.name.substr(0, row.name.size() - 1))
                                : name == row.name)
      return &row;
  return nullptr;
}

/// It is never destroyed, as the runtime makes calls while the process ends.
Recorder *recorder = nullptr;
std::mutex turn;

void onCall(void *, Domain domain, uint32_t, const CallbackData *data) {
  // The recorder's own questions to the driver come here too.
  static thread_local bool isInside = false;
  if (isInside || !recorder || (domain == DriverCalls && !data->isExit))
    return;
  const std::string_view function = data->function;
  const Row *row = domain == DriverCalls ? rowFor(function) : nullptr;
  if (row ? *data->status && !row->seesFailures : !function.starts_with("cudaMemcpyToSymbol"))
    return;
  const std::scoped_lock lock(turn);
  isInside = true;
  recorder->call = {data->context, data->isExit ? *data->status : 0,
                    function.find("_pt") != std::string_view::npos};
  Parameters given(data->parameters);
  if (row) {
    row->handler(*recorder, given, *data);
  } else if (data->isExit) {
    const std::array words{given.next(), given.next(), given.next(), given.next()};
    recorder->endUpload(words[0], words[2], words[3]);
  } else {
    recorder->beginUpload();
  }
  isInside = false;
}

/// The CUPTI that the process has loaded already, as PyTorch does; or else the toolkit's.
void *findInCupti(const char *name) {
  if (void *loaded = dlsym(RTLD_DEFAULT, name))
    return loaded;
  const char *path = std::getenv("CUCONST_CUPTI");
  void *library = path ? dlopen(path, RTLD_NOW) : nullptr;
  return library ? dlsym(library, name) : nullptr;
}

std::string subscribe() {
  auto *start =
      reinterpret_cast<int (*)(void **, decltype(&onCall), void *)>(findInCupti("cuptiSubscribe"));
  auto *enable =
      reinterpret_cast<int (*)(uint32_t, void *, Domain)>(findInCupti("cuptiEnableDomain"));
  if (!start || !enable)
    return "CUPTI was not found; install the toolkit's libcupti, or name its folder in "
           "LD_LIBRARY_PATH";
  void *subscriber = nullptr;
  if (start(&subscriber, onCall, nullptr) || enable(1, subscriber, DriverCalls) ||
      enable(1, subscriber, RuntimeCalls))
    return "CUPTI refused the recorder; it serves one tool at a time, and must suit the driver";
  return "";
}

} // namespace
} // namespace cuconst::recorder

/// The driver calls this in the library that CUDA_INJECTION64_PATH names, when it starts.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __attribute__((visibility("default"))) int InitializeInjection() {
  using namespace cuconst::recorder;
  const char *folder = std::getenv("CUCONST_RECORDINGS");
  if (!folder || recorder)
    return 1;
  recorder = new Recorder(folder);
  // A forked child shares the mapped file, and cannot use its parent's CUDA contexts.
  pthread_atfork(nullptr, nullptr, [] { recorder = nullptr; });
  if (const std::string problem = subscribe(); !problem.empty())
    recorder->log.write("error " + problem);
  return 1;
}
