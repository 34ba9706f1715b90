#include "analysis/findings/Check.h"

namespace cuconst {
namespace {

/// Bytes of a symbol that have no value, or none that the host has chosen.
struct Hole {
  Bytes bytes;
  Condition paths;
  /// The upload that has copied them from uninitialised memory, if any has.
  const SymbolCall *garbageFrom = nullptr;
};

} // namespace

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

/// The start of the first whole element of `read` inside the hole. A structure that is read at once
/// is one element.
static std::optional<int64_t> firstPartIn(const Type &type, Bytes read, Bytes hole) {
  const int64_t step = type.leaf.kind == Scalar::None ? read.end - read.begin : type.leaf.bytes();
  const int64_t begin =
      read.begin +
      llvm::divideCeilSigned(std::max<int64_t>(hole.begin - read.begin, 0), step) * step;
  const int64_t end = std::min(begin + step, read.end);
  return begin < end && end <= hole.end ? std::optional(begin) : std::nullopt;
}

/// Whether a member or an element begins there. Otherwise the bytes are padding.
static bool holdsData(const Type &type, Bytes bytes) {
  if (type.members.empty() || type.isArray)
    return bytes.end - bytes.begin >=
           (type.leaf.kind == Scalar::None ? type.elementSize : type.leaf.bytes());
  return llvm::any_of(type.members, [&](const Member &member) {
    return bytes.overlaps({member.offset, member.offset + 1});
  });
}

/// What no upload of the whole program sets, whatever their order. Nothing unless we know them all.
static std::vector<Hole> holesInAllUploads(const Results &results, const Symbol &symbol) {
  const SymbolUse &use = results.host.useOf(symbol);
  const auto isUnknown = [&](size_t index) {
    const SymbolCall &call = results.host.symbolCalls[index];
    return !call.found() || !call.count.value || !call.offset.value;
  };
  if (use.uploads.empty() || use.shadowEscapes || llvm::any_of(use.uploads, isUnknown))
    return {};
  std::vector<Hole> holes{{{0, symbol.type().size}}};
  for (const size_t index : use.uploads) {
    const SymbolCall &call = results.host.symbolCalls[index];
    const Bytes written = Bytes{0, *call.count.value}.movedBy(*call.offset.value);
    std::vector<Hole> left;
    for (const Hole &hole : holes) {
      left.push_back({hole.bytes & Bytes{0, written.begin}, Always, hole.garbageFrom});
      for (const Bytes garbage : call.uninitialised)
        left.push_back({hole.bytes & garbage.movedBy(written.begin), Always, &call});
      left.push_back({hole.bytes & Bytes{written.end}, Always, hole.garbageFrom});
    }
    std::erase_if(left, [](const Hole &hole) { return hole.bytes.isEmpty(); });
    holes = std::move(left);
  }
  return holes;
}

namespace {

class PartialCheck {
public:
  PartialCheck(const Results &results, Findings &out) : results(results), out(out) {}

  void check(const GraphState &state, const Use &use) {
    const Symbol &symbol = *use.symbol;
    if (!use.isLaunch() || symbol->hasInitialiser || reported.contains(symbol.location()))
      return;
    const bool seesAll = state.startsProgram() && !results.otherUploader(symbol, state.graph);
    // Where nothing at all has arrived, upload-order speaks.
    const Condition started = !state.blankPathsOf(use);
    for (const Definition &each : use.definitions)
      if (each.kind == Definition::Uploaded) {
        const event::Upload &upload = each.event->upload();
        for (const Bytes garbage : upload.uninitialised)
          checkHole(state, use,
                    {garbage & each.bytes, each.condition, &state.facts.symbolCalls[upload.call]});
      } else if (each.isUnset() && seesAll) {
        checkHole(state, use, {each.bytes, state.conditions.both(each.condition, started)});
      } else {
        const auto [known, isNew] = neverSet.try_emplace(&symbol);
        if (isNew)
          known->second = holesInAllUploads(results, symbol);
        for (const Hole &hole : known->second)
          checkHole(state, use, {hole.bytes & each.bytes, use.event->condition, hole.garbageFrom});
      }
  }

private:
  void checkHole(const GraphState &state, const Use &use, const Hole &hole) {
    const Symbol &symbol = *use.symbol;
    if (hole.bytes.isEmpty() || !hole.paths.isPossible() ||
        !results.device.mayRead(symbol, hole.bytes) || reported.contains(symbol.location()))
      return;
    const BytesRead &reads = state.readsOf(use);
    const std::vector<Bytes> possible = reads.possibleIn(hole.bytes);
    if (possible.empty())
      return;
    if (!results.isSetOnlyByCalls(symbol)) {
      if (std::optional<Reason> reason = results.otherWayToSet(symbol))
        out.leaveOpen(symbol, std::move(*reason));
      return;
    }
    const Risk risk{
        hole.garbageFrom ? "a kernel may read a part that is uploaded from uninitialised memory"
                         : "a kernel may read a part that has not been uploaded",
        hole.garbageFrom ? "initialise the whole source"
                         : "upload the whole symbol, or write an initialiser such as '= {}'"};
    const SymbolCall &upload = hole.garbageFrom ? *hole.garbageFrom : lastUpload(state, use);
    for (const SureRead &read : reads.sure)
      if (const std::optional<int64_t> part = firstPartIn(symbol.type(), read.bytes, hole.bytes)) {
        const Certainty certainty = state.graph.certaintyOf(hole.paths, *use.event);
        if (out.confirms(symbol, certainty, state.facts, risk) && out.seesAllHostUsesOf(symbol))
          report(state, use, hole, upload, *part)
              .note(read.where.location(), "read here")
              .note(certainty.atom.site.location(),
                    text("depending on {0}", certainty.atom.subject))
              .warning()
              .rootCauses = {contentsOf(symbol)};
        return;
      }
    if (llvm::any_of(possible, [&](Bytes each) { return holdsData(symbol.type(), each); }))
      out.unproven(symbol, upload.address.route.front(), risk);
  }

