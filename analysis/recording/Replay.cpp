#include "analysis/recording/Replay.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/recording/SourceIndex.h"

#include "llvm/ADT/StringSwitch.h"

namespace cuconst {
namespace {

using llvm::StringRef;

/// A long run is checked in parts of this many events, which bounds the memory. The uploads that
/// are still in effect go from each part into the next.
constexpr size_t EventsInPart = 4000;
/// cudaErrorStreamCaptureImplicit, and the driver's twin of it.
constexpr int64_t FailsInCapture = 906;

/// The checks that need nothing but events and the sizes of uploads.
bool suitsRecordings(const Check *check) {
  return llvm::is_contained(
      {"copy-size", "never-uploaded", "partial-upload", "upload-order", "upload-race"},
      check->name);
}

int64_t littleEndian(StringRef bytes) {
  uint64_t value = 0;
  std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return static_cast<int64_t>(value);
}

std::string bytesIn(StringRef digits) {
  std::string bytes;
  return digits != "-" && llvm::tryGetFromHex(digits, bytes) ? bytes : "";
}

/// One piece for each element of the symbol. Bytes from the device's memory were not recorded.
Data dataOf(StringRef bytes, int64_t offset, const Symbol &symbol) {
  if (bytes.empty())
    return {.isVolatile = true, .isUnrecorded = true};
  const Scalar leaf = symbol.type().leaf;
  const int64_t step = leaf.kind == Scalar::None ? 4 : std::min<int64_t>(leaf.bytes(), 8);
  Data data{nameHash(bytes), std::vector<Data::Piece>(), true};
  for (int64_t at = 0; at < std::ssize(bytes); at += step) {
    const StringRef piece = bytes.substr(at, step);
    const int64_t bits = littleEndian(piece);
    const int64_t value =
        leaf.kind == Scalar::Signed ? llvm::SignExtend64(bits, 8 * piece.size()) : bits;
    if (bits)
      data.pieces->push_back({{offset + at, offset + at + std::ssize(piece)},
                              combine(bits, 0),
                              true,
                              leaf.isInteger() ? std::optional(value) : std::nullopt});
  }
  return data;
}

class Replay {
public:
  Replay(const Program &program, const Recording &recording, const CheckOptions &options,
         llvm::ArrayRef<const Check *> enabled)
      : program(program), options(options), effects(program, options.host.contracts),
        fromSource(gatherHostFacts(program, effects, options.host)), index(program, recording) {
    llvm::copy_if(enabled, std::back_inserter(checks), suitsRecordings);
    beginPart();
  }

  void read(Fields line) {
    const StringRef kind = line.word();
    const uint64_t stack = line.number();
    Event event{event::Work{}};
    const int64_t device = line.number();
    event.device.number = {0, device, device, device};
    event.stream.id = line.number();
    event.stream.isBlocking = line.number() != 0;
    const uint64_t shape =
        combine(combine(nameHash(kind), stack), combine(device, event.stream.id));
    if (kind == "upload")
      readUpload(line, stack, event, shape);
    else if (kind == "launch")
      readLaunch(line, stack, event, shape);
    else if (kind != "frame" && kind != "line" && kind != "error")
      readOther(kind, line, stack, event, shape);
    if (events().size() >= EventsInPart + carried) {
      checkPart();
      beginPart();
    }
  }

  ReplayResult finish() {
    checkPart();
    result.launched.assign(launched.begin(), launched.end());
    result.matched.assign(matched.begin(), matched.end());
    sortUnique(result.exercised);
    return std::move(result);
  }

private:
  std::vector<Event> &events() { return facts->graphs.front().events; }

  /// A part is checked only if it has two calls in a row that no earlier part had.
  void add(Event event, uint64_t shape) {
    hasNews |= pairs.insert(combine(std::exchange(lastShape, shape), shape) >> 1).second;
    events().push_back(std::move(event));
  }

  size_t addCall(const Symbol &symbol, Site site, int64_t offset, int64_t count) {
    const auto [known, isNew] =
        calls.try_emplace({&symbol, site, offset, count}, facts->symbolCalls.size());
    if (!isNew)
      return known->second;
    SymbolCall call{{.api = findApi("", "cudaMemcpyToSymbol"), .name = "this copy", .site = site}};
    call.address = {.kind = Pointer::Shadow, .symbol = &symbol, .offset = 0, .route = {site}};
    call.count = {.value = count, .meaning = Meaning::Bytes, .most = count};
    call.offset = {.value = offset, .meaning = Meaning::Bytes, .most = offset};
    call.isThroughAddress = true;
    call.positions[static_cast<size_t>(Role::Count)] = 0;
    // With the source's arguments, a finding lands where the static one does, and they merge.
    for (const size_t index : fromSource.useOf(symbol).uploads)
      if (const SymbolCall &spelled = fromSource.symbolCalls[index];
          spelled.site == site && spelled.takes(Role::Count)) {
        call.name = spelled.name;
        call.arguments = spelled.arguments;
        call.positions = spelled.positions;
        call.failure = spelled.failure;
      }
    facts->symbolCalls.push_back(call);
    facts->uses[&symbol].uploads.push_back(known->second);
    facts->uses[&symbol].mayBeSet = true;
    return known->second;
  }

