// Lowers the body of one function.
#pragma once

#include "analysis/lowering/ModuleBuilder.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace cuconst {

inline bool returnsAggregate(clang::QualType type) { return type->isRecordType(); }
/// Whether it is a static local whose first value is computed when its declaration is reached.
bool isInitialisedInPlace(const clang::VarDecl &variable);

inline bool among(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}
/// The class template's instance that the expression is, or points to.
const clang::ClassTemplateSpecializationDecl *instanceOf(const clang::Expr &object);

class BodyBuilder {
public:
  BodyBuilder(ModuleBuilder &tables, Function &function);

  void lowerFunction(const clang::FunctionDecl &definition);
  void lowerInitialiser(const clang::VarDecl &variable);

private:
  // Nodes. A node may be used twice if evaluating it has no effect.
  Id add(Node node, llvm::ArrayRef<Id> operands = {});
  Id constant(int64_t value) { return add({.op = Op::Constant, .value = value}); }
  Id sequence(llvm::ArrayRef<Id> steps);
  Id field(Id base, int64_t offset);
  Id binary(Operator op, Scalar type, Id a, Id b);
  Id convert(Id value, Scalar from, Scalar to);
  Id load(Id address, Scalar type, clang::SourceLocation location = {});
  Id store(Id address, Id value, Scalar type, clang::SourceLocation location = {});
  Id copy(Id to, Id from, clang::QualType type, clang::SourceLocation location = {});
  Id index(Id base, Id position, clang::QualType element, Id extent = 0);
  Id intrinsic(Intrinsic which, const clang::Expr &call, llvm::ArrayRef<Id> operands = {});
  Id temporary(clang::QualType type);
  Id declareLocal(const clang::VarDecl &variable);
  Id global(const clang::VarDecl &variable, clang::SourceLocation location);
  /// Evaluates `value` once, in `steps`, and gives a node that can be used again and again.
  Id keep(Id value, clang::QualType type, std::vector<Id> &steps);
  bool isPlainLocal(Id address) const;

  // Statements.
  Id statement(const clang::Stmt *stmt);
  Id nested(const clang::Stmt *stmt);
  Id block(const clang::Stmt &owner, llvm::ArrayRef<clang::Stmt *> statements, Id dispatch = 0);
  Id declaration(const clang::VarDecl &variable);
  Id branch(const clang::Expr *condition, Id ifTrue, Id ifFalse);
  Id loop(const clang::Stmt *declared, const clang::Expr *condition, const clang::Stmt *element,
          const clang::Stmt *body, const clang::Expr *step, bool testsFirst = true);
  Id switchStatement(const clang::SwitchStmt &stmt);
  Id returnStatement(const clang::ReturnStmt &stmt);
  Id assembly(const clang::GCCAsmStmt &stmt);
  Id memberInitialiser(const clang::CXXCtorInitializer &initialiser);
  Id newLabel();
  Id scope(Id label, Id body) { return add({.op = Op::Scope, .ref = label}, body); }
  Id jump(Id label);
  Id statementPlace();

  // Expressions. `expression` gives the value of a scalar, and the address of anything else.
  Id expression(const clang::Expr *expr);
  Id reference(const clang::ValueDecl &declared, const clang::Expr &use);
  Id member(const clang::MemberExpr &expr);
  Id castExpression(const clang::CastExpr &expr);
  Id valueOf(const clang::Expr &object);
  Id pointerCast(const clang::CastExpr &expr);
  Id baseCast(const clang::CastExpr &expr);
  Id unary(const clang::UnaryOperator &expr);
  Id binaryExpression(const clang::BinaryOperator &expr);
  Id arithmetic(clang::BinaryOperatorKind kind, clang::QualType left, clang::QualType right, Id a,
                Id b);
  Id update(const clang::Expr &whole, const clang::Expr &target, bool givesOld,
            llvm::function_ref<Id(Id)> compute);
  Id fold(const clang::Expr &expr);
  Id unknown(const clang::Stmt &stmt);
  Id self();

  // Initialisation.
  Id initialise(Id destination, const clang::Expr *expr, clang::QualType type);
  Id initialiseList(Id destination, clang::QualType type, llvm::ArrayRef<clang::Expr *> items,
                    const clang::FieldDecl *unionMember);
  Id construct(Id destination, const clang::CXXConstructExpr &expr);
  Id allocation(const clang::CXXNewExpr &expr);
  Id zero(Id destination, clang::QualType type);

  // Calls.
  Id call(const clang::CallExpr &expr, Id destination);
  Id launch(const clang::CUDAKernelCallExpr &expr);
  Id callee(const clang::FunctionDecl &declared);
  Id argument(const clang::Expr &expr, bool isEditable);
  Id hiddenArgument(Id address, clang::QualType type, Passing passing);
  Id destroy(Id address, clang::QualType type);
  void mentionFunctors(clang::QualType type, std::vector<Id> &operands);
  Id libraryCall(const clang::CallExpr &expr, const clang::FunctionDecl &declared, Id destination);
  Id groupCall(const clang::CallExpr &expr, llvm::StringRef name, const clang::Expr &group,
               Id destination);
  Id deviceCall(const clang::CallExpr &expr, llvm::StringRef name, Id destination);
  Id builtinVariable(llvm::StringRef name);

  // Standard containers and smart pointers. Each gives 0 for what it does not know.
  Id containerCall(const clang::CallExpr &expr, llvm::StringRef name, const clang::Expr &object,
                   Id destination);
  Id iteratorCall(const clang::CallExpr &expr, llvm::StringRef name, const clang::Expr &iterator);
  Id arrayCall(const clang::CallExpr &expr, llvm::StringRef name, const clang::Expr &array);
  Id vectorCall(const clang::CallExpr &expr, llvm::StringRef name, const clang::Expr &vector,
                Id destination);
  Id constructContainer(Id destination, const clang::CXXConstructExpr &expr);
  Id ownMadeObject(Id destination, const clang::CallExpr &expr);
  Id ownElements(Id owner, clang::QualType element, Id count, const clang::Expr &cause);

  ModuleBuilder &tables;
  clang::ASTContext &context;
  Function &function;
  const clang::FunctionDecl *definition = nullptr;
  llvm::DenseMap<const clang::ValueDecl *, Id> locals;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> captures;
  clang::FieldDecl *capturedThis = nullptr;
  /// What `this` means inside a default member initialiser.
  Id initialisedObject = 0;
  /// The calls of destructors that are due, and how many of them each label keeps.
  std::vector<Id> cleanups;
  std::vector<size_t> cleanupsAtLabel{0};
  llvm::DenseMap<const clang::Stmt *, Id> openLabels;
  Id returnLabel = 0;
  Id breakLabel = 0;
  Id continueLabel = 0;
  /// The statement being lowered, if a fix could put another before or after it.
  const clang::Stmt *wholeStatement = nullptr;
};

} // namespace cuconst
