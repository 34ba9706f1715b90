#include "analysis/findings/Check.h"

namespace cuconst {

static void run(const Results &results, Findings &out) {
  for (const SymbolCall &call : results.host.symbolCalls) {
    const Type *given = call.data.pointee;
    if (!call.found() || !given || !(given->isContainer || (given->isPointer() && !given->isArray)))
      continue;
    const Type &symbol = call.found()->type();
    const bool mayHoldAddress =
        !symbol.pointers.empty() ||
        (symbol.leaf.isInteger() && symbol.leaf.bits == 64 && call.count.value == 8) ||
        (symbol.leaf.bits <= 8 && call.count.value == 8);
    if (symbol.size < 0 || (mayHoldAddress && (given->isPointer() || given->size == symbol.size)))
      continue;
    const Site argument = call.argument(Role::Data);
    const Spelling &spelled = argument.spelling();
    const bool isSpelled = spelled.takesAddress();
    const bool isSmart = llvm::StringRef(given->name).contains("_ptr<");
    const bool isFlat = !given->isContainer || !given->accessor.empty();
    const std::string meant =
        given->isContainer
            ? text(spelled.isTight ? "{0}.{1}()" : "({0}).{1}()", spelled.bare, given->accessor)
            : spelled.bare;
    Finding &finding = out.about(
        call, Role::Data,
        text(
            "this {0} the {1} itself, not the data behind it{2}; pass {3}",
            call.isUpload() ? "uploads" : "overwrites",
            given->isContainer && !isSmart ? "container" : "pointer",
            call.isUpload() ? text(", so '{0}' is filled with host addresses", call.found()->name())
                            : "",
            isSpelled && isFlat ? "'" + meant + "'" : "the address of one flat array of the data"));
    if (isSpelled && isFlat && spelled.bare.front() != '*')
      finding.addFix({argument.replace(meant)});
  }
}

extern const Check CopySource{"copy-source",
                              Question::Calls,
                              "`&pointer` or `&container` where the data was meant",
                              R"(
The copy reads the bytes at the address that it is given. For `&pointer` those are the pointer's own
eight bytes, and for `&vector` its bookkeeping, not the elements. The call succeeds, and the kernel
reads addresses as numbers.
)",
                              R"(
- `&pointer` when the symbol is a pointer, holds pointers or is a 64-bit integer.
- `&array`, `&vector[0]` and the address of a `std::array`.
)",
                              run};

} // namespace cuconst
