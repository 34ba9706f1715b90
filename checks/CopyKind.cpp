#include "analysis/findings/Check.h"

namespace cuconst {

using enum model::CopyKind;

static void checkOffset(const SymbolCall &call, Findings &out) {
  const Count &offset = call.offset;
  if (!offset.type || offset.meaning != Meaning::None ||
      !llvm::StringRef(offset.type->name).ends_with("cudaMemcpyKind") || offset.value == 0)
    return;
  Finding &finding = out.about(
      call, Role::Offset,
      text("the kind stands in the place of the offset, so the copy is shifted by {0} or fails; "
           "put an offset of 0 before it",
           offset.value ? text("{0} byte{1}", *offset.value, offset.value == 1 ? "" : "s")
                        : "its value"));
  if (!call.argument(Role::Kind))
    finding.addFix({call.argument(Role::Offset).insertBefore("0, ")});
}

static void checkDirection(const SymbolCall &call, Findings &out) {
  const char *right = call.isUpload() ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToHost";
  const bool isImpossible =
      call.kind == HostToHost || call.kind == (call.isUpload() ? DeviceToHost : HostToDevice);
  if (!isImpossible && !(call.kind == DeviceToDevice && call.data.isHostMemory()))
    return;
  const Site kind = call.argument(Role::Kind);
  Finding &finding = out.about(
      call, Role::Kind,
      text("this kind does not fit a copy {0} '{1}', so {2} fails with {3}; use {4}",
           call.isUpload() ? "from the host to" : "to the host from", call.found()->name(),
           call.name, isImpossible ? "cudaErrorInvalidMemcpyDirection" : "cudaErrorInvalidValue",
           right));
  if (call.data.isHostMemory() && kind.spelling().text.starts_with("cudaMemcpy"))
    finding.addFix({kind.replace(right)});
}

static void run(const Results &results, Findings &out) {
  for (const SymbolCall &call : results.host.symbolCalls)
    if (call.found() && call.takes(Role::Kind)) {
      checkOffset(call, out);
      checkDirection(call, out);
    }
}

extern const Check CopyKindCheck{"copy-kind",
                                 Question::Calls,
                                 "a wrong direction, or the kind in the offset slot",
                                 R"(
`cudaMemcpy` takes the kind as its fourth argument, but the symbol copies take an offset there. The
enumerator converts to a number, so the data lands one to four bytes late, or the call fails. A kind
that names the wrong direction makes the call fail.
)",
                                 R"(
- `cudaMemcpyDefault`, and a device source with the default kind: the runtime works out the direction.
- `cudaMemcpyDeviceToDevice` with a device pointer at the other end.
)",
                                 run};

} // namespace cuconst
