// The parts that lower one function, and the ways in which they call each other.
#pragma once

#include "analysis/lowering/Scopes.h"

namespace cuconst::lowering {

/// What the names in a function stand for.
struct Names {
  /// The addresses of locals and captures.
  llvm::DenseMap<const clang::ValueDecl *, NodeId> addresses;
  /// The latest local of each name.
  llvm::DenseMap<clang::DeclarationName, NodeId> locals;
  /// Those whose type did not parse. We know no more of them than a use that is lost would leave.
  llvm::DenseMap<clang::DeclarationName, NodeId> invalid;
  llvm::DenseMap<clang::DeclarationName, const clang::VarDecl *> statics;
  /// The values that Clang's and our own stand-ins stand for.
  llvm::DenseMap<const clang::Expr *, NodeId> standIns;
  /// What `this` means in a lambda or a default member initialiser.
  NodeId self;
  /// The position in an array that is being copied.
  NodeId arrayIndex;
  /// For a local that lives in the result's place: the flag that says it has been returned.
  llvm::DenseMap<const clang::VarDecl *, NodeId> isReturned;
};

/// The statement that is being lowered.
struct Position {
  /// Null unless a fix could put another statement before or after it.
  const clang::Stmt *editable = nullptr;
  /// The expression whose value it drops.
  const clang::Expr *dropped = nullptr;
  /// Where the pragmas have been obeyed, as the statements in a macro share their start.
  clang::SourceLocation obeyed;
};

struct Body {
  Body(Tables &tables, Function &function) : tables(tables), function(function) {}

