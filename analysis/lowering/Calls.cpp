// Lowering calls and launches.
#include "analysis/models/Apis.h"
#include "analysis/lowering/BodyBuilder.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cuconst {

Id BodyBuilder::callee(const FunctionDecl &declared) {
  function.callees.push_back(tables.function(declared));
  return add({.op = Op::Function, .ref = function.callees.back()});
}

Id BodyBuilder::hiddenArgument(Id address, QualType type, Passing passing) {
  return add(
      {.op = Op::Argument, .detail = static_cast<uint8_t>(passing), .ref = tables.type(type)},
      address);
}

static const Expr *withoutCasts(const Expr *expr) {
  const Expr *bare = expr->IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *operation = dyn_cast<UnaryOperator>(bare);
      operation && operation->getOpcode() == UO_AddrOf)
    return operation->getSubExpr()->IgnoreParens();
  return bare;
}

Id BodyBuilder::argument(const Expr &expr, bool isEditable) {
  const QualType type = expr.getType();
  const QualType target = expr.isGLValue() || type.isNull() ? type : type->getPointeeType();
  Passing passing = Passing::Writable;
  if (!target.isNull() && target.isConstQualified())
    passing = Passing::ReadOnly;
  else if (expr.isPRValue() && tables.scalar(type).kind == Scalar::None)
    passing = Passing::Aggregate;
  Id place = 0;
  if (isEditable && !isa<CXXDefaultArgExpr>(expr)) {
    place = tables.editablePlace(CharSourceRange::getTokenRange(expr.getSourceRange()));
    if (place) {
      tables.module.places[place].text = tables.string(tables.textOf(expr.getSourceRange()));
      tables.module.places[place].bareText =
          tables.string(tables.textOf(withoutCasts(&expr)->getSourceRange()));
    }
  }
  const Id value = expression(&expr);
  return add({.op = Op::Argument,
              .detail = static_cast<uint8_t>(passing),
              .place = place,
              .ref = tables.type(type)},
             value);
}

Id BodyBuilder::destroy(Id address, QualType type) {
  const CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->hasTrivialDestructor() ||
      !record->getDestructor())
    return 0;
  // A library's destructor matters only if it runs code of the user's, as a thread's may.
  std::vector<Id> operands;
  if (tables.isSystem(*record)) {
    mentionFunctors(type, operands);
    if (operands.empty())
      return 0;
  }
  operands.insert(operands.begin(), {callee(*record->getDestructor()),
                                     hiddenArgument(address, type, Passing::Writable)});
  return add({.op = Op::Call}, operands);
}

/// We do not read library functions, so each is given, as further arguments without a type, the
/// user's functions that it may call on objects of `type`.
void BodyBuilder::mentionFunctors(QualType type, std::vector<Id> &operands) {
  if (type.isNull())
    return;
  if (type->isPointerType() || type->isReferenceType())
    type = type->getPointeeType();
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return;
  if (tables.isSystem(*record)) {
    if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record))
      for (const TemplateArgument &outer : instance->getTemplateArgs().asArray())
        for (const TemplateArgument &each :
             outer.getKind() == TemplateArgument::Pack ? outer.pack_elements() : outer)
          if (each.getKind() == TemplateArgument::Type && operands.size() < 64)
            mentionFunctors(each.getAsType(), operands);
    return;
  }
  const auto mention = [&](const FunctionDecl *method) {
    if (method->isImplicit() || !method->hasBody() || method->isDependentContext() ||
        !(method->getOverloadedOperator() == OO_Call ||
          (isa<CXXConstructorDecl, CXXDestructorDecl>(method) && sideOf(*method) == Side::Host)))
      return;
    function.addressed.push_back(tables.function(*method));
    operands.push_back(hiddenArgument(add({.op = Op::Function,
                                           .place = tables.place(method->getLocation()),
                                           .ref = function.addressed.back()}),
                                      {}, Passing::ReadOnly));
  };
  for (const Decl *member : record->decls())
    if (const auto *pattern = dyn_cast<FunctionTemplateDecl>(member))
      llvm::for_each(pattern->specializations(), mention);
    else if (const auto *method = dyn_cast<CXXMethodDecl>(member))
      mention(method);
}

