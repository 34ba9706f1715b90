// What the models of the standard library share.
//
// A model goes by what the standard promises. It keeps the state of an object in the object's own
// bytes, in a layout of its own. A method without a model stays a call, which makes that state
// unknown.
#pragma once

#include "analysis/lowering/Body.h"

namespace cuconst::lowering {

/// A use of a function, method, operator, constructor or destructor, in one shape.
struct LibraryCall {
  enum Form : uint8_t { Free, Method, Constructor, Destructor };
  Form form = Free;
  /// Of the class, or else of the free function.
  Standard kind = Standard::None;
  clang::SourceLocation location;
  const clang::FunctionDecl *callee = nullptr;
  /// The class, and the expression for the object of a method.
  clang::QualType type;
  const clang::Expr *object = nullptr;
  /// Without the object. Defaulted ones are kept only for device functions and `dim3`.
  llvm::SmallVector<const clang::Expr *> arguments;
  clang::QualType result;
  bool givesReference = false;
  /// For a result of class type, and for the object of a constructor or destructor.
  NodeId destination;
  std::string name;
};

/// `std::move` of a const object still copies it.
inline bool isMovable(const clang::Expr &expr) {
  return expr.isXValue() && !expr.getType().isConstQualified();
}

/// Does to objects what a library's code would, with the conversions and overloads that Clang
/// picks. An Expr that is passed here is a stand-in, which can be used again and again.
class LibraryCode : public Part {
public:
  LibraryCode(Body &body, clang::SourceLocation location) : Part(body), location(location) {}

  using Part::body;
  using Part::emit;
  clang::Expr *lvalue(NodeId address, clang::QualType type) {
    return standIn(address, type, clang::VK_LValue);
  }
  clang::Expr *xvalue(NodeId address, clang::QualType type) {
    return standIn(address, type, clang::VK_XValue);
  }
  clang::Expr *standIn(NodeId node, clang::QualType type, clang::ExprValueKind kind);

  NodeId construct(NodeId address, clang::QualType type,
                   llvm::ArrayRef<clang::Expr *> arguments = {});
  NodeId assign(clang::Expr *target, clang::Expr *value);
  /// The result is dropped, or is put at `resultAddress`.
  NodeId invoke(clang::Expr *callable, llvm::ArrayRef<clang::Expr *> arguments,
                NodeId resultAddress = None, clang::QualType result = {});
  /// Leaves zero bytes behind, which is the empty state of every model.
  NodeId move(NodeId to, NodeId from, clang::QualType type);

  /// A function whose parameters are pointers, for what a library calls through a pointer of its
  /// own.
  using Thunk = std::function<NodeId(LibraryCode &, llvm::ArrayRef<NodeId> parameters)>;
  NodeId addressOfThunk(llvm::StringRef name, size_t parameters, Thunk thunk);
  NodeId callThunk(NodeId pointer, llvm::ArrayRef<NodeId> arguments);

protected:
  NodeId giveUp(llvm::ArrayRef<clang::Expr *> involved, NodeId written = None);

  clang::SourceLocation location;
  Synthesis &synthesis = body.tables.synthesis;
};

/// The model of one call. It adds steps, and ends with done(); or it gives None before any step.
class LibraryModel : protected LibraryCode {
public:
  LibraryModel(Body &body, const LibraryCall &call)
      : LibraryCode(body, call.location), call(call) {}

protected:
  bool is(std::initializer_list<llvm::StringRef> names) const { return among(call.name, names); }
  size_t given() const { return call.arguments.size(); }
  Standard kindOf(size_t position) const { return standardOf(call.arguments[position]->getType()); }
  /// The one argument is an object of the same class.
  bool takesOwnType() const;

  /// The address of the object.
  NodeId self();
  /// The value of a scalar argument.
  NodeId value(size_t position) { return lowerOpen(body, *call.arguments[position]); }
  /// Evaluates an argument, and gives a stand-in for it.
  clang::Expr *hold(size_t position);
  llvm::SmallVector<clang::Expr *> holdFrom(size_t position);
  NodeId addressOf(size_t position) { return expression(hold(position)); }
  NodeId swapWith(NodeId other);
  /// Where the result is put, whatever its type, and the result that is then there.
  NodeId resultAddress();
  clang::QualType resultType() const;
  NodeId doneWithResult();
  NodeId done(NodeId result = None);

  const LibraryCall &call;
  Steps steps{emit};

private:
  NodeId object, result;
};

NodeId modelFreeFunction(Body &body, const LibraryCall &call);
NodeId modelSequence(Body &body, const LibraryCall &call);
NodeId modelIterator(Body &body, const LibraryCall &call);
NodeId modelMap(Body &body, const LibraryCall &call);
NodeId modelOwner(Body &body, const LibraryCall &call);
NodeId modelOptional(Body &body, const LibraryCall &call);
NodeId modelProduct(Body &body, const LibraryCall &call);
NodeId modelCallable(Body &body, const LibraryCall &call);
NodeId modelThreads(Body &body, const LibraryCall &call);
NodeId modelDevice(Body &body, const LibraryCall &call);

} // namespace cuconst::lowering