  void readUpload(Fields line, uint64_t stack, Event event, uint64_t shape) {
    const std::vector<const Symbol *> &symbols = index.symbolsNamed(line.word(), stack);
    const int64_t status = line.number();
    event.blocks = line.number();
    const int64_t offset = std::clamp<int64_t>(line.number(), 0, INT32_MAX);
    const int64_t count = std::clamp<int64_t>(line.number(), 0, INT32_MAX);
    const int64_t pinned = line.number();
    if (symbols.size() != 1 || !symbols.front()->isConstant() ||
        symbols.front()->type().size <= 0) {
      event::Unseen unseen;
      for (const Symbol *symbol : symbols)
        unseen.sets.set(symbol->index);
      add(event, shape);
      return addUnseen(std::move(unseen), event, shape);
    }
    const Symbol &symbol = *symbols.front();
    event.site = index.siteOf(stack, false);
    if (!event.site)
      event.site = symbol.site(symbol->place);
    shape = combine(combine(shape, symbol.index), combine(offset, count));
    hasNews |= pairs.insert(shape >> 1).second;
    const size_t call = addCall(symbol, event.site, offset, count);
    // A failed copy sets nothing, unless a check reports the failure itself as the cause.
    const int64_t size = symbol.type().size;
    if (status && status != FailsInCapture && offset + count <= size)
      return;
    event.what = event::Upload{.symbol = &symbol,
                               .bytes = {std::min(offset, size), std::min(offset + count, size)},
                               .data = dataOf(bytesIn(line.word()), offset, symbol),
                               .source = pinned ? bufferAt(pinned) : 0,
                               .sourceBytes = {0, count},
                               .sourceIsPinned = pinned != 0,
                               .call = call};
    add(std::move(event), shape);
  }

  void readLaunch(Fields line, uint64_t stack, Event event, uint64_t shape) {
    const StringRef name = line.word();
    const std::vector<FunctionRef> &kernels = index.kernelsNamed(name, stack);
    launched.insert(name.str());
    if (!kernels.empty())
      matched.insert(name.str());
    if (kernels.size() != 1 || effects.of(*kernels.front().function).reads.empty())
      return add(std::move(event), shape);
    Launch launch{kernels.front(), index.siteOf(stack, true)};
    event.site = launch.site = launch.site ? launch.site : launch.kernel.site();
    const auto [known, isNew] = launches.try_emplace(
        combine(combine(stack, nameHash(name)), nameHash(line.rest)), facts->launches.size());
    event.what = event::Launch{launch.kernel, known->second};
    add(std::move(event), combine(shape, nameHash(name)));
    if (!isNew)
      return;
    for (Extent *extent : {&launch.grid, &launch.block})
      for (auto &size : *extent)
        size = line.number();
    for (const uint32_t position : llvm::seq(launch.kernel->parameterCount)) {
      const std::string bytes = bytesIn(line.word());
      const Type &type =
          launch.kernel.module->types[launch.kernel->locals[Function::parameter(position)].type];
      const int64_t bits = littleEndian(bytes);
      if (std::ssize(bytes) != type.size || !type.members.empty())
        continue;
      if (type.isPointer() && bits)
        launch.pointers.push_back({position, 0, type.size});
      else if (type.leaf.kind != Scalar::Float && type.leaf.kind != Scalar::None)
        launch.arguments.push_back(
            {position, 0, type.size,
             type.leaf.kind == Scalar::Signed ? llvm::SignExtend64(bits, 8 * bytes.size()) : bits});
    }
    facts->launches.push_back(std::move(launch));
  }

  void readOther(StringRef kind, Fields line, uint64_t stack, Event event, uint64_t shape) {
    const int64_t subject = line.number();
    const Handle handle{static_cast<uint64_t>(subject)};
    event.site = index.siteOf(stack, false);
    event.blocks = kind == "wait-stream";
    if (kind == "unseen" || kind == "may-wait") {
      event::Unseen unseen{.mayWait = true};
      for (const Symbol *symbol :
           kind == "unseen" ? program.symbols : std::vector<const Symbol *>())
        unseen.sets.set(symbol->index);
      return addUnseen(std::move(unseen), event, shape);
    }
    if (kind == "write") {
      const int64_t begin = line.number();
      event.what = event::HostWrite{bufferAt(subject), {begin, line.number()}};
    } else {
      event.what = llvm::StringSwitch<decltype(event.what)>(kind)
                       .Case("wait-device", event::WaitForDevice{})
                       .Case("wait-event", event::WaitForEvent{handle})
                       .Case("record", event::RecordEvent{handle})
                       .Case("stream-waits", event::StreamWaitsForEvent{handle})
                       .Case("reset", event::Reset{})
                       .Case("capture", event::BeginCapture{})
                       .Case("end-capture", event::EndCapture{})
                       .Default(event::Work{});
    }
    // Without debug information, a finding at this event points at the latest symbol.
    if (!event.site && !facts->symbolCalls.empty())
      event.site = facts->symbolCalls.back().site;
    add(std::move(event), shape);
  }

