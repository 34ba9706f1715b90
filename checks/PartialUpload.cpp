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

/// The first element or field of a stretch that no upload sets.
static std::optional<SureRead> unsetPartOf(const DeviceFacts &device, const SureRead &read,
                                           llvm::ArrayRef<const SymbolCall *> uploads) {
  const Type &type = read.symbol->type();
  const int64_t step = type.leaf.kind == Scalar::None ? read.end - read.begin : type.leaf.bytes();
  for (SureRead part = read; part.begin < std::min(read.end, type.size); part.begin = part.end) {
    part.end = std::min(read.end, part.begin + step);
    if (llvm::none_of(uploads, [&](const SymbolCall *call) { return sets(*call, part); }) &&
        !device.discards(read.kernel, *read.symbol, part.begin, part.end) &&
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

static void run(const Evidence &evidence, Findings &out) {
  if (llvm::any_of(evidence.host.symbolCalls, [](const SymbolCall &call) {
        return call.isUpload() && call.address.kind == Pointer::Unknown && !call.callers.empty();
      }))
    return;
  std::map<const Symbol *, std::vector<const SymbolCall *>> uploads;
  // A wrong count or type has been reported, and explains the rest.
  std::set<Location> reported;
  for (const Finding &finding : out.all)
    reported.insert(finding.declaration);
  for (const SureRead &read : evidence.device.sureReads) {
    const Symbol &symbol = *read.symbol;
    if (reported.contains(symbol.location()) || !evidence.readerOf(symbol))
      continue;
    const auto [known, isNew] = uploads.try_emplace(&symbol);
    if (isNew)
      known->second = uploadsOf(evidence, symbol);
    const std::optional<SureRead> part =
        known->second.empty() ? std::nullopt : unsetPartOf(evidence.device, read, known->second);
    if (!part || !out.seesAllHostUsesOf(symbol))
      continue;
    reported.insert(symbol.location());
    const auto covering =
        llvm::find_if(known->second, [&](const SymbolCall *call) { return covers(*call, *part); });
    const bool isGarbage = covering != known->second.end();
    const SymbolCall &call = isGarbage ? **covering : *known->second.back();
    const std::string name = partAt(symbol, part->begin);
    Finding &finding = out.add(call.address.route.front().location(), &symbol,
                               isGarbage ? text("this uploads uninitialised memory to {0}, which a "
                                                "kernel reads; give it a value on the host",
                                                name)
                                         : text("no upload reaches {0}, so the kernel that reads "
                                                "it gets zero; upload all that is read",
                                                name));
    finding.note(read.where.location(), "read here").warning();
  }
}

extern const Check PartialUpload{
    "partial-upload",
    "a read of an element or field that no upload sets, or sets from uninitialised memory",
    R"(
An upload that is shorter than what the kernel reads leaves zeros in the rest. A field that the host
never fills is uploaded with whatever the stack held. Both happen when a table or a structure grows,
and no call fails.
)",
    R"(
- A partial copy, when kernels read only that part or their index is not known.
- Several uploads that each fill a part, and a symbol with an initialiser.
- Padding, fields that no kernel reads, and a part that the kernel replaces in its own copy.
- A whole table or structure that a kernel copies to shared memory, or to a local whose unset part it does not use.
)",
    run};

} // namespace cuconst
