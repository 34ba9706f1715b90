// Turns calls of the driver into the lines of a recording. The runtime makes its work through the
// driver, so this sees the static and the shared runtime alike. It judges nothing.
#pragma once

#include "recorder/Log.h"

#include <array>
#include <cstdint>
#include <optional>

namespace cuconst::recorder {

struct Copy {
  uint64_t destination = 0;
  /// 0 for a fill.
  uint64_t source = 0;
  uint64_t count = 0;
  /// Nothing for a call that is not asynchronous.
  std::optional<uint64_t> stream;
};

struct Launch {
  void *function = nullptr;
  /// The grid and then the block.
  std::array<uint32_t, 6> shape{};
  uint64_t stream = 0;
  void **arguments = nullptr;
};

class Recorder {
public:
  explicit Recorder(const std::string &folder) : log(folder) {}

  /// The call that the next functions describe.
  struct Call {
    void *context = nullptr;
    int status = 0;
    bool hasPerThreadStream = false;
  } call;

  void notePrimaryContext(void *context, int device) { devices[context] = device; }
  /// `query` is the driver's function that has looked the symbol up in that module or library.
  void noteSymbol(const char *query, uint64_t module, const char *name);
  void noteStream(uint64_t handle, bool isBlocking);
  void copy(const Copy &copy);
  void launch(const Launch &launch, const char *kernel);
  /// `kind` is a word of the recording, such as "record".
  void onStream(const char *kind, uint64_t stream, uint64_t event = 0);
  void reset(int device);
  void destroyContext(void *context);

  /// Around a call of the runtime that uploads to the symbol with this address on the host. It may
  /// fail before it reaches the driver.
  void beginUpload() { lastSymbol = {}, hasUploaded = false; }
  void endUpload(uint64_t shadow, uint64_t count, uint64_t offset);

  void beginCapture(uint64_t stream);
  void endCapture(uint64_t stream, uint64_t graph);
  void copyGraph(uint64_t to, uint64_t from);
  void forgetGraph(uint64_t graph) { graphs.erase(graph); }
  void launchGraph(uint64_t graph, uint64_t stream);

  Log log;

private:
  struct Symbol {
    std::string name;
    uint64_t size = 0;
    int64_t device = 0;
  };
  struct Stream {
    uint64_t id = 0;
    bool isBlocking = true;
  };
  /// One line without its stream, as a graph may issue it on any.
  struct Operation {
    std::string kind;
    size_t site = 0;
    int64_t device = 0;
    std::string rest;
    /// For an upload from the host.
    const char *source = nullptr;
    uint64_t count = 0;
    bool isPinned = false;
  };

  int64_t deviceOf(void *context);
  Stream streamOf(uint64_t handle);
  /// Keeps the operation if the stream is being captured, and writes it otherwise.
  void issue(const Operation &operation, uint64_t stream);
  void write(const Operation &operation, Stream stream);
  void noteHostWrites(size_t site);
  const std::vector<size_t> &parameterSizes(void *function);

  std::map<void *, int64_t> devices;
  /// By their addresses on the device, and on the host.
  std::map<uint64_t, Symbol> symbols;
  std::map<uint64_t, std::string> shadows;
  static inline thread_local std::string lastSymbol;
  static inline thread_local bool hasUploaded = false;
  std::map<uint64_t, Stream> streams;
  uint64_t madeStreams = 0;
  std::map<void *, std::vector<size_t>> sizes;
  /// What the pinned sources of uploads held, since the host last waited for the device.
  std::map<const char *, std::string> sources;
  /// By the driver's number of the capture, and by the handle of a graph.
  std::map<uint64_t, std::vector<Operation>> captures;
  std::map<uint64_t, std::vector<Operation>> graphs;
  /// The capture that each stream has begun.
  std::map<uint64_t, uint64_t> capturing;
};

} // namespace cuconst::recorder
