#include "analysis/findings/Check.h"

namespace cuconst {

/// `n` becomes `n * sizeof(*source)`, which is right for every type that the source may have.
static void addByteCountFix(const SymbolCall &call, Finding &finding) {
  const Site count = call.argument(Role::Count);
  const Site source = call.argument(Role::Data);
  const Spelling &data = source.spelling();
  const bool isUntyped = llvm::StringRef(source.bareType().name).contains("void");
  if (data.bare.empty() || isUntyped || count.spelling().comesFromCaller ||
      call.data.pointee->isArray)
    return;
  const std::string size = text(data.takesAddress() ? "sizeof({0})"
                                : data.isTight      ? "sizeof(*{0})"
                                                    : "sizeof(*({0}))",
                                data.bare);
  const Spelling &number = count.spelling();
  const bool isTight = number.isTight && number.bare == number.text;
  finding.addFix({count.replace(text(isTight ? "{0} * {1}" : "({0}) * {1}", number.text, size))});
}

/// Buffer and symbol have one type, and the count ends inside a value of it.
static bool checkFraction(const SymbolCall &call, const Symbol &symbol, Findings &out) {
  const Scalar leaf = symbol.type().leaf;
  const Type *given = call.data.pointee;
  if (!given || given->leaf != leaf || leaf.bits <= 8 || !call.count.value || !call.offset.value ||
      (*call.offset.value + *call.count.value) % leaf.bytes() == 0 ||
      *call.count.value > symbol.type().size)
    return false;
  Finding &finding =
      out.about(call, Role::Count,
                text("these {0} bytes end inside a '{1}' of '{2}', which has {3}, so that value is "
                     "only partly copied; use the size of the data",
                     *call.count.value, symbol.type().leafName, symbol.name(), leaf.bytes()));
  // The low bytes of a small integer are all of it.
  if (leaf.isInteger())
    finding.warning();
  return true;
}

/// True if another upload begins where this one ends, or the reverse. The count is then in bytes,
/// even if it equals the number of elements, as in four copies of 4 bytes into `float[4]`.
static bool adjoinsOtherUpload(const Results &results, const SymbolCall &call) {
  const auto isFollowedBy = [](const SymbolCall &first, const SymbolCall &second) {
    return first.offset.value && first.count.value > 0 &&
           second.offset.value == *first.offset.value + *first.count.value;
  };
  return llvm::any_of(results.host.useOf(*call.found()).uploads, [&](size_t index) {
    const SymbolCall &other = results.host.symbolCalls[index];
    return isFollowedBy(call, other) || isFollowedBy(other, call);
  });
}

/// As in `cudaMemcpyToSymbol(isOn, &options->isOn, sizeof(int))`, where the member is a `bool`.
static bool checkNarrowSource(const SymbolCall &call, const Symbol &symbol, Findings &out) {
  const Type &type = symbol.type();
  const Type *given = call.data.pointee;
  const Spelling &source = call.argument(Role::Data).spelling();
  const bool isOneNumber = given && given->leaf.isInteger() && given->size == given->leaf.bytes() &&
                           source.takesAddress() && !source.isElement;
  // A copy that leaves the whole object has a message of its own.
  const bool leavesObject =
      call.data.size >= 0 && call.count.value > call.data.size - call.data.offset.value_or(0);
  if (!call.isUpload() || !isOneNumber || leavesObject || !type.leaf.isInteger() ||
      type.size != type.leaf.bytes() || call.count.value <= given->size ||
      call.count.value > type.size)
    return false;
  out.about(call, Role::Count,
            text("this uploads {0} bytes from a '{1}', which has {2}, so '{3}' also gets the "
                 "bytes behind it; give both the same type",
                 *call.count.value, given->name, given->size, symbol.name()))
      .warning();
  return true;
}

static bool checkUnit(const Results &results, const SymbolCall &call, const Symbol &symbol,
                      Findings &out) {
  const Count &count = call.count;
  const Type &type = symbol.type();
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
  if (checkNarrowSource(call, symbol, out))
    return true;
  const int64_t stride = given ? given->elementSize : -1;
  if (stride <= 1 || type.elementSize <= 1 || countsBytes(count.meaning))
    return countsBytes(count.meaning) && checkFraction(call, symbol, out);
  const bool fillsOne = count.value && (count.value == type.size || count.value == call.data.size);
  const bool cutsElement = count.value && type.leaf.bits > 8 && given->leaf.bits > 8 &&
                           *count.value % std::min(type.leaf.bytes(), given->leaf.bytes());
  const bool isSourceLength =
      count.value && call.data.offset == 0 && *count.value * stride == call.data.size;
  const bool isSymbolLength = count.value == type.elements() && count.meaning != Meaning::Literal &&
                              stride == type.elementSize;
  if (fillsOne || !(count.meaning == Meaning::Elements || count.countsElements || cutsElement ||
                    ((isSourceLength || isSymbolLength) && !adjoinsOtherUpload(results, call))))
    return false;
  Finding &finding = out.about(
      call, Role::Count,
      text("this counts elements, but {0} counts bytes, so only the start of '{1}' is copied; "
           "multiply it by {2}",
           call.name, symbol.name(), stride));
  // A number that is written out, and ends on an element, may be meant as it stands.
  if (count.meaning == Meaning::Literal && !cutsElement) {
    finding.warning().message += ", unless that is meant";
    return true;
  }

  const bool fits =
      !count.value || call.offset.value.value_or(0) + *count.value * stride <= type.size;
  // An offset that counts elements too would stay wrong, and no longer be reported.
  const bool isOffsetInBytes = countsBytes(call.offset.meaning) || call.isThroughAddress ||
                               !call.argument(Role::Offset) ||
                               call.argument(Role::Offset).spelling().text == "0";
  if (fits && isOffsetInBytes && !call.address.isHandedOn())
    addByteCountFix(call, finding);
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
                   "{4}",
                   call.count.value ? text("{0} bytes at offset {1} run", count, offset)
                                    : text("offset {0} is", offset),
                   symbol.name(), size, call.name, call.failure))
        .note(symbol.location(), "declared here");
  else if (call.count.value && call.data.size >= 0 && count > available)
    out.about(
        call, Role::Count,
        text("this {0} {1} bytes, but the buffer has only {2}{3}; copy no more than it holds",
             call.isUpload() ? "uploads" : "downloads", count, available,
             call.isUpload() ? text(", so the rest of '{0}' gets garbage", symbol.name()) : ""));
  else if (call.count.admitted > size - offset)
    out.about(call, Role::Count,
              text("the tests before this copy let {0} bytes through, but '{1}' has room for {2}, "
                   "so {3} can fail with {4}; "
                   "test against the size of '{1}'",
                   *call.count.admitted, symbol.name(), size - offset, call.name, call.failure))
        .note(symbol.location(), "declared here")
        .warning();
  else if (count == 0 && !call.address.isHandedOn() &&
           call.argument(Role::Count).spelling().text == "0")
    out.about(
        call, Role::Count,
        text("a count of 0 copies nothing, and '{0}' keeps its old value; give the size in bytes",
             symbol.name()));
}