  const SymbolCall &lastUpload(const GraphState &state, const Use &use) const {
    for (const Definition &each : use.definitions)
      if (each.kind == Definition::Uploaded)
        return state.facts.symbolCalls[each.event->upload().call];
    for (const Definition &each : use.definitions)
      if (each.event && each.event->is<event::Upload>())
        return state.facts.symbolCalls[each.event->upload().call];
    return results.host.symbolCalls[results.host.useOf(*use.symbol).uploads.back()];
  }

  Finding &report(const GraphState &state, const Use &use, const Hole &hole,
                  const SymbolCall &upload, int64_t offset) {
    const Symbol &symbol = *use.symbol;
    const std::string part = partAt(symbol, offset);
    const Location where = upload.address.route.front().location();
    reported.insert(symbol.location());
    if (hole.garbageFrom)
      return out.add(where, &symbol,
                     text("this uploads uninitialised memory to {0}, which a kernel reads; give it "
                          "a value on the host",
                          part));
    bool isUploadedElsewhere = false;
    for (const Event *other : state.states.uploadsOf(symbol)) {
      if (!other->upload().bytes.overlaps({offset, offset + 1}))
        continue;
      isUploadedElsewhere = true;
      if (other > use.event && state.conditions.meet(other->condition, hole.paths))
        return out
            .add(other->site.location(), &symbol,
                 text("{0} is first uploaded after a launch that reads it, so that kernel gets "
                      "zero; upload it before the launch",
                      part))
            .note(use.event->site.location(), "launched here");
    }
    if (isUploadedElsewhere)
      return out
          .add(where, &symbol,
               text("{0} is uploaded only on another path or device, or before a reset, so a "
                    "kernel gets zero; upload all that is read",
                    part))
          .note(use.event->site.location(), "launched here");
    return out.add(
        where, &symbol,
        text(
            "no upload reaches {0}, so the kernel that reads it gets zero; upload all that is read",
            part));
  }

  const Results &results;
  Findings &out;
  std::map<const Symbol *, std::vector<Hole>> neverSet;
  std::set<Location> reported;
};

} // namespace

static void run(const Results &results, Findings &out) {
  PartialCheck partial(results, out);
  out.forEachGraph([&](const GraphState &state) {
    for (const Use &use : state.uses)
      partial.check(state, use);
  });
}

extern const Check PartialUpload{
    "partial-upload",
    Question::Set,
    "a read of an element or field that no upload sets, or sets from uninitialised memory",
    R"(
An upload that is shorter than what the kernel reads leaves zeros in the rest. A field that the host
never fills is uploaded with whatever the stack held. Both happen when a table or a structure grows,
and no call fails. A part that is uploaded only after the launch, or on another path, is missing in the same way.
)",
    R"(
- A partial copy, when kernels read only that part. If their index is not known, there is a gap.
- Several uploads that each fill a part, and a symbol with an initialiser.
- Padding, fields that no kernel reads, and a part that the kernel replaces in its own copy.
- A whole table or structure that a kernel copies to shared memory, or to a local whose unset part it does not use.
)",
    run};

} // namespace cuconst
