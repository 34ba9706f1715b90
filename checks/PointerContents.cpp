#include "analysis/evidence/Check.h"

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
    finding.offer({source.insertBefore("&")});
  return true;
}

static const char *describe(const Pointer &pointer) {
  if (pointer.kind == Pointer::HostFunction)
    return "the address of a host function";
  if (pointer.kind == Pointer::Shadow)
    return "the host-side address of a symbol";
  return pointer.isHostMemory() ? "a pointer to host memory" : nullptr;
}

static bool isFollowed(const Evidence &evidence, const Symbol &symbol, const PointerSlot &slot) {
  const SymbolOnDevice &view = evidence.device.of(symbol);
  return evidence.program.deviceUses(slot) &&
         (view.escapes || symbol->isNamedByInitialiser || view.pointersRead.contains(slot.offset));
}

/// A deep copy uploads the whole struct, and then the device's pointer over the host's.
static bool mayBePatched(const Evidence &evidence, const SymbolCall &call,
                         const PointerSlot &slot) {
  const SymbolUse &use = evidence.host.useOf(*call.found());
  return use.addressIsFetched || llvm::any_of(use.uploads, [&](size_t index) {
           const SymbolCall &other = evidence.host.symbolCalls[index];
           return other.site != call.site && other.count.value == 8 && call.count.value != 8 &&
                  other.offset.value.value_or(slot.offset) == slot.offset;
         });
}

static void checkPointers(const Evidence &evidence, const SymbolCall &call, Findings &out) {
  const Symbol &symbol = *call.found();
  for (const StoredPointer &stored : call.pointers)
    for (const PointerSlot &slot : symbol.type().pointers)
      if (describe(stored.pointer) && call.offset.value == slot.offset - stored.offset &&
          isFollowed(evidence, symbol, slot) && !mayBePatched(evidence, call, slot) &&
          !(evidence.host.registersMemory && stored.pointer.isHostMemory())) {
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

static void run(const Evidence &evidence, Findings &out) {
  for (const SymbolCall &call : evidence.uploads()) {
    if (!call.found()->isNamedOnDevice || checkData(call, out))
      continue;
    const Type *given = call.data.pointee;
    if (given && given->hasVtable && call.data.isHostMemory() &&
        evidence.program.deviceCallsVirtual)
      out.about(call, Role::Data,
                text("'{0}' holds a pointer to the host's virtual functions, and {1}; upload plain "
                     "data, and build the object on the device",
                     given->name, Outcome));
    else
      checkPointers(evidence, call, out);
  }
}

extern const Check PointerContents{
    "pointer-contents",
    "data, a host pointer, a host function or a vtable where the device will follow a pointer",
    R"(
A constant pointer holds eight bytes, and the device follows whatever they say. Array data, an
address in host memory, a host function or the host's table of virtual functions are not device
addresses. The upload succeeds, and the first kernel that follows the pointer dies.
)",
    R"(
- A pointer from `cudaMalloc`, `cudaMallocManaged`, `cudaMallocHost` or `cudaGetSymbolAddress`.
- A device function's address, fetched with `cudaMemcpyFromSymbol`.
- A member that holds a host pointer and that no device code uses, or that a second upload replaces.
)",
    run};

} // namespace cuconst
