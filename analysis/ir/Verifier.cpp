#include "analysis/ir/Verifier.h"

#include "analysis/ir/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace cuconst {
namespace {

class Verifier {
public:
  Verifier(const Module &module, const Function &function) : module(module), function(function) {}

  const char *faultOf(NodeId id) const {
    const Node &node = function.nodes[id];
    const Operation &operation = describe(node.op);
    if (node.count < operation.fewestOperands || node.count > operation.mostOperands)
      return "has the wrong number of operands";
    if (size_t{node.first} + node.count > function.operands.size())
      return "has operands past the end of the list";
    if (llvm::any_of(function.operandsOf(node), [&](NodeId operand) { return operand >= id; }))
      return "comes before one of its operands";
    if (node.ref.index && node.ref.kind != operation.ref)
      return "refers to the wrong table";
    if (!isInTable(node.ref) || !module.places.has(node.place))
      return "has an index past the end of its table";
    const auto isArgument = [&](NodeId operand) {
      return function.nodes[operand].op == Op::Argument;
    };
    if ((node.op == Op::Call || node.op == Op::Launch) &&
        !llvm::all_of(function.operandsOf(node).drop_front(), isArgument))
      return "has an operand that is no argument";
    return nullptr;
  }

  /// A node that is used twice is looked at once.
  bool jumpsStayInside(NodeId id) {
    const Node &node = function.nodes[id];
    if (node.op == Op::Jump)
      return open.contains(node.ref.as<Label>());
    if (!seen.insert(id).second)
      return true;
    if (node.op == Op::Scope)
      open.insert(node.ref.as<Label>());
    const bool stays =
        llvm::all_of(function.operandsOf(node), [&](NodeId each) { return jumpsStayInside(each); });
    if (node.op == Op::Scope)
      open.erase(node.ref.as<Label>());
    return stays;
  }

private:
  bool isInTable(Ref ref) const {
    switch (ref.kind) {
    case Ref::Kind::Class:
      return module.classes.has(ref.as<Class>());
    case Ref::Kind::Function:
      return module.functions.has(ref.as<Function>());
    case Ref::Kind::Local:
      return function.locals.has(ref.as<Local>());
    case Ref::Kind::Place:
      return module.places.has(ref.as<Place>());
    case Ref::Kind::String:
      return module.strings.has(ref.as<std::string>());
    case Ref::Kind::Type:
      return module.types.has(ref.as<Type>());
    case Ref::Kind::Variable:
      return module.variables.has(ref.as<Variable>());
    default:
      return true;
    }
  }

  const Module &module;
  const Function &function;
  llvm::DenseSet<NodeId> seen;
  llvm::DenseSet<LabelId> open;
};

} // namespace

llvm::Error verify(const Module &module) {
  for (const Function &function : module.functions) {
    Verifier verifier(module, function);
    for (const NodeId id : function.nodes.ids())
      if (const char *fault = verifier.faultOf(id))
        return llvm::createStringError(text("in '{0}', node {1} ({2}) {3}", function.name, id.index,
                                            describe(function.nodes[id].op).name, fault));
    if (!verifier.jumpsStayInside(function.body))
      return llvm::createStringError(
          text("in '{0}', a jump lies outside its scope", function.name));
  }
  return llvm::Error::success();
}

} // namespace cuconst
