// Lowering statements: all control flow becomes If, Loop, Scope and Jump.
#include "analysis/ir/SortUnique.h"
#include "analysis/lowering/BodyBuilder.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuconst {

bool isInitialisedInPlace(const VarDecl &variable) {
  return variable.isStaticLocal() && variable.getASTContext().getLangOpts().CPlusPlus &&
         variable.hasInit() && !variable.getInit()->isValueDependent() &&
         !variable.hasConstantInitialization();
}

void BodyBuilder::lowerFunction(const FunctionDecl &declared) {
  definition = &declared;
  for (int hidden = function.hasResultAddress + function.hasThis; hidden > 0; --hidden)
    temporary(context.VoidPtrTy);
  for (const ParmVarDecl *parameter : declared.parameters())
    declareLocal(*parameter);
  function.parameters = function.locals.size() - 1;
  if (isLambdaCallOperator(&declared))
    cast<CXXMethodDecl>(declared).getParent()->getCaptureFields(captures, capturedThis);

  returnLabel = newLabel();
  std::vector<Id> steps{constant(0)};
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&declared))
    for (const CXXCtorInitializer *initialiser : constructor->inits())
      steps.push_back(memberInitialiser(*initialiser));
  steps.push_back(statement(declared.getBody()));
  function.body = scope(returnLabel, sequence(steps));
  sortUnique(function.variables);
  sortUnique(function.callees);
  sortUnique(function.addressed);
  sortUnique(function.pointerMembers);
}

void BodyBuilder::lowerInitialiser(const VarDecl &variable) {
  const Id destination = global(variable, {});
  function.variables.clear();
  function.body = initialise(destination, variable.getInit(), variable.getType());
}

Id BodyBuilder::memberInitialiser(const CXXCtorInitializer &initialiser) {
  std::optional<int64_t> offset = 0;
  QualType type = initialiser.getInit()->getType();
  if (const FieldDecl *member = initialiser.getMember()) {
    offset = tables.offsetOf(*member);
    type = member->getType();
  } else if (initialiser.isBaseInitializer()) {
    offset = tables.offsetOf(initialiser.getBaseClass()->getAsCXXRecordDecl(),
                             cast<CXXMethodDecl>(definition)->getParent());
  } else if (!initialiser.isDelegatingInitializer()) {
    offset.reset();
  }
  if (!offset)
    return add({.op = Op::Unknown}, {self(), expression(initialiser.getInit())});
  return initialise(field(self(), *offset), initialiser.getInit(), type);
}

Id BodyBuilder::newLabel() {
  cleanupsAtLabel.push_back(cleanups.size());
  return cleanupsAtLabel.size() - 1;
}

Id BodyBuilder::jump(Id label) {
  if (!label) {
    function.isBroken = true;
    return 0;
  }
  std::vector<Id> steps(
      cleanups.rbegin(),
      cleanups.rend() - static_cast<ptrdiff_t>(std::min(cleanups.size(), cleanupsAtLabel[label])));
  steps.push_back(add({.op = Op::Jump, .ref = label}));
  return sequence(steps);
}

Id BodyBuilder::statementPlace() {
  if (!wholeStatement)
    return 0;
  const SourceManager &sources = tables.sources;
  const CharSourceRange range = sources.getExpansionRange(wholeStatement->getSourceRange());
  SourceLocation end = range.getEnd();
  if (!isa<DeclStmt>(wholeStatement)) {
    const std::optional<Token> next = Lexer::findNextToken(end, sources, context.getLangOpts());
    if (!next || next->isNot(tok::semi))
      return 0;
    end = next->getLocation();
  }
  const Id place = tables.editablePlace(CharSourceRange::getTokenRange(range.getBegin(), end));
  const auto [file, offset] = sources.getDecomposedLoc(range.getBegin());
  const llvm::StringRef before = sources.getBufferData(file).take_front(offset);
  const llvm::StringRef earlier = before.rtrim(" \t");
  const size_t lineBreak = earlier.ends_with("\r\n") ? 2 : earlier.ends_with("\n");
  if (place)
    tables.module.places[place].text =
        tables.string(lineBreak ? before.drop_front(earlier.size() - lineBreak) : " ");
  return place;
}

