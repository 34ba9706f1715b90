#include "analysis/link/Effects.h"

#include "analysis/link/Relevance.h"

#include "llvm/ADT/SetVector.h"

namespace cuconst {

bool Effects::include(const Effects &other) {
  bool grew = false;
  for (const auto member : {&Effects::sets, &Effects::reads, &Effects::writes, &Effects::follows})
    grew |= this->*member |= other.*member;
  for (const auto member : {&Effects::isRelevant, &Effects::usesGpu, &Effects::changesDevice,
                            &Effects::resets, &Effects::locks, &Effects::callsUnseen})
    grew |= other.*member && !std::exchange(this->*member, true);
  return grew;
}

/// Whether a node only reads what one of its operands points to.
static bool onlyReads(const Node &node, size_t position, bool isItselfOnlyRead) {
  if (node.op == Op::Argument)
    return node.detailAs<Passing>() != Passing::Writable;
  const bool isPart = llvm::is_contained({Op::Field, Op::Index, Op::Reread, Op::Erase}, node.op);
  return llvm::is_contained({Op::Load, Op::Count, Op::Storage}, node.op) ||
         (node.op == Op::Copy && position == 1) || (isItselfOnlyRead && isPart);
}

/// The outcome of a condition such as `Size != 0 && isOn` in an instance with a Size of 0.
static std::optional<bool> fixedOutcome(const Function &function, const Node &condition) {
  const auto operand = [&](size_t position) -> const Node & {
    return function.operand(condition, position);
  };
  if (condition.op == Op::Constant)
    return condition.value != 0;
  if (condition.op == Op::If) {
    const std::optional<bool> first = fixedOutcome(function, operand(0));
    return first ? fixedOutcome(function, operand(*first ? 1 : 2)) : std::nullopt;
  }
  if (condition.op != Op::Binary || !condition.type.isInteger() || operand(0).op != Op::Constant ||
      operand(1).op != Op::Constant)
    return std::nullopt;
  const auto op = condition.detailAs<Operator>();
  if (op != Operator::Equal && op != Operator::NotEqual)
    return std::nullopt;
  return (operand(0).value == operand(1).value) == (op == Operator::Equal);
}

void forEachVariableUse(const Function &function, NodeId root,
                        llvm::function_ref<void(const Node &, bool)> visit) {
  llvm::SmallVector<std::pair<NodeId, bool>> pending{{root, false}};
  // Clean-ups are shared by all the ways out of a scope.
  llvm::DenseSet<NodeId> seen;
  while (!pending.empty()) {
    const auto [id, isOnlyRead] = pending.pop_back_val();
    const Node &node = function.nodes[id];
    if (node.op == Op::Local || node.op == Op::Global)
      visit(node, !isOnlyRead);
    const std::optional<bool> outcome =
        node.op == Op::If ? fixedOutcome(function, function.operand(node, 0)) : std::nullopt;
    if (outcome)
      pending.emplace_back(function.operandsOf(node)[*outcome ? 1 : 2], false);
    else if (node.op != Op::Sequence || seen.insert(id).second)
      for (const auto &[position, operand] : llvm::enumerate(function.operandsOf(node)))
        pending.emplace_back(operand, onlyReads(node, position, isOnlyRead));
  }
}

/// The Op::Global nodes that only name the symbol of a download, of a query for its size, or of a
/// mistaken cudaFree.
static llvm::DenseSet<const Node *> queriesIn(FunctionRef functionRef) {
  llvm::DenseSet<const Node *> queries;
  for (const Node &node : functionRef->nodes) {
    if (node.op != Op::Call)
      continue;
    const Function &callee = functionRef.module->functions[functionRef->calleeOf(node)];
    const Api *api = apiOf(callee);
    if (api && api->is<model::Free>())
      forEachVariableUse(*functionRef.function, functionRef->nodes.idOf(node),
                         [&](const Node &use, bool) { queries.insert(&use); });
    if (api && api->is<model::Download, model::SymbolSize>() &&
        api->symbol().index + 1U < node.count)
      queries.insert(&functionRef->operand(functionRef->operand(node, api->symbol().index + 1), 0));
  }
  return queries;
}

/// A __host__ __device__ function that names a symbol is there to read it on the device.
static bool usesRuntime(FunctionRef functionRef) {
  const auto takesSymbol = [&](FunctionId id) {
    return namesSymbols(functionRef.module->functions[id].name);
  };
  return functionRef->side == Side::Host ||
         (functionRef->side == Side::Both && llvm::any_of(functionRef->callees, takesSymbol));
}

Effects EffectTable::ownEffects(FunctionRef functionRef) const {
  using model::Does;
  Effects effects{.isRelevant = touchesSymbol(functionRef),
                  .usesGpu = functionRef->side == Side::Kernel};
  if (functionRef->isDefined) {
    effects.resets = resetsDevice(functionRef);
  } else {
    const model::Contract contract = contractOf(functionRef, contracts);
    const bool isPureVirtual = !program.graph.overridersOf(*functionRef.function).empty();
    effects.callsUnseen = !functionRef->isSystem && !isPureVirtual &&
                          !apiOf(*functionRef.function) &&
                          !findContract(contracts, *functionRef.function);
    // Only a run can tell whether a pointer that it is given leads to a stream.
    effects.usesGpu |= contract.waits != Does::No || effects.callsUnseen;
    effects.locks = contract.locks != Does::No;
    effects.changesDevice = contract.changesDevice != Does::No;
  }
  if (functionRef->variables.empty())
    return effects;
  for (const VariableId id : functionRef->variables)
    if (const Symbol &symbol = program.symbolOf(*functionRef.module, id);
        symbol.isConstant() && functionRef->side != Side::Host)
      effects.reads.set(symbol.index);
  if (!functionRef->runsOnHost())
    return effects;
  const bool maySet = effects.isRelevant && usesRuntime(functionRef);
  const llvm::DenseSet<const Node *> queries =
      maySet ? queriesIn(functionRef) : llvm::DenseSet<const Node *>();
  forEachVariableUse(
      *functionRef.function, functionRef->body, [&](const Node &use, bool mayChange) {
        if (use.op != Op::Global)
          return;
        const Symbol &symbol = program.symbolOf(*functionRef.module, use.ref.as<Variable>());
        if (symbol->isSymbol() && maySet && !queries.contains(&use))
          effects.sets.set(symbol.index);
        if (mayChange && !symbol->isConst)
          effects.writes.set(symbol.index);
        else if (!symbol.type().pointers.empty())
          effects.follows.set(symbol.index);
      });
  return effects;
}

EffectTable::EffectTable(const Program &program, llvm::ArrayRef<NamedContract> contracts)
    : program(program), contracts(contracts) {
  const CallGraph &graph = program.graph;
  llvm::SetVector<const Function *> pending;
  std::vector<const Function *> indirectCallers;
  std::vector<const Function *> indirectLaunchers;
  for (const FunctionRef functionRef : graph.functionRefs()) {
    Effects &own = table[functionRef.function] = ownEffects(functionRef);
    ownSets[functionRef.function] = own.sets;
    pending.insert(functionRef.function);
    if (functionRef->runsOnHost() && goesThroughPointer(*functionRef.function, Op::Call))
      indirectCallers.push_back(functionRef.function);
    if (functionRef->runsOnHost() && goesThroughPointer(*functionRef.function, Op::Launch))
      indirectLaunchers.push_back(functionRef.function);
  }
  const auto flow = [&](const Effects &from, const Function *into) {
    if (table[into].include(from))
      pending.insert(into);
  };
  // A call through a pointer may do what any function does whose address is taken. A kernel
  // among them can only be launched.
  Effects ofFunctions;
  Effects ofKernels;
  while (!pending.empty()) {
    while (!pending.empty()) {
      const Function *callee = pending.pop_back_val();
      for (const FunctionRef caller : graph.predecessors(*callee))
        flow(table[callee], caller.function);
    }
    for (const FunctionRef target : graph.stored())
      (target->side == Side::Kernel ? ofKernels : ofFunctions).include(table[target.function]);
    for (const Function *caller : indirectCallers)
      flow(ofFunctions, caller);
    for (const Function *launcher : indirectLaunchers)
      flow(ofKernels, launcher);
  }
}

} // namespace cuconst
