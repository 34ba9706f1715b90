// Standard functions whose result depends only on their arguments. Two such calls with the same
// arguments give the same unknown, so two tests of `strcmp(mode, "fast")` go the same way.
#include "analysis/host/HostRun.h"
#include "analysis/models/Standard.h"

namespace cuconst {

static bool isString(const Argument &argument) { return argument.type->isString; }

/// True if it works out a real number from numbers alone, as `sinf` does.
static bool isArithmetic(const Call &call) {
  return call.type.kind == Scalar::Float && !call.arguments.empty() &&
         llvm::all_of(call.arguments, [](const Argument &each) {
           return !each.value.isPointer() && each.type->leaf.kind != Scalar::Pointer;
         });
}

static std::optional<int64_t> evaluate(llvm::StringRef name,
                                       llvm::ArrayRef<llvm::StringRef> texts) {
  if (texts.size() == 1 && (name == "strlen" || name == "empty"))
    return name == "empty" ? texts[0].empty() : texts[0].size();
  if (texts.size() != 2)
    return std::nullopt;
  if (name == "operator==" || name == "operator!=")
    return (texts[0] == texts[1]) == (name == "operator==");
  if (name == "strcmp" || name == "compare")
    return texts[0].compare(texts[1]);
  return std::nullopt;
}

Value HostRun::textOf(const Argument &argument) {
  const Value text =
      isString(argument) ? read(argument.value.plus(StringIdentity), Address) : argument.value;
  if (!text.object || objectAt(text).kind == Object::String)
    return text;
  return mix(text.object, text.number, contents(text.object).summarise().number);
}

std::optional<Value> HostRun::callPure(const Call &call) {
  const Function &callee = *call.callee.function;
  const Promise promise = promiseOf(callee.scope, callee.name);
  const bool isOfOtherType = callee.scope != "std::type_info" &&
                             (callee.name == "operator==" || callee.name == "operator!=") &&
                             llvm::none_of(call.arguments, isString);
  const bool writesEnd = promise == Promise::ParsesNumber && call.arguments.size() > 1 &&
                         !call.arguments[1].value.isNull();
  const bool isPure = (promise == Promise::IsPure || promise == Promise::ParsesNumber) &&
                      !isOfOtherType && !writesEnd;
  if (!isPure && !isArithmetic(call))
    return std::nullopt;
  Number result = Number::uniform(nameHash(callee.name));
  llvm::SmallVector<llvm::StringRef, 2> texts;
  bool isAllKnown = callee.name != "getenv";
  for (const Argument &argument : call.arguments) {
    const Value value = textOf(argument);
    if (value.object && value.number.value() == 0) {
      texts.push_back(objectAt(value).name->c_str());
      result = mix(nameHash(texts.back()), result);
    } else {
      isAllKnown &= value.integer() || value.number.sources & FromUnevaluated;
      result = mix(value.object, result, value.number);
    }
  }
  if (const std::optional<int64_t> known = texts.size() == call.arguments.size()
                                               ? cuconst::evaluate(callee.name, texts)
                                               : std::nullopt)
    return Number::constant(*known);
  if (isAllKnown || callee.scope == "std::type_info")
    result.sources |= FromUnevaluated;
  else if (promise == Promise::ParsesNumber && result.sources & FromCommandLine)
    inputs.insert(result.term >> 1);
  if (promise == Promise::ParsesNumber && callee.mayThrow)
    mayThrow(None, call.site);
  return bound(result, call.type);
}

} // namespace cuconst
