#include "analysis/findings/Check.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {

static constexpr const char *Outcome = "a kernel that follows it dies with cudaErrorIllegalAddress";

static bool checkData(const SymbolCall &call, Findings &out) {
  const Symbol &symbol = *call.found();
  if (symbol.type().leaf != Address)
    return false;
  const Type *given = call.data.pointee;
  const bool isAddressSized = given && given->leaf.isInteger() && given->leaf.bits == 64;
  const bool isBytes = given && given->leaf.bits == 8 && call.data.kind != Pointer::String;
  if (!given || given->size < 0 || !given->pointers.empty() || isAddressSized || isBytes)
    return false;
  const Site source = call.argument(Role::Data);
  const bool isDevicePointer = call.data.kind == Pointer::Device && call.count.value == 8;
  Finding &finding = out.about(
      call, Role::Data,
      text("this puts '{0}' data into the pointer '{1}', and {2}; {3}", given->name, symbol.name(),
           Outcome,
           isDevicePointer ? "pass the address of the device pointer"
                           : "declare it as an array, or upload a pointer from cudaMalloc"));
  if (isDevicePointer && source.spelling().isTight &&
      llvm::all_of(source.spelling().text, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    finding.addFix({source.insertBefore("&")});
  return true;
}

static const char *describe(const Pointer &pointer) {
  if (pointer.kind == Pointer::HostFunction)
    return "the address of a host function";
  if (pointer.kind == Pointer::Shadow)
    return "the host-side address of a symbol";
  return pointer.isHostMemory() ? "a pointer to host memory" : nullptr;
}

static bool isFollowed(const Results &results, const Symbol &symbol, const PointerSlot &slot) {
  const SymbolOnDevice &view = results.device.of(symbol);
  return results.program.deviceUses(slot) &&
         (view.escapes || symbol->isNamedByInitialiser || view.pointersRead.contains(slot.offset));
}

/// Whether some launch may find what the call has put at that offset.
static bool mayReachLaunch(const Results &results, const SymbolCall &call, int64_t offset) {
  const auto isOfCall = [&](const Event *upload) {
    return &results.host.symbolCalls[upload->upload().call] == &call;
  };
  const auto reaches = [&](const Definition &each) {
    return each.kind == Definition::Uploaded && isOfCall(each.event) &&
           each.bytes.overlaps({offset, offset + 1});
  };
  for (const GraphState &state : results.graphs) {
    if (!state.startsProgram() || llvm::none_of(state.states.uploadsOf(*call.found()), isOfCall))
      continue;
    auto uses = llvm::make_filter_range(state.uses,
                                        [&](const Use &use) { return use.symbol == call.found(); });
    return uses.empty() || llvm::any_of(uses, [&](const Use &use) {
             return llvm::any_of(use.definitions, reaches);
           });
  }
  return true;
}

/// A deep copy uploads the whole struct, and then the device's pointer over the host's.
static bool mayBePatched(const Results &results, const SymbolCall &call, const PointerSlot &slot) {
  const SymbolUse &use = results.host.useOf(*call.found());
  return use.addressIsFetched || llvm::any_of(use.uploads, [&](size_t index) {
           const SymbolCall &other = results.host.symbolCalls[index];
           return other.site != call.site && other.count.value == 8 && call.count.value != 8 &&
                  other.offset.value.value_or(slot.offset) == slot.offset;
         });
}

static void checkPointers(const Results &results, const SymbolCall &call, Findings &out) {
  const Symbol &symbol = *call.found();
  for (const StoredPointer &stored : call.pointers)
    for (const PointerSlot &slot : symbol.type().pointers)
      if (describe(stored.pointer) && call.offset.value == slot.offset - stored.offset &&
          isFollowed(results, symbol, slot) && !mayBePatched(results, call, slot) &&
          mayReachLaunch(results, call, slot.offset) &&
          !(results.host.registersMemory && stored.pointer.isHostMemory())) {
        Finding &finding = out.about(
            call, Role::Data,
            text("this puts {0} into '{1}', and {2}; upload a device address",
                 describe(stored.pointer), slot.member.empty() ? symbol.name() : slot.member,
                 stored.pointer.kind == Pointer::HostFunction
                     ? "a kernel that calls it hangs or crashes"
                     : Outcome));
        finding.note(stored.pointer.origin.location(), "the pointer comes from here");
        if (stored.pointer.isConditional)
          finding.warning();
      }
}

/// The memory behind a pointer in the symbol must still be there at the launch.
static void checkLifetimes(const Results &results, const GraphState &state, Findings &out) {
  // By the buffer; under 0, the resets, which end every allocation of their device.
  std::map<BufferId, std::vector<const Event *>> ends;
  for (const Event &event : state.graph.events)
    if (event.is<event::Free, event::Reset>())
      ends[event.is<event::Free>() ? event.as<event::Free>()->buffer : 0].push_back(&event);
  const auto check = [&](const Use &use, const Definition &definition,
                         const event::Upload::StoredPointer &pointer, const Event &end) {
    const Symbol &symbol = *use.symbol;
    const Bytes slot{pointer.offset, pointer.offset + 8};
    if (state.graph.indexOf(end) < pointer.allocatedAt || &end > use.event ||
        !definition.bytes.contains(slot) || out.hasReported(symbol))
      return;
    const Condition paths = state.conditions.both(
        definition.condition, end.condition,
        end.is<event::Free>() ? Always
                              : state.graph.sameDevice(end.device, use.event->device, false));
    if (!paths.isPossible() || state.readsOf(use).possibleIn(slot).empty())
      return;
    Certainty certainty = state.graph.certaintyOf(paths, *use.event);
    const bool isSurelyFollowed = results.device.of(symbol).pointersRead.contains(pointer.offset) &&
                                  llvm::any_of(state.readsOf(use).sure, [&](const SureRead &read) {
                                    return read.bytes == slot;
                                  });
    if (certainty.isReal() && !isSurelyFollowed)
      certainty = {Certainty::Unknown,
                   {Atom::Unknown, use.event->site, None, "whether this kernel follows it"}};
    if (out.confirms(symbol, certainty, state.facts,
                     {"a pointer in the symbol may lead to memory that has been freed",
                      "upload the symbol again after freeing it"}))
      out.about(symbol, definition.event->site.location(),
                text("this puts a pointer into '{0}' whose memory is freed before a kernel follows "
                     "it; keep the "
                     "memory until the last launch, or upload the new pointer",
                     symbol.name()))
          .note(end.site.location(), "freed here")
          .note(use.event->site.location(), "read by this launch")
          .warning();
  };
  for (const Use &use : state.uses)
    for (const Definition &definition : use.definitions)
      if (use.isLaunch() && definition.kind == Definition::Uploaded)
        for (const event::Upload::StoredPointer &pointer : definition.event->upload().pointers)
          for (const Event *end : llvm::concat<const Event *>(ends[pointer.target], ends[0]))
            check(use, definition, pointer, *end);
}

static void run(const Results &results, Findings &out) {
  out.forEachGraph([&](const GraphState &state) { checkLifetimes(results, state, out); });
  for (const SymbolCall &call : results.uploads()) {
    if (!call.found()->isNamedOnDevice || checkData(call, out))
      continue;
    const Type *given = call.data.pointee;
    if (given && given->hasVtable && call.data.isHostMemory() && results.program.deviceCallsVirtual)
      out.about(call, Role::Data,
                text("'{0}' holds a pointer to the host's virtual functions, and {1}; upload plain "
                     "data, and build the object on the device",
                     given->name, Outcome));
    else
      checkPointers(results, call, out);
  }
}

extern const Check PointerContents{"pointer-contents",
                                   Question::Set,
                                   "data, a host pointer, a host function, a vtable or freed "
                                   "memory where the device will follow a pointer",
                                   R"(
A constant pointer holds eight bytes, and the device follows whatever they say. Array data, an
address in host memory, a host function or the host's table of virtual functions are not device
addresses. The upload succeeds, and the first kernel that follows the pointer dies. The same can happen
if the memory is freed, or the device is reset, between the upload and the launch.
)",
                                   R"(
- A pointer from `cudaMalloc`, `cudaMallocManaged`, `cudaMallocHost` or `cudaGetSymbolAddress`.
- A device function's address, fetched with `cudaMemcpyFromSymbol`.
- A member that holds a host pointer and that no device code uses, or that a second upload replaces.
)",
                                   run};

} // namespace cuconst
