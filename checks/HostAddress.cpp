#include "analysis/evidence/Check.h"

namespace cuconst {

/// `cudaMemcpy(c, p, n, cudaMemcpyHostToDevice)` becomes `cudaMemcpyToSymbol(c, p, n)`.
static void offerSymbolCopy(const AddressUse &use, Finding &finding) {
  const bool isUpload = use.position == 0;
  if (use.kind != (isUpload ? HostToDevice : DeviceToHost))
    return;
  const std::string name = text("cudaMemcpy{0}Symbol{1}", isUpload ? "To" : "From",
                                use.api->find(Role::Stream) ? "Async" : "");
  finding.offer({use.site.replace(name),
                 use.arguments[use.position].replace(use.arguments[use.position].bareText()),
                 use.argument(Role::Kind).insertBefore("0, ")});
}

static void offerDeviceAddress(const AddressUse &use, Finding &finding) {
  const Symbol &symbol = *use.pointer.symbol;
  const Site argument = use.arguments[use.position];
  const std::string name = text("{0}OnDevice{1}", symbol->name, finding.where.line);
  const std::string gap = use.statement.text();
  const std::string type = use.argumentType->name;
  if (type.ends_with("*"))
    finding.offer(
        {use.statement.insertBefore(text("{0}{1};{2}cudaGetSymbolAddress((void **)&{1}, {3});{2}",
                                         type, name, gap, argument.bareText())),
         argument.replace(name)});
}

static void report(const AddressUse &use, Findings &out) {
  const Symbol &symbol = *use.pointer.symbol;
  const Site argument = use.position < use.arguments.size() ? use.arguments[use.position] : Site{};
  const bool isCopy = use.name() == "cudaMemcpy" || use.name() == "cudaMemcpyAsync";
  const bool isFree = use.api && use.api->effect == Effect::Free;
  Finding &finding = out.about(
      use, argument, use.pointer, &symbol,
      text("{0} is given the host-side address of '{1}', and {2}; {3}",
           use.receiver.find(' ') == std::string::npos ? "'" + use.receiver + "'" : use.receiver,
           symbol.name(),
           use.api && !use.api->failure.empty() ? use.api->failure
                                                : "the GPU stops with cudaErrorIllegalAddress",
           isFree   ? "a symbol is never freed"
           : isCopy ? text("use cudaMemcpy{0}Symbol", use.position ? "From" : "To")
                    : "get its device address with cudaGetSymbolAddress"));
  if (!use.isDirect || use.pointer.offset != 0 || use.pointer.route.size() > 1 || isFree ||
      !llvm::StringRef(argument.bareText()).ends_with(symbol->name) ||
      argument.location().line != use.pointer.origin.location().line)
    return;
  if (isCopy)
    offerSymbolCopy(use, finding);
  else
    offerDeviceAddress(use, finding);
}

static void run(const Evidence &evidence, Findings &out) {
  // The two ends of a range are one mistake.
  std::set<std::tuple<Site, std::vector<Site>, const Symbol *>> ranges;
  for (const AddressUse &use : evidence.host.addressUses)
    if (!use.api || use.api->effect != Effect::Algorithm ||
        ranges.emplace(use.site, use.callers, use.pointer.symbol).second)
      report(use, out);
  for (const HostAccess &access : evidence.host.accesses)
    if (access.api && evidence.missesDevice(access))
      out.about(access, {}, access.pointer, access.pointer.symbol,
                text(access.isWrite
                         ? "this call writes to the host's shadow of '{0}', which no kernel "
                           "sees; use cudaMemcpyToSymbol"
                         : "this call reads the host's shadow of '{0}', which holds zeros; use "
                           "cudaMemcpyFromSymbol, or the host's own copy of the data",
                     access.pointer.symbol->name()));
}

extern const Check HostAddress{"host-address",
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
