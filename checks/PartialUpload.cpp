#include "analysis/evidence/Check.h"

namespace cuconst {

/// Whether the call gives a value to any of the bytes that are read.
static bool sets(const SymbolCall &call, const SureRead &read) {
  const int64_t begin = std::max(read.begin, *call.offset.value) - *call.offset.value;
  const int64_t end = std::min(read.end - *call.offset.value, *call.count.value);
  return begin < end && llvm::none_of(
                            call.uninitialised,
                            [&](const Bytes &hole) {
                              return *hole.offset <= begin && end <= *hole.offset + *hole.size;
                            });
}

static bool covers(const SymbolCall &call, const SureRead &read) {
  return Bytes{call.offset.value, call.count.value}.overlaps({read.begin, read.end - read.begin});
}

/// As in "'c.drag'" or "element 3 of 'c'".
static std::string partAt(const Symbol &symbol, int64_t offset) {
  const Type &type = symbol.type();
  if (type.isArray && type.elementSize > 0)
    return text("element {0} of '{1}'", offset / type.elementSize, symbol.name());
  const auto after = llvm::partition_point(
      type.members, [&](const Member &member) { return member.offset <= offset; });
  return after == type.members.begin() ? text("byte {0} of '{1}'", offset, symbol.name())
                                       : text("'{0}.{1}'", symbol.name(), std::prev(after)->name);
}

/// The first element or field of a stretch that the kernel uses, and that has this lack.
static std::optional<SureRead> firstPartOf(const DeviceFacts &device, const SureRead &read,
                                           llvm::function_ref<bool(const SureRead &)> lacks) {
  const Type &type = read.symbol->type();
  const int64_t step = type.leaf.kind == Scalar::None ? read.end - read.begin : type.leaf.bytes();
  for (SureRead part = read; part.begin < std::min(read.end, type.size); part.begin = part.end) {
    part.end = std::min(read.end, part.begin + step);
    if (lacks(part) && !device.discards(read.kernel, *read.symbol, part.begin, part.end) &&
        !device.onlyCopies(part))
      return part;
  }
  return std::nullopt;
}

/// Empty unless we know the bytes of each, and each succeeds.
static std::vector<const SymbolCall *> uploadsOf(const Evidence &evidence, const Symbol &symbol) {
  const SymbolUse &use = evidence.host.useOf(symbol);
  if (symbol->hasInitialiser || use.shadowEscapes || !evidence.isSetOnlyByCalls(symbol))
    return {};
  std::vector<const SymbolCall *> uploads;
  for (const size_t index : use.uploads) {
    const SymbolCall &call = evidence.host.symbolCalls[index];
    if (!call.found() || !call.count.value || !call.offset.value)
      return {};
    uploads.push_back(&call);
  }
  return uploads;
}

static bool reportUnset(const Evidence &evidence, const SureRead &read,
                        llvm::ArrayRef<const SymbolCall *> uploads, Findings &out) {
  const Symbol &symbol = *read.symbol;
  const std::optional<SureRead> part =
      firstPartOf(evidence.device, read, [&](const SureRead &each) {
        return llvm::none_of(uploads, [&](const SymbolCall *call) { return sets(*call, each); });
      });
  if (!part || !out.seesAllHostUsesOf(symbol))
    return false;
  const auto *covering =
      llvm::find_if(uploads, [&](const SymbolCall *call) { return covers(*call, *part); });
  const bool isGarbage = covering != uploads.end();
  const SymbolCall &call = isGarbage ? **covering : *uploads.back();
  const std::string name = partAt(symbol, part->begin);
  Finding &finding = out.add(call.address.route.front().location(), &symbol,
                             isGarbage ? text("this uploads uninitialised memory to {0}, which a "
                                              "kernel reads; give it a value on the host",
                                              name)
                                       : text("no upload reaches {0}, so the kernel that reads "
                                              "it gets zero; upload all that is read",
                                              name));
  finding.note(read.where.location(), "read here").warning().rootCauses = {contentsOf(symbol)};
  return true;
}

namespace {

/// A symbol's uploads in `main`, on either side of the last launch that reads it.
struct AroundLastLaunch {
  std::vector<const Event *> before;
  const Event *launch = nullptr;
  std::vector<const Event *> after;
  /// One thread of `main` makes all its uploads and launches, and we know their bytes.
  bool isInFullView = true;
};

} // namespace

/// By the symbols' indices.
static std::map<unsigned, AroundLastLaunch> uploadsAroundLastLaunch(const Evidence &evidence) {
  std::map<unsigned, AroundLastLaunch> bySymbol;
  for (const Trace &trace : evidence.host.traces)
    for (const Event &event : trace.events) {
      const bool isInView = trace.kind == Trace::Main && !event.thread;
      if (const auto *unseen = event.as<event::Unseen>()) {
        for (const unsigned index : unseen->sets | unseen->reads)
          bySymbol[index].isInFullView = false;
      } else if (const auto *upload = event.as<event::Upload>()) {
        if (!upload->symbol)
          return {};
        AroundLastLaunch &uploads = bySymbol[upload->symbol->index];
        uploads.isInFullView &= isInView && upload->bytes.offset && upload->bytes.size;
        uploads.after.push_back(&event);
      } else if (const auto *launch = event.as<event::Launch>()) {
        for (const SymbolRead &read : evidence.device.readsOf(launch->kernel)) {
          AroundLastLaunch &uploads = bySymbol[read.symbol->index];
          uploads.isInFullView &= isInView;
          llvm::append_range(uploads.before, std::exchange(uploads.after, {}));
          uploads.launch = &event;
        }
      }
    }
  return bySymbol;
}

/// Where no part at all comes in time, upload-order speaks.
static bool reportLate(const Evidence &evidence, const SureRead &read,
                       const AroundLastLaunch &uploads, Findings &out) {
  if (!uploads.isInFullView || uploads.before.empty() || uploads.after.empty())
    return false;
  const auto firstToReach = [](llvm::ArrayRef<const Event *> events, const SureRead &part) {
    const auto *found = llvm::find_if(events, [&](const Event *event) {
      return event->upload().bytes.overlaps({part.begin, part.end - part.begin});
    });
    return found == events.end() ? nullptr : *found;
  };
  const event::Launch &launch = *uploads.launch->as<event::Launch>();
  const bool isOfLastLaunch = read.kernel.function == launch.kernel.function &&
                              (!read.launch || read.launch == uploads.launch->site);
  if (!isOfLastLaunch)
    return false;
  const std::optional<SureRead> part =
      firstPartOf(evidence.device, read, [&](const SureRead &each) {
        return !firstToReach(uploads.before, each) && firstToReach(uploads.after, each);
      });
  if (!part || !out.seesAllHostUsesOf(*read.symbol))
    return false;
  out.add(firstToReach(uploads.after, *part)->site.location(), read.symbol,
          text("{0} is first uploaded after the last launch that reads it, so that kernel gets "
               "zero; upload it before the launch",
               partAt(*read.symbol, part->begin)))
      .note(uploads.launch->site.location(), "launched here")
      .note(read.where.location(), "read here")
      .warning()
      .rootCauses = {contentsOf(*read.symbol)};
  return true;
}

static void run(const Evidence &evidence, Findings &out) {
  if (llvm::any_of(evidence.host.symbolCalls, [](const SymbolCall &call) {
        return call.isUpload() && call.address.kind == Pointer::Unknown && !call.callers.empty();
      }))
    return;
  std::map<const Symbol *, std::vector<const SymbolCall *>> uploads;
  std::map<unsigned, AroundLastLaunch> inMain = uploadsAroundLastLaunch(evidence);
  std::set<Location> reported;
  for (const SureRead &read : evidence.device.sureReads) {
    const Symbol &symbol = *read.symbol;
    if (reported.contains(symbol.location()) || !evidence.readerOf(symbol))
      continue;
    const auto [known, isNew] = uploads.try_emplace(&symbol);
    std::vector<const SymbolCall *> &calls = known->second;
    if (isNew)
      calls = uploadsOf(evidence, symbol);
    if (!calls.empty() && (reportUnset(evidence, read, calls, out) ||
                           reportLate(evidence, read, inMain[symbol.index], out)))
      reported.insert(symbol.location());
  }
}

extern const Check PartialUpload{
    "partial-upload",
    "a read of an element or field that no upload sets, or sets from uninitialised memory",
    R"(
An upload that is shorter than what the kernel reads leaves zeros in the rest. A field that the host
never fills is uploaded with whatever the stack held. Both happen when a table or a structure grows,
and no call fails. A part that is uploaded only after the last launch is missing in the same way.
)",
    R"(
- A partial copy, when kernels read only that part or their index is not known.
- Several uploads that each fill a part, and a symbol with an initialiser.
- Padding, fields that no kernel reads, and a part that the kernel replaces in its own copy.
- A whole table or structure that a kernel copies to shared memory, or to a local whose unset part it does not use.
)",
    run};

} // namespace cuconst
