#include "recorder/Recorder.h"

#include <cstring>
#include <dlfcn.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace cuconst::recorder {
namespace {

using std::to_string;

constexpr uint64_t PerThreadStream = 2;
constexpr uint64_t MaxUploadBytes = 65536;
constexpr size_t MaxWatchedSources = 16;
constexpr size_t MaxScalarBytes = 8;

/// Gives a status that is not 0 if the driver lacks the function.
template <class... Arguments> int callDriver(const char *name, Arguments... arguments) {
  static void *const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  void *function = dlsym(driver ? driver : RTLD_DEFAULT, name);
  return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
}

enum class Memory : uint8_t { Pageable, Pinned, Device };

Memory memoryAt(uint64_t address) {
  constexpr int TypeAttribute = 2;
  unsigned type = 0;
  callDriver("cuPointerGetAttribute", &type, TypeAttribute, address);
  return type == 0 ? Memory::Pageable : type == 1 ? Memory::Pinned : Memory::Device;
}

/// The program may have unmapped the memory, so the kernel reads it for us. Empty if it cannot.
std::string readSafely(const char *address, size_t count) {
  std::string bytes(count, '\0');
  const iovec to{bytes.data(), count};
  const iovec from{const_cast<char *>(address), count};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == static_cast<ssize_t>(count) ? bytes
                                                                                        : "";
}

std::string inHex(const std::string &bytes) {
  std::string digits = bytes.empty() ? "-" : "";
  for (const unsigned char byte : bytes)
    digits += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return digits;
}

/// The driver's number for the capture that the stream is in; 0 if it is in none.
uint64_t captureOf(uint64_t stream) {
  int state = 0;
  uint64_t id = 0;
  const void *none = nullptr;
  callDriver("cuStreamGetCaptureInfo_v2", stream, &state, &id, none, none, none);
  return state == 1 ? id : 0;
}

} // namespace

/// A context other than a device's primary one has symbols of its own, and gets a negative number.
int64_t Recorder::deviceOf(void *context) {
  return devices.try_emplace(context, -static_cast<int64_t>(devices.size()) - 1).first->second;
}

Recorder::Stream Recorder::streamOf(uint64_t handle) {
  if (handle == PerThreadStream || (!handle && call.hasPerThreadStream))
    return {(uint64_t{1} << 40) + syscall(SYS_gettid)};
  return handle > PerThreadStream ? streams.try_emplace(handle, handle, true).first->second
                                  : Stream();
}

void Recorder::noteStream(uint64_t handle, bool isBlocking) {
  streams[handle] = {++madeStreams, isBlocking};
}

/// The program may have asked for only one of the address and the size, so this asks again.
void Recorder::noteSymbol(const char *query, uint64_t module, const char *name) {
  lastSymbol = name;
  uint64_t address = 0;
  uint64_t size = 0;
  if (!callDriver(query, &address, &size, module, name))
    symbols[address] = {name, size, deviceOf(call.context)};
}

/// The host's stores are not calls. They show as a source that has changed since the last call.
void Recorder::noteHostWrites(size_t site) {
  std::erase_if(sources, [&](const auto &source) {
    const auto &[address, before] = source;
    const std::string now = readSafely(address, before.size());
    for (size_t at = 0; at < now.size(); ++at) {
      const size_t begin = at;
      while (at < now.size() && now[at] != before[at])
        ++at;
      if (at > begin)
        log.write("write " + to_string(site) + " 0 0 1 " +
                  to_string(reinterpret_cast<uintptr_t>(address)) + " " + to_string(begin) + " " +
                  to_string(at));
    }
    return now != before;
  });
}

void Recorder::write(const Operation &operation, Stream stream) {
  noteHostWrites(operation.site);
  std::string line = operation.kind + " " + to_string(operation.site) + " " +
                     to_string(operation.device) + " " + to_string(stream.id) +
                     (stream.isBlocking ? " 1 " : " 0 ") + operation.rest;
  if (operation.kind == "upload") {
    const std::string bytes = operation.source ? readSafely(operation.source, operation.count) : "";
    line += " " +
            to_string(operation.isPinned ? reinterpret_cast<uintptr_t>(operation.source) : 0) +
            " " + inHex(bytes);
    if (operation.isPinned && sources.size() < MaxWatchedSources)
      sources[operation.source] = bytes;
  }
  log.write(line);
  if (operation.kind == "wait-device")
    sources.clear();
}

void Recorder::issue(const Operation &operation, uint64_t stream) {
  if (!stream && call.hasPerThreadStream)
    stream = PerThreadStream;
  if (const uint64_t capture =
          capturing.empty() || stream < PerThreadStream ? 0 : captureOf(stream))
    captures[capture].push_back(operation);
  else
    write(operation, streamOf(stream));
}