Id BodyBuilder::declaration(const VarDecl &variable) {
  if (!variable.hasLocalStorage()) {
    if (!isInitialisedInPlace(variable))
      return 0;
    // The first value is computed once, under a flag of its own.
    const Id flag = tables.module.variables.size();
    tables.module.variables.push_back({.type = tables.type(context.BoolTy), .isDefined = true});
    const Id done = add({.op = Op::Global, .ref = flag});
    const Id first = initialise(global(variable, variable.getLocation()), variable.getInit(),
                                variable.getType());
    return add({.op = Op::If},
               {load(done, Bool), 0, sequence({first, store(done, constant(1), Bool)})});
  }
  const Id address = declareLocal(variable);
  std::vector<Id> steps;
  if (variable.getInit())
    steps.push_back(initialise(address, variable.getInit(), variable.getType()));
  if (const auto *decomposition = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl *binding : decomposition->flat_bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        steps.push_back(declaration(*holder));
  if (const Id cleanup = destroy(address, variable.getType()))
    cleanups.push_back(cleanup);
  return sequence(steps);
}

/// The statement under any labels.
static const Stmt *unlabelled(const Stmt *stmt, llvm::function_ref<void(const Stmt *)> visit) {
  while (isa<SwitchCase, LabelStmt>(stmt)) {
    visit(stmt);
    const auto *label = dyn_cast<LabelStmt>(stmt);
    stmt = label ? label->getSubStmt() : cast<SwitchCase>(stmt)->getSubStmt();
  }
  return stmt;
}

/// A label closes a scope that holds all that stands before it in its block. Jumps backwards or
/// into other blocks find no open label, and mark the function as broken.
Id BodyBuilder::block(const Stmt &owner, llvm::ArrayRef<Stmt *> statements, Id dispatch) {
  const size_t outerCleanups = cleanups.size();
  for (const Stmt *stmt : statements)
    unlabelled(stmt, [&](const Stmt *label) {
      if (isa<LabelStmt>(label))
        openLabels[label] = newLabel();
    });
  std::vector<Id> steps{dispatch};
  for (const Stmt *labelled : statements) {
    const Stmt *stmt = unlabelled(labelled, [&](const Stmt *label) {
      if (const Id open = openLabels.lookup(label))
        steps = {scope(open, sequence(steps))};
      openLabels.erase(label);
    });
    const llvm::SaveAndRestore outer(wholeStatement);
    if (owner.getBeginLoc().isFileID())
      wholeStatement =
          isa<Expr, DeclStmt>(stmt) || stmt->getBeginLoc().isMacroID() ? stmt : nullptr;
    steps.push_back(statement(stmt));
  }
  for (; cleanups.size() > outerCleanups; cleanups.pop_back())
    steps.push_back(cleanups.back());
  return sequence(steps);
}

Id BodyBuilder::nested(const Stmt *stmt) {
  if (!stmt || isa<CompoundStmt>(stmt))
    return statement(stmt);
  const size_t outerCleanups = cleanups.size();
  const Id lowered = statement(stmt);
  cleanups.resize(outerCleanups);
  return lowered;
}

Id BodyBuilder::branch(const Expr *condition, Id ifTrue, Id ifFalse) {
  const auto *negation = dyn_cast<UnaryOperator>(condition->IgnoreParens());
  if (negation && negation->getOpcode() == UO_LNot)
    return branch(negation->getSubExpr(), ifFalse, ifTrue);
  const Id truth = convert(expression(condition), tables.scalar(condition->getType()), Bool);
  return add({.op = Op::If}, {truth, ifTrue, ifFalse});
}

Id BodyBuilder::loop(const Stmt *declared, const Expr *condition, const Stmt *element,
                     const Stmt *body, const Expr *step, bool testsFirst) {
  const llvm::SaveAndRestore outerBreak(breakLabel, newLabel());
  const llvm::SaveAndRestore outerContinue(continueLabel, newLabel());
  const Id prelude = nested(declared);
  const Id test = condition ? branch(condition, 0, jump(breakLabel)) : 0;
  const Id first = nested(element);
  const Id trip = scope(continueLabel, sequence({first, nested(body)}));
  const Id all =
      testsFirst ? sequence({prelude, test, trip, expression(step)}) : sequence({trip, test});
  return scope(breakLabel, add({.op = Op::Loop}, all));
}

Id BodyBuilder::switchStatement(const SwitchStmt &stmt) {
  std::vector<Id> steps{statement(stmt.getInit()), statement(stmt.getConditionVariableDeclStmt())};
  const Scalar type = tables.scalar(stmt.getCond()->getType());
  const Id value = keep(expression(stmt.getCond()), stmt.getCond()->getType(), steps);
  const llvm::SaveAndRestore outerBreak(breakLabel, newLabel());
  auto *only = const_cast<Stmt *>(stmt.getBody());
  const auto *compound = dyn_cast_or_null<CompoundStmt>(only);
  if (!only)
    return sequence(steps);
  const llvm::ArrayRef<Stmt *> body =
      compound ? llvm::ArrayRef(compound->body_begin(), compound->body_end())
               : llvm::ArrayRef(only);

  std::vector<Id> dispatch;
  Id otherwise = breakLabel;
  for (const Stmt *each : body)
    unlabelled(each, [&](const Stmt *label) {
      if (isa<LabelStmt>(label))
        return;
      const Id target = openLabels[label] = newLabel();
      const auto *test = dyn_cast<CaseStmt>(label);
      if (!test) {
        otherwise = target;
        return;
      }
      const Id low = expression(test->getLHS());
      const Id matches =
          test->getRHS()
              ? binary(Operator::And, Bool, binary(Operator::GreaterEqual, type, value, low),
                       binary(Operator::LessEqual, type, value, expression(test->getRHS())))
              : binary(Operator::Equal, type, value, low);
      dispatch.push_back(add({.op = Op::If}, {matches, jump(target), 0}));
    });
  dispatch.push_back(jump(otherwise));
  steps.push_back(scope(breakLabel, block(*only, body, sequence(dispatch))));
  return sequence(steps);
}

Id BodyBuilder::returnStatement(const ReturnStmt &stmt) {
  const Expr *value = stmt.getRetValue();
  const QualType type = definition ? definition->getReturnType() : context.VoidTy;
  if (!value || type->isVoidType())
    return sequence({expression(value), jump(returnLabel)});
  const Id slot = add({.op = Op::Local, .ref = function.hasResultAddress});
  const Id result = initialise(function.hasResultAddress ? load(slot, Address) : slot, value, type);
  return sequence({result, jump(returnLabel)});
}

Id BodyBuilder::assembly(const GCCAsmStmt &stmt) {
  const std::string whole = stmt.getAsmString();
  const llvm::StringRef text = whole;
  const auto mentions = [&](std::initializer_list<llvm::StringRef> words) {
    return llvm::any_of(words, [&](llvm::StringRef word) { return text.contains(word); });
  };
  std::vector<Id> steps;
  std::vector<Id> inputs;
  for (unsigned i = 0; i < stmt.getNumInputs(); ++i)
    inputs.push_back(expression(stmt.getInputExpr(i)));
  for (unsigned i = 0; i < stmt.getNumOutputs(); ++i)
    if (stmt.isOutputPlusConstraint(i))
      inputs.push_back(
          load(expression(stmt.getOutputExpr(i)), tables.scalar(stmt.getOutputExpr(i)->getType())));
  const bool isPure = function.side != Side::Host && !inputs.empty() &&
                      !mentions({"shfl", "vote", "ld.", "ldu.", "ldmatrix", "st.", "atom", "cp.",
                                 "elect", "mma", "match", "cvta", "%lane", "%tid", "tex.", "suld"});
  const bool isLoad = function.side != Side::Host && stmt.getNumOutputs() && text.count(';') <= 1 &&
                      mentions({"ld.global", "ldu.global", "ld.shared"});
  Id computed =
      add({.op = isPure || isLoad ? Op::Mix : Op::Unknown, .value = tables.string(text)}, inputs);
  if (isLoad)
    computed = intrinsic(Intrinsic::Fetch, *stmt.getOutputExpr(0), computed);
  computed = keep(computed, context.LongTy, steps);
  for (unsigned i = 0; i < stmt.getNumOutputs(); ++i) {
    const Expr &output = *stmt.getOutputExpr(i);
    const Scalar type = tables.scalar(output.getType());
    Id value = add({.op = Op::Mix, .type = type, .value = i}, computed);
    if (text.contains("mov.") && text.count(';') <= 1) {
      if (text.contains("%laneid"))
        value =
            binary(Operator::And, UInt32, intrinsic(Intrinsic::RankInBlock, output), constant(31));
      else if (mentions({"%warpid", "%smid", "%ctaid", "%clock"}))
        value = intrinsic(Intrinsic::Uniform, output);
    }
    steps.push_back(store(expression(&output), value, type, output.getBeginLoc()));
  }
  return sequence(steps);
}

Id BodyBuilder::statement(const Stmt *stmt) {
  if (!stmt)
    return 0;
  if (const auto *expr = dyn_cast<Expr>(stmt))
    return expression(expr);
  std::vector<Id> steps;
  switch (stmt->getStmtClass()) {
  case Stmt::CompoundStmtClass: {
    const auto *compound = cast<CompoundStmt>(stmt);
    return block(*stmt, {compound->body_begin(), compound->body_end()});
  }
  case Stmt::DeclStmtClass:
    for (const Decl *declared : cast<DeclStmt>(stmt)->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declared))
        steps.push_back(declaration(*variable));
    return sequence(steps);
  case Stmt::IfStmtClass: {
    const auto *choice = cast<IfStmt>(stmt);
    steps = {statement(choice->getInit()), statement(choice->getConditionVariableDeclStmt()),
             nested(choice->getThen()), nested(choice->getElse())};
    if (!choice->getCond())
      return steps[choice->isNegatedConsteval() ? 2 : 3];
    return sequence({steps[0], steps[1], branch(choice->getCond(), steps[2], steps[3])});
  }
  case Stmt::WhileStmtClass: {
    const auto *repeat = cast<WhileStmt>(stmt);
    return loop(repeat->getConditionVariableDeclStmt(), repeat->getCond(), nullptr,
                repeat->getBody(), nullptr);
  }
  case Stmt::DoStmtClass:
    return loop(nullptr, cast<DoStmt>(stmt)->getCond(), nullptr, cast<DoStmt>(stmt)->getBody(),
                nullptr, false);
  case Stmt::ForStmtClass: {
    const auto *repeat = cast<ForStmt>(stmt);
    return sequence(
        {nested(repeat->getInit()), loop(repeat->getConditionVariableDeclStmt(), repeat->getCond(),
                                         nullptr, repeat->getBody(), repeat->getInc())});
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *repeat = cast<CXXForRangeStmt>(stmt);
    return sequence({nested(repeat->getInit()), nested(repeat->getRangeStmt()),
                     nested(repeat->getBeginStmt()), nested(repeat->getEndStmt()),
                     loop(nullptr, repeat->getCond(), repeat->getLoopVarStmt(), repeat->getBody(),
                          repeat->getInc())});
  }
  case Stmt::SwitchStmtClass:
    return switchStatement(*cast<SwitchStmt>(stmt));
  case Stmt::ReturnStmtClass:
    return returnStatement(*cast<ReturnStmt>(stmt));
  case Stmt::BreakStmtClass:
    return jump(breakLabel);
  case Stmt::ContinueStmtClass:
    return jump(continueLabel);
  case Stmt::GotoStmtClass:
    return jump(openLabels.lookup(cast<GotoStmt>(stmt)->getLabel()->getStmt()));
  case Stmt::CXXTryStmtClass: {
    // A handler is checked, but what follows the statement is taken to follow its try block.
    const auto *attempt = cast<CXXTryStmt>(stmt);
    for (unsigned i = 0; i < attempt->getNumHandlers(); ++i) {
      const Id handler =
          sequence({statement(attempt->getHandler(i)->getHandlerBlock()), add({.op = Op::Halt})});
      steps.push_back(add({.op = Op::If}, {add({.op = Op::Unknown, .type = Bool}), handler, 0}));
    }
    steps.push_back(statement(attempt->getTryBlock()));
    return sequence(steps);
  }
  case Stmt::GCCAsmStmtClass:
    return assembly(*cast<GCCAsmStmt>(stmt));
  default:
    function.isBroken |= isa<SwitchCase, IndirectGotoStmt>(stmt);
    for (const Stmt *child : stmt->children())
      steps.push_back(statement(child));
    return sequence(steps);
  }
}

} // namespace cuconst
