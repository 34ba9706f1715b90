#include "analysis/events/GraphPrinter.h"

#include "analysis/ir/Text.h"

#include "llvm/Support/Path.h"

namespace cuconst {
namespace {

std::string nameOf(Handle handle) {
  if (handle.origin == Handle::Made)
    return std::to_string(handle.id);
  return handle.isCallers() ? "of the caller" : "?";
}

struct Wording {
  std::string operator()(const event::Upload &what) const {
    return text("upload {0} bytes at {1} of {2}",
                what.hasFixedSize && what.hasFixedOffset
                    ? std::to_string(what.bytes.end - what.bytes.begin)
                    : "?",
                what.hasFixedOffset ? std::to_string(what.bytes.begin) : "?",
                what.symbol ? what.symbol->name() : "?");
  }
  std::string operator()(const event::Launch &what) const { return "launch " + what.kernel->name; }
  std::string operator()(const event::Work &) const { return "work"; }
  std::string operator()(const event::HostWrite &what) const {
    return what.isPossibleOnly ? "may write a source" : "write a source";
  }
  std::string operator()(const event::OtherUse &) const { return "use a source"; }
  std::string operator()(const event::Assignment &) const { return "assign an object"; }
  std::string operator()(const event::Return &) const { return "return"; }
  std::string operator()(const event::Reset &) const { return "reset"; }
  std::string operator()(const event::WaitForDevice &) const { return "wait for the device"; }
  std::string operator()(const event::WaitForEvent &what) const {
    return text("wait for event {0}", nameOf(what.event));
  }
  std::string operator()(const event::RecordEvent &what) const {
    return text("record event {0}", nameOf(what.event));
  }
  std::string operator()(const event::StreamWaitsForEvent &what) const {
    return text("stream waits for event {0}", nameOf(what.event));
  }
  std::string operator()(const event::BeginCapture &) const { return "begin a capture"; }
  std::string operator()(const event::EndCapture &) const { return "end the capture"; }
  std::string operator()(const event::Free &) const { return "free"; }
  std::string operator()(const event::StartThread &what) const {
    return text("start thread {0}", what.thread);
  }
  std::string operator()(const event::JoinThread &what) const {
    return text("join thread {0}", what.thread);
  }
  std::string operator()(const event::Unseen &what) const {
    return text("unseen code that may set {0} and read {1} ({2})", what.sets.count(),
                what.reads.count(), reasons[what.reason].message);
  }

  const Table<Reason> &reasons;
};

} // namespace

void print(const EventGraph &graph, const Table<Reason> &reasons, llvm::raw_ostream &out) {
  out << text("trace of {0}{1}\n", graph.root->name,
              graph.kind == EventGraph::Isolated ? ", isolated" : "");
  // Events with the same number happen on the same paths.
  llvm::DenseMap<uint32_t, size_t> numbers;
  for (const Event &event : graph.events) {
    const Location where = event.site.location();
    out << text("  {0}:{1}: {2}", llvm::sys::path::filename(where.file.name), where.line,
                std::visit(Wording{reasons}, event.what));
    if (event.stream.id != Stream::Legacy)
      out << ", stream " << nameOf(event.stream);
    if (const std::optional<int64_t> device = event.device.value(); device != 0)
      out << ", device " << (device ? std::to_string(*device) : "?");
    if (event.thread)
      out << ", thread " << event.thread;
    if (event.call)
      out << ", second call";
    if (event.condition != Always)
      out << ", path "
          << numbers.try_emplace(event.condition.handle, numbers.size() + 1).first->second;
    out << (event.locks.hold ? ", locked" : "") << (event.blocks ? ", blocks" : "") << "\n";
  }
}

} // namespace cuconst