  Tables &tables;
  Function &function;
  /// Null for an initialiser, and for what the source does not have.
  const clang::FunctionDecl *definition = nullptr;
  Emitter emit{tables, function};
  Scopes scopes{emit};
  Names names;
  Position position;
  /// The unparsed names that no Op::Recovery has yet.
  llvm::ArrayRef<UnparsedName> lost;
  /// What loseTrack() gave, as it is the same each time.
  NodeId lostTrack;
};

// Functions.cpp
void declareParameters(Body &body, const clang::FunctionDecl &declaration);
NodeId lowerFunction(Body &body, const clang::FunctionDecl &definition);
NodeId lowerInitialiser(Body &body, const clang::VarDecl &variable);
/// Passes the parameters of the function at hand on.
void forwardParameters(Body &body, std::vector<NodeId> &operands);

// Locals.cpp
/// Gives the address of the local itself, also if it is a reference.
NodeId declareLocal(Body &body, const clang::VarDecl &variable, bool isByAddress = false);
NodeId lowerDeclaration(Body &body, const clang::VarDecl &variable);

// Statements.cpp, Blocks.cpp, Exceptions.cpp and InlineAssembly.cpp
NodeId lowerStatement(Body &body, const clang::Stmt *stmt);
/// A statement in a scope of its own. With `givesValue`, the value of its last expression is used.
NodeId lowerBlock(Body &body, const clang::Stmt *stmt, bool givesValue = false);
NodeId lowerSwitch(Body &body, const clang::SwitchStmt &stmt);
NodeId lowerBranch(Body &body, const clang::Expr &condition, NodeId ifTrue, NodeId ifFalse);
NodeId lowerTry(Body &body, const clang::CXXTryStmt &stmt);
NodeId lowerThrow(Body &body, const clang::CXXThrowExpr &expr);
NodeId lowerAssembly(Body &body, const clang::GCCAsmStmt &stmt);

// Expressions.cpp and Casts.cpp
/// Gives the value of a scalar, and the address of anything else.
NodeId lowerExpression(Body &body, const clang::Expr *expr);
/// The type of what lowerExpression gives.
Scalar resultOf(Body &body, const clang::Expr &expr);
NodeId lowerCast(Body &body, const clang::CastExpr &expr);
/// None unless the expression is a scalar constant.
NodeId fold(Body &body, const clang::Expr &expr);
std::optional<Operator> operatorFor(clang::BinaryOperatorKind kind);

// Objects.cpp
/// `destination` is used more than once. Temporaries outlive the call; see Scopes::fullExpression.
NodeId initialise(Body &body, NodeId destination, const clang::Expr &expr, clang::QualType type);
NodeId initialiseList(Body &body, NodeId destination, clang::QualType type,
                      llvm::ArrayRef<const clang::Expr *> items);
/// Gives the address of a new temporary that holds the value.
NodeId materialise(Body &body, const clang::Expr &expr);
NodeId lowerNew(Body &body, const clang::CXXNewExpr &expr);

// Destruction.cpp
/// Whether the end of such an object's life can run code that we follow.
bool needsDestruction(Tables &tables, clang::QualType type);
/// None if there is nothing to do. With `dispatches`, the object may be of a derived class.
NodeId destroy(Body &body, NodeId address, clang::QualType type, bool dispatches = false);
NodeId destroyEach(Body &body, NodeId first, NodeId count, clang::QualType element);
/// What `new T[count]` allocates, and what `delete` and `delete[]` do.
NodeId allocateArray(Body &body, clang::QualType element, NodeId count, Start start,
                     clang::SourceLocation location);
NodeId deleteObject(Body &body, NodeId pointer, clang::QualType type, bool isArray);

// Calls.cpp
/// `destination` is for a result of class type.
NodeId lowerCall(Body &body, const clang::CallExpr &expr, NodeId destination);
NodeId lowerArgument(Body &body, const clang::Expr &expr, PlaceId place = None);
/// We do not read library functions, so each is given, as further arguments without a type, the
/// user's functions that it may call on objects of `type`.
void mentionFunctors(Body &body, clang::QualType type, std::vector<NodeId> &operands);

// Library.cpp. Each gives None for what has no model.
NodeId modelCall(Body &body, const clang::CallExpr &expr, const clang::FunctionDecl &callee,
                 const clang::Expr *object, llvm::ArrayRef<const clang::Expr *> arguments,
                 NodeId destination);
NodeId modelConstruction(Body &body, const clang::CXXConstructExpr &expr, clang::QualType type,
                         NodeId destination);
NodeId modelDestruction(Body &body, NodeId address, clang::QualType type);

// Recovery.cpp
/// An Op::Recovery for the names up to that location, if there are any.
NodeId recoveryUpTo(Body &body, clang::SourceLocation location);
/// An Op::Recovery for all that the function names, where we cannot follow its control flow.
NodeId loseTrack(Body &body, clang::SourceLocation location, llvm::StringRef why);
/// The functions that a name may mean: a template's instances, or with none the template itself.
llvm::SmallVector<FunctionId> functionsMeant(Tables &tables, const clang::NamedDecl &declaration);
bool hasUnparsedInitialiser(const Tables &tables, const clang::VarDecl &variable);
void addUnparsedFunctions(Tables &tables);

// OpenCode.cpp and OpenCalls.cpp
/// Whether Clang left the expression unchecked, in a template or after an error.
bool isOpen(const clang::Expr &expr);
/// The value of an expression that is open, or is an operand of one and so lacks its conversions.
NodeId lowerOpen(Body &body, const clang::Expr &expr);
/// A call or launch that Clang did not resolve; None if it is neither.
NodeId lowerOpenCall(Body &body, const clang::Expr &expr);

/// Short names for a class that does a part of the work.
class Part {
public:
  explicit Part(Body &body) : body(body) {}

protected:
  NodeId expression(const clang::Expr *expr) { return lowerExpression(body, expr); }

  Body &body;
  Emitter &emit = body.emit;
  Scopes &scopes = body.scopes;
  Names &names = body.names;
  clang::ASTContext &context = body.tables.context;
  Types &types = body.tables.types;
  Places &places = body.tables.places;
  Declarations &declarations = body.tables.declarations;
};

} // namespace cuconst::lowering
