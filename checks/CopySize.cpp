#include "analysis/evidence/Check.h"

namespace cuconst {

static bool checkUnit(const SymbolCall &call, const Symbol &symbol, Findings &out) {
  const Count &count = call.count;
  const Type &type = symbol.type();
  const Site argument = call.argument(Role::Count);
  if (count.meaning == Meaning::SizeOfPointer && type.pointers.empty() && type.size > 8 &&
      type.elementSize != 8) {
    out.about(call, Role::Count,
              text("this is the size of a pointer, so only 8 of the {0} bytes of '{1}' are copied; "
                   "use the size of the data",
                   type.size, symbol.name()));
    return true;
  }
  const Type *given = call.data.pointee;
  if (count.meaning == Meaning::SizeOf && count.type && count.type->isContainer && given &&
      !given->isContainer && count.value != type.size) {
    out.about(
        call, Role::Count,
        text("this is the size of the container itself, so {0} bytes are copied whatever it holds; "
             "multiply its size() by the size of an element",
             count.type->size));
    return true;
  }
  const int64_t stride = given ? given->elementSize : -1;
  if (stride <= 1 || type.elementSize <= 1 ||
      (count.meaning >= Meaning::SizeOf && count.meaning <= Meaning::Bytes))
    return false;
  const bool fillsOne = count.value && (count.value == type.size || count.value == call.data.size);
  const bool cutsElement = count.value && type.leaf.bits > 8 && given->leaf.bits > 8 &&
                           *count.value % std::min(type.leaf.bytes(), given->leaf.bytes());
  const bool isSourceLength =
      count.value && call.data.offset == 0 && *count.value * stride == call.data.size;
  const bool isSymbolLength = count.value == type.elements() && count.meaning != Meaning::Literal &&
                              stride == type.elementSize;
  if (fillsOne || !(count.meaning == Meaning::Elements || count.countsElements || cutsElement ||
                    isSourceLength || isSymbolLength))
    return false;
  Finding &finding = out.about(
      call, Role::Count,
      text("this counts elements, but {0} counts bytes, so only the start of '{1}' is copied; "
           "multiply it by {2}",
           call.name(), symbol.name(), stride));
  // A number that is written out, and ends on an element, may be meant as it stands.
  if (count.meaning == Meaning::Literal && !cutsElement) {
    finding.warning().message += ", unless that is meant";
    return true;
  }
  const std::string spelled = argument.text();
  const bool fits =
      !count.value || call.offset.value.value_or(0) + *count.value * stride <= type.size;
  if (fits && call.address.route.size() == 1 && !given->isArray &&
      spelled.find_first_of("+-?<&|^") == std::string::npos)
    finding.offer({argument.insertAfter(text(" * sizeof({0})", given->name))});
  return true;
}

static void checkBounds(const SymbolCall &call, const Symbol &symbol, Findings &out) {
  const int64_t size = symbol.type().size;
  const int64_t offset = call.offset.value.value_or(0);
  const int64_t count = call.count.value.value_or(1);
  const int64_t available = call.data.size - call.data.offset.value_or(0);
  if (count < 0 || offset < 0 || count > size - offset)
    out.about(call, offset >= size ? Role::Offset : Role::Count,
              text("{0} past the end of '{1}', which has {2} bytes, so {3} fails with "
                   "cudaErrorInvalidValue",
                   call.count.value ? text("{0} bytes at offset {1} run", count, offset)
                                    : text("offset {0} is", offset),
                   symbol.name(), size, call.name()))
        .note(symbol.location(), "declared here");
  else if (call.count.value && call.data.size >= 0 && count > available)
    out.about(
        call, Role::Count,
        text("this {0} {1} bytes, but the buffer has only {2}{3}; copy no more than it holds",
             call.isUpload() ? "uploads" : "downloads", count, available,
             call.isUpload() ? text(", so the rest of '{0}' gets garbage", symbol.name()) : ""));
  else if (count == 0 && call.count.meaning == Meaning::Literal && call.address.route.size() == 1 &&
           call.argument(Role::Count).text() == "0")
    out.about(
        call, Role::Count,
        text("a count of 0 copies nothing, and '{0}' keeps its old value; give the size in bytes",
             symbol.name()));
}

static void run(const Evidence &evidence, Findings &out) {
  for (const SymbolCall &call : evidence.host.symbolCalls)
    if (const Symbol *symbol = call.found();
        symbol && symbol->type().size > 0 && call.api->find(Role::Count))
      if (call.count.value == 0 || !checkUnit(call, *symbol, out))
        checkBounds(call, *symbol, out);
}

extern const Check CopySize{
    "copy-size",
    "a count past the end of the symbol or of the source, in elements, or the size of a pointer",
    R"(
The count is in bytes. A count that runs past the symbol makes the call fail, and nothing is copied.
A count of elements, or the `sizeof` of a pointer, copies only the start, and the kernel reads zeros
for the rest.
)",
    R"(
- A deliberate partial copy, whose count is a whole number of elements.
- A count that is known only at run time.
)",
    run};

} // namespace cuconst
