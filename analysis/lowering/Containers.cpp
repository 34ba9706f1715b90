// Models of the standard containers and smart pointers. An owner is taken to begin with a pointer
// to its elements; any method that is not modelled makes the machine forget that pointer.
#include "analysis/lowering/BodyBuilder.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cuconst {

const ClassTemplateSpecializationDecl *instanceOf(const Expr &object) {
  const QualType type = object.IgnoreParenImpCasts()->getType();
  return dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl());
}

/// The first argument of one of the named templates; null for any other class.
static QualType elementOf(const Expr &object, std::initializer_list<StringRef> names) {
  const ClassTemplateSpecializationDecl *instance = instanceOf(object);
  if (!instance || !among(instance->getName(), names) ||
      instance->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return {};
  return instance->getTemplateArgs()[0].getAsType();
}

/// Null unless the elements lie in plain host memory: another allocator may pin or manage them.
static QualType hostElementOf(const Expr &object) {
  const QualType element = elementOf(object, {"vector", "basic_string", "host_vector"});
  if (element.isNull() || element->isBooleanType())
    return {};
  const TemplateArgument &last = instanceOf(object)->getTemplateArgs().asArray().back();
  const CXXRecordDecl *allocator =
      last.getKind() == TemplateArgument::Type ? last.getAsType()->getAsCXXRecordDecl() : nullptr;
  return allocator && allocator->isInStdNamespace() && allocator->getName() == "allocator"
             ? element
             : QualType();
}

static QualType ownedBy(const Expr &pointer) {
  const QualType owned = elementOf(pointer, {"unique_ptr", "shared_ptr"});
  return !owned.isNull() && owned->isIncompleteArrayType()
             ? owned->getAsArrayTypeUnsafe()->getElementType()
             : owned;
}

/// A string also owns its terminator, so it has more elements than it counts.
static bool isVector(const Expr &object) {
  return !hostElementOf(object).isNull() && instanceOf(object)->getName() != "basic_string";
}

static bool isCount(const Expr &argument) {
  return argument.isPRValue() && argument.getType()->isIntegerType();
}

Id BodyBuilder::ownElements(Id owner, QualType element, Id count, const Expr &cause) {
  const Id made = add({.op = Op::New,
                       .detail = true,
                       .place = tables.place(cause.getBeginLoc()),
                       .ref = tables.type(element)},
                      count);
  return store(owner, made, Address);
}

Id BodyBuilder::constructContainer(Id destination, const CXXConstructExpr &expr) {
  if (!expr.getNumArgs())
    return 0;
  const Expr &first = *expr.getArg(0);
  if (!ownedBy(expr).isNull() && first.isPRValue() && first.getType()->isPointerType() &&
      expr.getNumArgs() == 1)
    return store(destination, expression(&first), Address);
  if (!isVector(expr) || tables.scalar(hostElementOf(expr)).kind == Scalar::None)
    return 0;
  const auto *list = dyn_cast<CXXStdInitializerListExpr>(first.IgnoreImplicit());
  const ConstantArrayType *items =
      list ? context.getAsConstantArrayType(list->getSubExpr()->getType()) : nullptr;
  if (!items && !isCount(first))
    return 0;
  const Id count =
      items ? sequence({unknown(*list), constant(static_cast<int64_t>(items->getZExtSize()))})
            : expression(&first);
  const Id filler = expr.getNumArgs() > 1 && !isa<CXXDefaultArgExpr>(expr.getArg(1))
                        ? add({.op = Op::Unknown}, expression(expr.getArg(1)))
                        : 0;
  return sequence({filler, ownElements(destination, hostElementOf(expr), count, expr)});
}

Id BodyBuilder::ownMadeObject(Id destination, const CallExpr &expr) {
  const QualType owned = ownedBy(expr);
  const FunctionDecl *maker = expr.getDirectCallee();
  // A class of the user's may have an operator new of its own.
  if (!destination || owned.isNull() || !maker || !maker->getIdentifier() ||
      !maker->isInStdNamespace() || !among(maker->getName(), {"make_unique", "make_shared"}) ||
      (owned->isRecordType() && !tables.isSystem(*owned->getAsRecordDecl())))
    return 0;
  const bool isArray = elementOf(expr, {"unique_ptr", "shared_ptr"})->isArrayType();
  const Id count = isArray && expr.getNumArgs() ? fold(*expr.getArg(0)) : constant(1);
  return ownElements(destination, owned, count ? count : add({.op = Op::Unknown, .type = Int64}),
                     expr);
}

Id BodyBuilder::arrayCall(const CallExpr &expr, StringRef name, const Expr &array) {
  const TemplateArgumentList &parameters = instanceOf(array)->getTemplateArgs();
  if (parameters.size() != 2 || parameters[1].getKind() != TemplateArgument::Integral)
    return 0;
  const QualType element = parameters[0].getAsType();
  const Id extent = parameters[1].getAsIntegral().getZExtValue();
  if (name == "size")
    return add(
        {.op = Op::Constant, .detail = static_cast<uint8_t>(Meaning::Elements), .value = extent});
  if (among(name, {"data", "front", "begin", "cbegin"}))
    return expression(&array);
  if (among(name, {"end", "cend"}))
    return index(expression(&array), constant(extent), element);
  if (!among(name, {"operator[]", "at"}))
    return 0;
  const Id start = expression(&array);
  return index(start, expression(expr.getArg(expr.getNumArgs() - 1)), element, extent);
}

Id BodyBuilder::vectorCall(const CallExpr &expr, StringRef name, const Expr &vector,
                           Id destination) {
  const QualType element = hostElementOf(vector);
  if (name == "size")
    return add({.op = Op::Count}, expression(&vector));
  if (element.isNull())
    return 0;
  if (name == "resize" && isVector(vector) && expr.getNumArgs() == 1 &&
      tables.scalar(element).kind != Scalar::None) {
    const Id owner = expression(&vector);
    return ownElements(owner, element, expression(expr.getArg(0)), expr);
  }
  if (among(name, {"begin", "end"}) && destination &&
      !elementOf(expr, {"__normal_iterator"}).isNull()) {
    std::vector<Id> steps;
    const Id owner = keep(expression(&vector), context.VoidPtrTy, steps);
    const Id first = add(
        {.op = Op::Storage, .place = tables.place(expr.getBeginLoc()), .ref = tables.type(element)},
        owner);
    const Id at = name == "begin" ? first : index(first, add({.op = Op::Count}, owner), element);
    steps.push_back(store(destination, at, Address));
    return sequence(steps);
  }
  const bool isSubscript = among(name, {"operator[]", "at"});
  if (!isSubscript && !among(name, {"data", "c_str", "front"}))
    return 0;
  const Id start = add(
      {.op = Op::Storage, .place = tables.place(expr.getBeginLoc()), .ref = tables.type(element)},
      expression(&vector));
  return isSubscript ? index(start, expression(expr.getArg(expr.getNumArgs() - 1)), element)
                     : start;
}

/// What a range-based loop does with the iterator of a vector, which is a pointer in a struct.
Id BodyBuilder::iteratorCall(const CallExpr &expr, StringRef name, const Expr &iterator) {
  const QualType element = elementOf(iterator, {"__normal_iterator"})->getPointeeType();
  if (element.isNull() || !isa<CXXOperatorCallExpr>(expr))
    return 0;
  if (among(name, {"operator*", "operator->"}))
    return load(expression(&iterator), Address);
  if (among(name, {"operator==", "operator!="})) {
    const Id left = load(expression(&iterator), Address);
    return binary(name == "operator==" ? Operator::Equal : Operator::NotEqual, Address, left,
                  load(expression(expr.getArg(1)), Address));
  }
  if (name != "operator++" || expr.getNumArgs() != 1)
    return 0;
  std::vector<Id> steps;
  const Id slot = keep(expression(&iterator), context.VoidPtrTy, steps);
  steps.push_back(store(slot, index(load(slot, Address), constant(1), element), Address));
  return sequence(steps);
}

Id BodyBuilder::containerCall(const CallExpr &expr, StringRef name, const Expr &object,
                              Id destination) {
  if (!elementOf(object, {"__normal_iterator"}).isNull())
    return iteratorCall(expr, name, object);
  if (!elementOf(object, {"array"}).isNull())
    return arrayCall(expr, name, object);
  if (!elementOf(object, {"vector", "basic_string", "host_vector"}).isNull())
    return vectorCall(expr, name, object, destination);
  const QualType owned = ownedBy(object);
  if (owned.isNull() || !among(name, {"get", "operator->", "operator*", "operator[]"}) ||
      !(expr.isGLValue() || expr.getType()->isPointerType()))
    return 0;
  const Id start = load(expression(&object), Address);
  return name == "operator[]" ? index(start, expression(expr.getArg(1)), owned) : start;
}

} // namespace cuconst