/// A call with a run-time count or offset fails if it does not fit, and only its result says so.
static void checkRunTimeNumbers(const SymbolCall &call, const Symbol &symbol, Findings &out) {
  const Type &type = symbol.type();
  if (call.isOutOfContext || call.isInDeadCode || !call.isUpload())
    return;
  const int64_t unit = type.leaf.kind == Scalar::None ? 1 : type.leaf.bytes();
  if (!call.offset.value && call.offset.factor % unit && call.count.value >= unit &&
      !countsBytes(call.offset.meaning))
    out.unproven(symbol, call.site,
                 {"this offset counts bytes, and may not be a multiple of an element's size",
                  "multiply the index by the size of an element"});
  else if (call.isResultDropped &&
           (call.count.most > type.size || call.offset.most > type.size - call.count.most) &&
           !(call.count.value && call.offset.value))
    out.unproven(symbol, call.site,
                 {"nothing keeps this copy within the symbol, and its result is dropped",
                  "check the result, or test the size first"});
}

static void run(const Results &results, Findings &out) {
  for (const SymbolCall &call : results.host.symbolCalls) {
    const Symbol *symbol = call.found();
    if (!symbol || !call.takes(Role::Count))
      continue;
    const bool hasSize = symbol->type().size > 0;
    if (hasSize)
      checkRunTimeNumbers(call, *symbol, out);
    if (hasSize && (call.count.value == 0 || !checkUnit(results, call, *symbol, out)))
      checkBounds(call, *symbol, out);
    else if (!hasSize && call.count.value && (*symbol)->isDefined)
      out.leaveOpen(*symbol, {Gap::ParseError, call.site,
                              text("the size of '{0}' is not known", symbol->name())});
  }
}

extern const Check CopySize{
    "copy-size",
    Question::Calls,
    "a count past the end of the symbol or of the source, in elements, or the size of a pointer",
    R"(
The count is in bytes. A count that runs past the symbol makes the call fail, and nothing is copied.
A count of elements, or the `sizeof` of a pointer, copies only the start, and the kernel reads zeros
for the rest.
)",
    R"(
- A deliberate partial copy, whose count is a whole number of elements.
- A count that is known only at run time, unless the program's own test of it admits too much. If nothing
  bounds it and the call's result is dropped, there is a gap.
)",
    run};

} // namespace cuconst
