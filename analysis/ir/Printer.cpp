#include "analysis/ir/Printer.h"

#include "analysis/ir/Text.h"

namespace cuconst {
namespace {

class Printer {
public:
  Printer(const Module &module, const Function &function, llvm::raw_ostream &out)
      : module(module), function(function), out(out) {}

  /// Statements stand on lines of their own, and expressions on one.
  void print(NodeId id, unsigned depth) {
    const Node &node = function.nodes[id];
    out << "(" << describe(node.op).name << refOf(node.ref);
    if (node.detail)
      out << " /" << unsigned{node.detail};
    if (node.value || node.op == Op::Constant)
      out << " " << node.value;
    const bool holdsStatements =
        llvm::is_contained({Op::Sequence, Op::If, Op::Loop, Op::Try, Op::Thread}, node.op);
    for (const NodeId operand : function.operandsOf(node)) {
      if (holdsStatements)
        (out << "\n").indent(2 * depth + 2);
      else
        out << " ";
      print(operand, depth + holdsStatements);
    }
    out << ")";
  }

private:
  std::string refOf(Ref ref) const {
    if (!ref.index)
      return "";
    switch (ref.kind) {
    case Ref::Kind::Function:
      return " " + module.functions[ref.as<Function>()].name;
    case Ref::Kind::Variable:
      return " " + module.variables[ref.as<Variable>()].qualifiedName;
    case Ref::Kind::Local:
      return text(" {0}%{1}", module.strings[function.locals[ref.as<Local>()].name], ref.index);
    case Ref::Kind::Type:
      return text(" '{0}'", module.types[ref.as<Type>()].name);
    case Ref::Kind::String:
      return text(" \"{0}\"",
                  llvm::StringRef(module.strings[ref.as<std::string>()]).split('\n').first);
    case Ref::Kind::Place:
      return "";
    default:
      return text(" #{0}", ref.index);
    }
  }

  const Module &module;
  const Function &function;
  llvm::raw_ostream &out;
};

} // namespace

void print(const Module &module, llvm::raw_ostream &out) {
  for (const Variable &variable : module.variables)
    if (variable.isSymbol())
      out << text("symbol {0}: {1}\n", variable.qualifiedName, module.types[variable.type].name);
  for (const Function &function : module.functions) {
    if (!function.body)
      continue;
    const char *side = function.side == Side::Kernel ? "kernel"
                       : function.runsOnHost()       ? "host"
                                                     : "device";
    out << text("{0} {1}{2}{3} ", side, function.scope,
                function.scope.empty() ? "" : "::", function.name);
    Printer(module, function, out).print(function.body, 0);
    out << "\n";
  }
}

} // namespace cuconst