  void addUnseen(event::Unseen unseen, Event event, uint64_t shape) {
    maybeSet |= unseen.sets;
    event.what = std::move(unseen);
    event.blocks = false;
    add(std::move(event), shape);
  }

  BufferId bufferAt(int64_t address) {
    return buffers.try_emplace(address, buffers.size() + 1).first->second;
  }

  /// The uploads that no later one and no reset has replaced, in their order.
  std::vector<Event> uploadsInEffect() {
    std::vector<Event> kept;
    std::set<int64_t> reset;
    std::set<std::tuple<const Symbol *, int64_t, int64_t, int64_t>> written;
    for (Event &event : llvm::reverse(events()))
      if (const int64_t device = event.device.number.offset; event.is<event::Reset>())
        reset.insert(device);
      else if (const auto *upload = event.as<event::Upload>();
               upload && !reset.contains(device) &&
               written.emplace(upload->symbol, device, upload->bytes.begin, upload->bytes.end)
                   .second)
        kept.push_back(std::move(event));
    std::ranges::reverse(kept);
    return kept;
  }

  void beginPart() {
    std::vector<Event> earlier = facts ? uploadsInEffect() : std::vector<Event>();
    facts = std::make_unique<HostFacts>();
    facts->isRecorded = true;
    facts->initialData = fromSource.initialData;
    facts->graphs.emplace_back();
    calls = {};
    launches = {};
    buffers = {};
    hasNews = false;
    if (!maybeSet.empty())
      events().push_back({event::Unseen{.sets = maybeSet}});
    for (Event &event : earlier) {
      auto &upload = std::get<event::Upload>(event.what);
      upload.call = addCall(*upload.symbol, event.site, upload.bytes.begin,
                            upload.bytes.end - upload.bytes.begin);
      upload.source = 0;
      event.blocks = true;
      events().push_back(std::move(event));
    }
    carried = events().size();
  }

  void checkPart() {
    if (!hasNews || facts->launches.size() + facts->symbolCalls.size() == 0)
      return;
    facts->graphs.front().root = program.graph.functionRefs().front();
    for (const Symbol *symbol : program.symbols) {
      // The source may have an upload that this run has not reached.
      const SymbolUse &inSource = fromSource.useOf(*symbol);
      SymbolUse &use = facts->uses[symbol];
      use.deadUpload = inSource.uploads.empty()
                           ? inSource.deadUpload
                           : fromSource.symbolCalls[inSource.uploads.front()].site;
      use.mayBeSet |= use.deadUpload || maybeSet.test(symbol->index);
    }
    const Results results(program, options, effects, *facts, {false, options.takesShortcuts});
    for (const Symbol *symbol : program.symbols)
      if (results.readerOf(*symbol))
        result.exercised.push_back(symbol->location());
    sortUnique(result.exercised);
    Findings findings(results, checks);
    for (Finding &finding : findings.all)
      if (reported.emplace(finding.check, finding.where, finding.symbol).second) {
        finding.isObserved = true;
        finding.fix.clear();
        result.findings.push_back(std::move(finding));
      }
  }

  const Program &program;
  const CheckOptions &options;
  const EffectTable effects;
  const HostFacts fromSource;
  SourceIndex index;
  std::vector<const Check *> checks;
  ReplayResult result;
  std::set<std::string> launched;
  std::set<std::string> matched;
  std::set<std::tuple<std::string, Location, std::string>> reported;
  llvm::DenseSet<uint64_t> pairs;
  uint64_t lastShape = 0;
  /// The symbols that a call may have filled whose target is not known.
  VariableSet maybeSet;

  // Of the present part.
  std::unique_ptr<HostFacts> facts;
  size_t carried = 0;
  bool hasNews = false;
  std::map<std::tuple<const Symbol *, Site, int64_t, int64_t>, size_t> calls;
  std::map<uint64_t, size_t> launches;
  std::map<int64_t, BufferId> buffers;
};

} // namespace

ReplayResult replay(const Program &program, const Recording &recording, const CheckOptions &options,
                    llvm::ArrayRef<const Check *> checks) {
  Replay state(program, recording, options, checks);
  forEachLine(recording.path, std::bind_front(&Replay::read, &state));
  return state.finish();
}

} // namespace cuconst