/// Whether the call is written out where it stands, and not in the body of a macro.
static bool isSpelledOut(const CallExpr &expr, const SourceManager &sources) {
  return sources.getFileLoc(expr.getRParenLoc()) == sources.getSpellingLoc(expr.getRParenLoc());
}

Id BodyBuilder::launch(const CUDAKernelCallExpr &expr) {
  const CallExpr *configuration = expr.getConfig();
  if (!configuration || configuration->getNumArgs() < 4)
    return unknown(expr);
  const bool isEditable = isSpelledOut(expr, tables.sources);
  const FunctionDecl *kernel = expr.getDirectCallee();
  std::vector<Id> operands{kernel ? callee(*kernel) : expression(expr.getCallee())};
  for (const unsigned position : {0, 1, 3})
    operands.push_back(argument(*configuration->getArg(position), false));
  for (const Expr *each : expr.arguments())
    operands.push_back(argument(*each, isEditable));
  return sequence(
      {expression(configuration->getArg(2)), add({.op = Op::Launch,
                                                  .place = tables.place(expr.getBeginLoc()),
                                                  .ref = isEditable ? statementPlace() : 0},
                                                 operands)});
}

Id BodyBuilder::call(const CallExpr &expr, Id destination) {
  if (const auto *kernelCall = dyn_cast<CUDAKernelCallExpr>(&expr))
    return launch(*kernelCall);
  if (isa<CXXPseudoDestructorExpr>(expr.getCallee()->IgnoreParens()))
    return 0;
  const FunctionDecl *declared = expr.getDirectCallee();
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(declared);
  llvm::ArrayRef<const Expr *> arguments(expr.getArgs(), expr.getNumArgs());
  const Expr *object = nullptr;
  if (const auto *memberCall = dyn_cast<CXXMemberCallExpr>(&expr))
    object = memberCall->getImplicitObjectArgument();
  else if (method && isa<CXXOperatorCallExpr>(expr) && !method->isExplicitObjectMemberFunction())
    object = arguments.consume_front();

  if (method && object && method->isTrivial() && arguments.size() == 1) {
    const Id to = expression(object);
    return copy(to, expression(arguments[0]), arguments[0]->getType(), expr.getBeginLoc());
  }
  const bool isSystem = declared && tables.module.functions[tables.function(*declared)].isSystem;
  if (isSystem)
    if (const Id modelled = libraryCall(expr, *declared, destination))
      return modelled;
  const auto *access = dyn_cast<MemberExpr>(expr.getCallee()->IgnoreParens());
  if (method && object && !isSystem && method->isVirtual() && !(access && access->hasQualifier())) {
    declared = method->getDevirtualizedMethod(object, false);
    function.callsVirtual |= !declared;
  }

  std::vector<Id> operands{declared ? callee(*declared)
                           : object ? add({.op = Op::Unknown, .type = Address})
                                    : expression(expr.getCallee())};
  if (destination)
    operands.push_back(hiddenArgument(destination, expr.getType(), Passing::Writable));
  if (object && !(method && method->isStatic()))
    operands.push_back(
        hiddenArgument(expression(object), object->getType(),
                       method && method->isConst() ? Passing::ReadOnly : Passing::Writable));
  const Api *api = isSystem ? findApi(scopeOf(*declared), declared->getNameAsString()) : nullptr;
  const bool isEditable = api && isSpelledOut(expr, tables.sources);
  for (const Expr *each : arguments)
    operands.push_back(argument(*each, isEditable));
  if (isSystem && !(api && api->effect != Effect::Algorithm && api->effect != Effect::Launch)) {
    for (const Expr *each : arguments)
      mentionFunctors(each->getType(), operands);
    mentionFunctors(object ? object->getType() : expr.getType(), operands);
  }

  const SourceRange name = expr.getCallee()->IgnoreImplicit()->getSourceRange();
  const Id made =
      add({.op = Op::Call,
           .type = expr.isGLValue() ? Address : tables.scalar(expr.getType()),
           .place = isEditable ? tables.editablePlace(CharSourceRange::getTokenRange(name))
                               : tables.place(expr.getBeginLoc()),
           .ref = isEditable ? statementPlace() : 0},
          operands);
  return sequence({made, isSystem ? ownMadeObject(destination, expr) : 0,
                   declared && declared->isNoReturn() ? add({.op = Op::Halt}) : destination});
}

} // namespace cuconst
