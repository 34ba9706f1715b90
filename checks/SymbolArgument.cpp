#include "analysis/findings/Check.h"

namespace cuconst {

static bool isName(llvm::StringRef spelled) {
  return !spelled.empty() &&
         llvm::all_of(spelled, [](char c) { return llvm::isAlnum(c) || c == '_' || c == ':'; });
}

/// `table[i]` becomes `table`, with an offset of `i * sizeof(table[0])`; `s.member` likewise.
static void addOffsetFix(const SymbolCall &call, Finding &finding) {
  const Site argument = call.argument(Role::Symbol);
  const llvm::StringRef spelled = argument.spelling().text;
  const llvm::StringRef whole = spelled.take_until([](char c) { return c == '[' || c == '.'; });
  llvm::StringRef part = spelled.drop_front(whole.size());
  // The offset is the next argument, so it can be added only where the call leaves it out.
  const bool hasRoom = call.takes(Role::Offset) && !call.argument(Role::Offset).spelling().length &&
                       call.argument(Role::Offset).spelling().text.empty();
  if (!hasRoom || call.address.isHandedOn() || !isName(whole) ||
      !whole.ends_with(call.address.symbol->variable->name))
    return;
  std::string offset;
  if (part.consume_front(".") && isName(part)) {
    offset = text("offsetof(decltype({0}), {1})", whole, part);
  } else if (part.consume_front("[") && part.consume_back("]")) {
    const bool mayHaveEffects = part.find_first_of("[(=") != llvm::StringRef::npos ||
                                part.contains("++") || part.contains("--");
    if (!mayHaveEffects)
      offset = text(llvm::all_of(part, llvm::isDigit) ? "{0} * sizeof({1}[0])"
                                                      : "({0}) * sizeof({1}[0])",
                    part, whole);
  }
  if (!offset.empty())
    finding.addFix(
        {argument.replace(whole.str()), call.argument(Role::Count).insertAfter(", " + offset)});
}

static void reportPart(const SymbolCall &call, Findings &out) {
  const Symbol &symbol = *call.address.symbol;
  if (!call.address.offset) {
    Finding &finding = out.about(
        call, Role::Symbol,
        text("{0} fails with cudaErrorInvalidSymbol unless this is the first element of '{1}'; "
             "pass '{1}' and give the position as the offset",
             call.name, symbol.name()));
    return addOffsetFix(call, finding.warning());
  }
  Finding &finding = out.about(
      call, Role::Symbol,
      text("this is byte {0} of '{1}', not the symbol, so {2} fails with cudaErrorInvalidSymbol; "
           "pass '{1}' and an offset of {0}",
           *call.address.offset, symbol.name(), call.name));
  addOffsetFix(call, finding);
}

static void reportPointer(const SymbolCall &call, Findings &out) {
  const Symbol &symbol = *call.held.symbol;
  const Site argument = call.argument(Role::Symbol);
  const bool isParameter = call.held.route.size() > 1 && !call.address.name.empty();
  Finding &finding = out.about(
      call, Role::Symbol,
      text("{0} looks up a pointer to '{1}' instead of '{1}', and fails with "
           "cudaErrorInvalidSymbol; {2}",
           call.name, symbol.name(),
           isParameter             ? "take the symbol by reference, or as 'const void *'"
           : call.held.offset == 0 ? "pass the variable itself"
                                   : "pass the variable itself, and the position as the offset"));
  const Location origin = call.held.origin.location();
  if (origin.line != finding.where.line)
    finding.note(origin, "its address is taken here");
  for (const Site step : llvm::ArrayRef(call.held.route).drop_back())
    if (step.location().line != origin.line)
      finding.note(step.location(), "it is handed on here");
  const std::string bare = argument.spelling().bare;
  if (call.address.name.empty() && call.held.offset == 0 && call.held.route.size() == 1 &&
      llvm::StringRef(bare).rtrim("[0]").ends_with(llvm::StringRef(symbol->name).rtrim("[0]")))
    finding.addFix({argument.replace(bare)});
}

static void run(const Results &results, Findings &out) {
  for (const SymbolCall &call : results.host.symbolCalls) {
    if (call.found() || !call.meant())
      continue;
    if (call.address.kind == Pointer::Shadow)
      reportPart(call, out);
    else if (call.address.kind == Pointer::Variable && call.held.kind == Pointer::Shadow)
      reportPointer(call, out);
    else if (call.address.kind != Pointer::Unknown)
      out.about(call, Role::Symbol,
                text("{0} is given a copy of the value of '{1}', and fails with "
                     "cudaErrorInvalidSymbol; pass the variable by reference",
                     call.name, call.meant()->name()))
          .note((call.held.symbol ? call.held : call.address).origin.location(),
                "the copy is made here");
  }
}

extern const Check SymbolArgument{
    "symbol-argument",
    Question::Calls,
    "an address, cast, later element or copy where a symbol API needs the variable itself",
    R"(
The runtime finds a symbol by the address of its host shadow, and by no other. The C++ overload
takes its argument by reference and passes on that argument's address. Given `&c` it passes the
address of a temporary pointer, and given `c[1]` an address that it never registered.
)",
    R"(
- `c`, `c[0]` or the first member of a struct: their address is the symbol's.
- `(const void *)&c`: exactly this type picks the C overload, which wants the address.
- A wrapper whose parameter is `const void *` or `T &`.
)",
    run};

} // namespace cuconst
