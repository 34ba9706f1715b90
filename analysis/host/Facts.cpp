// Runs a program's host code from each entry point, and sums up what happens to each symbol.
#include "analysis/host/HostRun.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

Site ApiCall::argument(Role role) const {
  const std::optional<size_t> position = api ? api->find(role) : std::nullopt;
  return position && *position < arguments.size() ? arguments[*position] : Site{};
}

std::string ApiCall::name() const { return api ? api->name.str() : ""; }

const SymbolUse &HostFacts::useOf(const Symbol &symbol) const {
  static const SymbolUse unused;
  const auto found = uses.find(&symbol);
  return found == uses.end() ? unused : found->second;
}

/// The variables that a function names only to read their device copy or its size.
static llvm::DenseSet<Id> onlyQueried(Routine routine) {
  const Function &function = *routine.function;
  llvm::DenseSet<const Node *> queries;
  for (const Node &node : function.nodes) {
    const llvm::ArrayRef<Id> operands = function.operandsOf(node);
    if (node.op != Op::Call || function.nodes[operands[0]].op != Op::Function)
      continue;
    const Function &callee = routine.module->functions[function.nodes[operands[0]].ref];
    const Api *api = callee.isSystem && callee.name.starts_with("cuda")
                         ? findApi(callee.scope, callee.name)
                         : nullptr;
    const std::optional<size_t> position = api ? api->find(Role::Symbol) : std::nullopt;
    if (position && *position + 1 < operands.size() &&
        (api->effect == Effect::Download || api->effect == Effect::SymbolSize))
      queries.insert(
          &function.nodes[function.operandsOf(function.nodes[operands[*position + 1]])[0]]);
  }
  llvm::DenseSet<Id> result;
  for (const Node *query : queries)
    if (query->op == Op::Global)
      result.insert(query->ref);
  for (const Node &node : function.nodes)
    if (node.op == Op::Global && !queries.contains(&node))
      result.erase(node.ref);
  return result;
}

static void noteMentions(const Program &program, HostFacts &facts) {
  const FunctionSet onHost = program.graph.reachableFrom([&](Routine routine) {
    return program.live.contains(routine.function) && routine->side == Side::Host;
  });
  for (const Routine routine : program.graph.routines()) {
    // A __host__ __device__ function that names a symbol is there to read it on the device.
    const bool usesRuntime =
        routine->side == Side::Host ||
        (routine->side == Side::Both && llvm::any_of(routine->callees, [&](Id id) {
           return namesSymbols(routine.module->functions[id].name);
         }));
    if (!usesRuntime || !onHost.contains(routine.function) || routine->variables.empty())
      continue;
    const llvm::DenseSet<Id> harmless = onlyQueried(routine);
    for (const Id id : routine->variables)
      if (const Symbol &symbol = program.symbolOf(routine.module->variables[id]);
          symbol->isSymbol() && !harmless.contains(id))
        facts.uses[&symbol].mayBeSet = true;
  }
}

static void sumUp(const Program &program, HostFacts &facts) {
  for (const auto &[index, call] : llvm::enumerate(facts.symbolCalls)) {
    if (!call.meant())
      continue;
    SymbolUse &use = facts.uses[call.meant()];
    use.addressIsFetched |= call.api->effect == Effect::SymbolAddress;
    if (call.isUpload()) {
      use.uploads.push_back(index);
      use.shadowIsUploaded |= call.data.kind == Pointer::Shadow && call.data.symbol == call.meant();
    }
  }
  for (const HostAccess &access : facts.accesses) {
    SymbolUse &use = facts.uses[access.pointer.symbol];
    (access.isWrite ? use.shadowIsWritten : use.shadowIsRead) = true;
  }
  for (const Allocation &allocation : facts.allocations)
    facts.uses[allocation.result.symbol].shadowIsWritten = true;
  for (const auto &[index, launch] : llvm::enumerate(facts.launches))
    if (launch.canRun)
      for (const SymbolRead &read : program.readsOf(launch.kernel))
        if (SymbolUse &use = facts.uses[read.symbol]; !use.launch) {
          use.launch = index;
          use.read = read.where;
        }
}

HostFacts gatherHostFacts(const Program &program, llvm::ArrayRef<DeviceApi> deviceApis) {
  HostFacts facts;
  Coverage coverage(program, deviceApis);
  FunctionSet started;
  const auto startWhere = [&](llvm::function_ref<bool(const Function &)> isDue) {
    bool any = false;
    for (const Routine routine : program.graph.routines())
      if (routine->side == Side::Host && routine->body &&
          coverage.usesCuda.contains(routine.function) && isDue(*routine.function) &&
          started.insert(routine.function).second) {
        HostRun(program, coverage, facts).run(routine);
        any = true;
      }
    return any;
  };
  startWhere([](const Function &function) { return function.isMain(); });
  startWhere([&](const Function &function) {
    return !program.graph.isCalled(function) && !coverage.entered.contains(&function);
  });
  // What no caller's run has covered is run without a caller.
  while (startWhere([&](const Function &function) {
    return !coverage.entered.contains(&function) || coverage.skipped.contains(&function);
  })) {
  }
  noteMentions(program, facts);
  sumUp(program, facts);
  return facts;
}

} // namespace cuconst
