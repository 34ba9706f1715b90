#include "analysis/link/Trimming.h"

#include "analysis/link/CallGraph.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {
namespace {

/// A module's table, rebuilt from the entries that are still referred to.
template <class Entry> class Table {
public:
  explicit Table(std::vector<Entry> &entries)
      : old(std::exchange(entries, std::vector<Entry>(1))), kept(entries), moved(old.size()) {}

  void keep(Id &id) {
    if (id && !moved[id]) {
      moved[id] = kept.size();
      kept.push_back(std::move(old[id]));
    }
    id = moved[id];
  }

private:
  std::vector<Entry> old;
  std::vector<Entry> &kept;
  std::vector<Id> moved;
};

/// A function matters to a host run if it leads to CUDA, or is called by one that does.
FunctionSet neededFunctions(const Module &module) {
  const CallGraph graph(&module);
  return graph.reachableFrom([](Routine routine) {
    const bool callsCuda = llvm::any_of(routine->callees, [&](Id id) {
      return routine.module->functions[id].name.starts_with("cu");
    });
    return routine->key.ends_with("=") ||
           (routine->side == Side::Host && routine->isDefined &&
            (isEntryPoint(*routine.function) || !routine->variables.empty() || callsCuda));
  });
}

void dropBody(Function &function) {
  function.body = 0;
  function.nodes = {};
  function.operands = {};
  function.locals.resize(function.side == Side::Kernel ? function.parameters + 1 : 0);
}

} // namespace

void keepHostCode(Module &module) {
  // What only a kernel calls is not host code, even if it could be.
  for (Function &function : module.functions)
    if (!function.runsOnHost())
      function.callees = function.addressed = {};
  const FunctionSet needed = neededFunctions(module);
  // The host sees the first value of a symbol only if it is const.
  FunctionSet readable;
  for (const Variable &variable : module.variables)
    if (variable.isConst)
      readable.insert(&module.functions[variable.initialiser]);
  Table places(module.places);
  Table types(module.types);
  Table strings(module.strings);
  for (Function &function : module.functions) {
    function.pointerMembers = {};
    if (function.isDefined &&
        (!needed.contains(&function) || !(function.runsOnHost() || readable.contains(&function))))
      dropBody(function);
    places.keep(function.place);
    for (Local &local : function.locals) {
      places.keep(local.place);
      types.keep(local.type);
      strings.keep(local.name);
    }
    for (Node &node : function.nodes) {
      places.keep(node.place);
      if (node.op == Op::Call || node.op == Op::Launch)
        places.keep(node.ref);
      else if (node.op == Op::String)
        strings.keep(node.ref);
      else if (llvm::is_contained({Op::Constant, Op::Storage, Op::New, Op::Erase, Op::Argument},
                                  node.op))
        types.keep(node.ref);
    }
  }
  for (Variable &variable : module.variables) {
    types.keep(variable.type);
    for (Id *place : {&variable.place, &variable.keyword, &variable.externPlace})
      places.keep(*place);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
  for (size_t next = 0; next < module.places.size(); ++next) {
    Id macro = module.places[next].macro;
    places.keep(macro);
    module.places[next].macro = macro;
    strings.keep(module.places[next].text);
    strings.keep(module.places[next].bareText);
  }
  module.hidingLocals = {};
}

} // namespace cuconst
