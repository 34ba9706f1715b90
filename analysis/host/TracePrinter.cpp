#include "analysis/host/TracePrinter.h"

#include "analysis/ir/Text.h"

#include "llvm/Support/Path.h"

namespace cuconst {
namespace {

std::string numberOf(std::optional<int64_t> number) {
  return number ? std::to_string(*number) : "?";
}

struct Wording {
  std::string operator()(const event::Upload &what) const {
    return text("upload {0} bytes at {1} of {2}", numberOf(what.bytes.size),
                numberOf(what.bytes.offset), what.symbol ? what.symbol->name() : "?");
  }
  std::string operator()(const event::Launch &what) const { return "launch " + what.kernel->name; }
  std::string operator()(const event::Work &) const { return "work"; }
  std::string operator()(const event::HostWrite &what) const {
    return what.doubt ? "may write a source" : "write a source";
  }
  std::string operator()(const event::OtherUse &) const { return "use a source"; }
  std::string operator()(const event::Assignment &) const { return "assign an object"; }
  std::string operator()(const event::Reset &) const { return "reset"; }
  std::string operator()(const event::WaitForDevice &) const { return "wait for the device"; }
  std::string operator()(const event::WaitForEvent &what) const {
    return text("wait for event {0}", what.event);
  }
  std::string operator()(const event::RecordEvent &what) const {
    return text("record event {0}", what.event);
  }
  std::string operator()(const event::StreamWaitsForEvent &what) const {
    return text("stream waits for event {0}", what.event);
  }
  std::string operator()(const event::BeginCapture &) const { return "begin a capture"; }
  std::string operator()(const event::StartThread &what) const {
    return text("start thread {0}", what.thread);
  }
  std::string operator()(const event::JoinThread &what) const {
    return text("join thread {0}", what.thread);
  }
  std::string operator()(const event::Unseen &what) const {
    return text("unseen code that may set {0} and read {1} ({2})", what.sets.count(),
                what.reads.count(), doubts[what.doubt].message);
  }

  const Table<Doubt> &doubts;
};

} // namespace

void print(const Trace &trace, const Table<Doubt> &doubts, llvm::raw_ostream &out) {
  out << text("trace of {0}{1}\n", trace.root->name, trace.kind == Trace::Alone ? ", alone" : "");
  for (const Event &event : trace.events) {
    const Location where = event.site.location();
    out << text("  {0}:{1}: {2}", llvm::sys::path::filename(where.file.name), where.line,
                std::visit(Wording{doubts}, event.what));
    if (event.stream.id != Stream::Legacy || !event.stream.isKnown)
      out << ", stream " << (event.stream.isKnown ? std::to_string(event.stream.id) : "?");
    if (event.device.number != 0)
      out << ", device " << numberOf(event.device.number);
    if (event.thread)
      out << ", thread " << event.thread;
    if (event.guard)
      out << ", guard " << event.guard;
    out << (event.lock ? ", locked" : "") << (event.blocks ? ", blocks" : "") << "\n";
  }
}

} // namespace cuconst