void Recorder::onStream(const char *kind, uint64_t stream, uint64_t event) {
  // Only a capture that fails, or a write that comes too early, is reported at such a call.
  const bool needsSite = !sources.empty() || !std::strcmp(kind, "capture");
  issue({kind, needsSite ? log.site() : 0, deviceOf(call.context), to_string(event)}, stream);
}

void Recorder::copy(const Copy &copy) {
  const bool isFromHost = copy.source && memoryAt(copy.source) != Memory::Device;
  auto target = symbols.upper_bound(copy.destination);
  if (target == symbols.begin() ||
      (--target, copy.destination >= target->first + target->second.size)) {
    const Memory to = memoryAt(copy.destination);
    // A download is no store of the host's.
    if (to == Memory::Pinned)
      sources.clear();
    const bool blocks = copy.stream ? to == Memory::Pageable : isFromHost || to != Memory::Device;
    if (!call.status)
      onStream(blocks ? "wait-stream" : "work", copy.stream.value_or(0));
    return;
  }
  hasUploaded = true;
  const auto &[address, symbol] = *target;
  const bool isRead = isFromHost && !call.status && copy.count <= MaxUploadBytes;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver gives both ends as numbers
  const char *source = isRead ? reinterpret_cast<const char *>(copy.source) : nullptr;
  issue({"upload", log.site(), symbol.device,
         symbol.name + " " + to_string(call.status) + (!copy.stream && isFromHost ? " 1 " : " 0 ") +
             to_string(copy.destination - address) + " " + to_string(copy.count),
         source, copy.count, isRead && copy.stream && memoryAt(copy.source) == Memory::Pinned},
        copy.stream.value_or(0));
}

void Recorder::endUpload(uint64_t shadow, uint64_t count, uint64_t offset) {
  if (!lastSymbol.empty())
    shadows[shadow] = lastSymbol;
  if (call.status && !hasUploaded && shadows.contains(shadow))
    write({"upload", log.site(), deviceOf(call.context),
           shadows[shadow] + " " + to_string(call.status) + " 1 " + to_string(offset) + " " +
               to_string(count)},
          {});
}

const std::vector<size_t> &Recorder::parameterSizes(void *function) {
  const auto [known, isNew] = sizes.try_emplace(function);
  // The runtime launches a CUkernel in the place of a CUfunction.
  for (const char *query : {"cuKernelGetParamInfo", "cuFuncGetParamInfo"})
    if (size_t offset = 0, size = 0; isNew && known->second.empty())
      while (!callDriver(query, function, known->second.size(), &offset, &size))
        known->second.push_back(size);
  return known->second;
}

void Recorder::launch(const Launch &launch, const char *kernel) {
  std::string rest = kernel && *kernel ? kernel : "?";
  for (const uint32_t size : launch.shape)
    rest += " " + to_string(size);
  void **argument = launch.arguments;
  if (argument)
    for (const size_t size : parameterSizes(launch.function))
      rest +=
          " " + inHex({static_cast<const char *>(*argument++), size <= MaxScalarBytes ? size : 0});
  issue({"launch", log.site(), deviceOf(call.context), rest}, launch.stream);
}

void Recorder::reset(int device) {
  std::erase_if(symbols, [&](const auto &entry) { return entry.second.device == device; });
  sources.clear();
  sizes.clear();
  write({"reset", log.site(), device, "0"}, {});
}

void Recorder::destroyContext(void *context) {
  if (devices.contains(context) && devices[context] < 0)
    reset(static_cast<int>(devices[context]));
}

void Recorder::beginCapture(uint64_t stream) {
  onStream("capture", stream);
  capturing[stream] = captureOf(!stream && call.hasPerThreadStream ? PerThreadStream : stream);
}

void Recorder::endCapture(uint64_t stream, uint64_t graph) {
  graphs[graph] = std::move(captures[capturing[stream]]);
  captures.erase(capturing[stream]);
  capturing.erase(stream);
  onStream("end-capture", stream);
}

void Recorder::copyGraph(uint64_t to, uint64_t from) {
  if (graphs.contains(from))
    graphs[to] = graphs[from];
  else
    graphs.erase(to);
}

/// The captured work goes onto the launch's stream, in the order in which it was captured.
void Recorder::launchGraph(uint64_t graph, uint64_t stream) {
  if (!graphs.contains(graph))
    return onStream("unseen", stream);
  const size_t site = log.site();
  for (Operation operation : graphs[graph]) {
    if (operation.kind == "launch")
      operation.site = site;
    issue(operation, stream);
  }
}

} // namespace cuconst::recorder
