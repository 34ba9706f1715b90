#include "analysis/findings/Check.h"

namespace cuconst {

static bool isPublished(const Results &results, const Symbol &symbol) {
  const SymbolUse &use = results.host.useOf(symbol);
  return use.addressIsFetched || use.shadowEscapes || use.shadowIsUploaded ||
         llvm::any_of(use.uploads, [&](size_t index) {
           const Type *given = results.host.symbolCalls[index].data.pointee;
           return !given || !given->pointers.empty() || given->leaf.bits == 64;
         });
}

static void run(const Results &results, Findings &out) {
  for (const Allocation &allocation : results.host.allocations) {
    const Symbol &symbol = *allocation.result.symbol;
    if (symbol.type().pointers.empty() || !symbol.isNamedOnDevice || isPublished(results, symbol) ||
        !out.seesAllHostUsesOf(symbol))
      continue;
    const Site argument = allocation.resultArgument;
    Finding &finding =
        out.about(allocation, argument, allocation.result, &symbol,
                  text("{0} sets only the host's shadow of '{1}', so kernels follow a null pointer "
                       "and die with "
                       "cudaErrorIllegalAddress; upload the pointer with cudaMemcpyToSymbol",
                       allocation.name, symbol.name()));
    finding.assuming(results.assumptionOn(symbol));
    const std::string &name = argument.spelling().bare;
    if (symbol.type().isPointer() && allocation.result.route.size() == 1 &&
        llvm::StringRef(name).ends_with(symbol->name))
      finding.addFix(
          {allocation.statement.insertAfter(text("{0}cudaMemcpyToSymbol({1}, &{1}, sizeof {1});",
                                                 allocation.statement.spelling().text, name))});
  }
}

extern const Check MallocConstant{"malloc-constant",
                                  Question::Calls,
                                  "an allocation into a constant pointer that is never published",
                                  R"(
`cudaMalloc(&p, n)` stores the new address in the host's shadow of `p`. The device's copy stays null,
and the first kernel that follows it dies. Upload the pointer after the allocation.
)",
                                  R"(
- The same allocation followed by `cudaMemcpyToSymbol(p, &p, sizeof p)`.
- A pointer that only host code uses.
)",
                                  run};

} // namespace cuconst
