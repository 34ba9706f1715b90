#include "analysis/findings/Check.h"

namespace cuconst {

/// `cudaMemcpy(c, p, n, cudaMemcpyHostToDevice)` becomes `cudaMemcpyToSymbol(c, p, n, 0, ...)`.
static void addSymbolCopyFix(const AddressUse &use, Finding &finding) {
  const auto &copy = *use.api->as<model::Copy>();
  const bool isUpload = use.position == 0;
  if (use.kind != (isUpload ? model::HostToDevice : model::DeviceToHost))
    return;
  const std::string name =
      text("cudaMemcpy{0}Symbol{1}", isUpload ? "To" : "From", copy.queue.at ? "Async" : "");
  const Site argument = use.arguments[use.position];
  finding.addFix({use.site.replace(name), argument.replace(argument.spelling().bare),
                  use.argumentAt(copy.kind).insertBefore("0, ")});
}

/// The new variable starts as the argument, and so has its type in every build.
static void addDeviceAddressFix(const AddressUse &use, Finding &finding) {
  const Site argument = use.arguments[use.position];
  const std::string name = text("{0}OnDevice{1}_{2}", use.pointer.symbol->variable->name,
                                finding.where.line, finding.where.column);
  if (use.argumentType->isPointer())
    finding.addFix(
        {use.statement.insertBefore(text(
             "auto *{0} = {1};{2}cudaGetSymbolAddress((void **)&{0}, {3});{2}", name,
             argument.spelling().text, use.statement.spelling().text, argument.spelling().bare)),
         argument.replace(name)});
}

static std::string outcomeOf(const AddressUse &use) {
  if (const auto *copy = use.api ? use.api->as<model::Copy>() : nullptr)
    return text("the call fails with {0}", copy->failure);
  const bool isRefused = use.api && use.api->is<model::Free, model::Copy3D>();
  return isRefused ? "the call fails with cudaErrorInvalidValue"
                   : "the GPU stops with cudaErrorIllegalAddress";
}

static void report(const AddressUse &use, Findings &out) {
  const Symbol &symbol = *use.pointer.symbol;
  const Site argument = use.argumentAt(static_cast<int>(use.position));
  const bool isCopy = use.name == "cudaMemcpy" || use.name == "cudaMemcpyAsync";
  const bool isFree = use.api && use.api->is<model::Free>();
  const std::string advice = isFree ? "a symbol is never freed"
                             : isCopy
                                 ? text("use cudaMemcpy{0}Symbol", use.position ? "From" : "To")
                                 : "get its device address with cudaGetSymbolAddress";
  Finding &finding = out.about(
      use, argument, use.pointer, &symbol,
      text("{0} is given the host-side address of '{1}', and {2}; {3}",
           use.receiver.find(' ') == std::string::npos ? "'" + use.receiver + "'" : use.receiver,
           symbol.name(), outcomeOf(use), advice));
  // The failure does no harm until some later call reads it with cudaGetLastError.
  if (isFree && use.isResultDropped)
    finding.warning();
  const bool namesSymbol = llvm::StringRef(argument.spelling().bare).ends_with(symbol->name) &&
                           argument.location().line == use.pointer.origin.location().line;
  if (!use.isDirect || use.pointer.offset != 0 || use.pointer.isHandedOn() || isFree ||
      !namesSymbol)
    return;
  if (isCopy)
    addSymbolCopyFix(use, finding);
  else
    addDeviceAddressFix(use, finding);
}

static void run(const Results &results, Findings &out) {
  // The two ends of a range are one mistake.
  std::set<std::tuple<Site, std::vector<Site>, const Symbol *>> ranges;
  for (const AddressUse &use : results.host.addressUses)
    if (!use.api || !use.api->is<model::Algorithm>() ||
        ranges.emplace(use.site, use.callers, use.pointer.symbol).second)
      report(use, out);
  for (const HostAccess &access : results.host.accesses)
    if (access.api && results.missesDevice(access) && out.seesAllUsesOf(*access.pointer.symbol))
      out.about(access, {}, access.pointer, access.pointer.symbol,
                text(access.isWrite
                         ? "this call writes to the host's shadow of '{0}', which no kernel "
                           "sees; use cudaMemcpyToSymbol"
                         : "this call reads the host's shadow of '{0}', which holds zeros; use "
                           "cudaMemcpyFromSymbol, or the host's own copy of the data",
                     access.pointer.symbol->name()))
          .assuming(results.assumptionOn(*access.pointer.symbol));
}

extern const Check HostAddress{"host-address",
                               Question::Calls,
                               "the host-side address given to a kernel, cuBLAS, thrust, CUB, "
                               "`cudaMemcpy`, `memcpy` and the like",
                               R"(
In host code the name of a symbol means its shadow, a stand-in that lies in host memory. A kernel that
gets its address dies, `cudaMemcpy` and `cudaMemset` refuse it, and `memcpy` changes the shadow and
leaves the device's copy as it was.
)",
                               R"(
- The address that `cudaGetSymbolAddress` returns, and `&c` taken in device code.
- `__managed__` variables.
- Filling the shadow and then uploading it: `cudaMemcpyToSymbol(c, c, sizeof c)`.
)",
                               run};

} // namespace cuconst
