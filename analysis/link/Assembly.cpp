#include "analysis/link/Assembly.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/link/CallGraph.h"
#include "analysis/link/Relevance.h"

#include <deque>
#include <map>

namespace cuconst {
namespace {

/// One pass over the unit, and where its entries stand in the assembled module.
struct Pass {
  explicit Pass(const Module &module) : module(module) {
    for (const FunctionId id : module.functions.ids())
      functionsByKey.try_emplace(module.functions[id].key, id);
    for (const VariableId id : module.variables.ids())
      variablesByKey.try_emplace(module.variables[id].key, id);
    functionsByKey.erase("");
    variablesByKey.erase("");
  }

  const Module &module;
  llvm::StringMap<FunctionId> functionsByKey;
  llvm::StringMap<VariableId> variablesByKey;
  /// By the kind of table and the index.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> moved;
};

class Assembler {
public:
  Assembler(const Module &hostModule, const Module *deviceModule, const Path &mainFile,
            bool keepsAllKernels)
      : host(hostModule), device(deviceModule ? ownDevice.emplace(*deviceModule) : host),
        mainFile(mainFile), graph(&device.module, CallGraph::Scopes()) {
    reachesConstant = graph.leadingTo([&](FunctionRef functionRef) {
      const bool liesElsewhere =
          !functionRef->isSystem && !functionRef->isDefined && !functionRef->isUndeclared;
      return keepsAllKernels || touchesSymbol(functionRef) || liesElsewhere;
    });
  }

  Module run() {
    // Their order on the device decides the padding between symbols.
    for (Pass *pass : {&device, &host})
      for (const VariableId id : pass->module.variables.ids())
        if (isKept(*pass, pass->module.variables[id]))
          copy(*pass, id);
    for (Pass *pass : {&host, &device})
      for (const FunctionId id : pass->module.functions.ids())
        if (isRoot(*pass, pass->module.functions[id]))
          copy(*pass, id);
    describeDeviceCode();
    for (const StrayMention &stray : device.module.strayMentions)
      made.strayMentions.push_back({copy(device, stray.variable), copy(device, stray.place),
                                    stray.isInTemplate, copy(device, stray.parseError)});
    for (const HidingLocal &hiding : device.module.hidingLocals)
      made.hidingLocals.push_back({copy(device, hiding.variable), copy(device, hiding.place)});
    for (; !pending.empty(); pending.pop_front())
      pending.front()();
    return std::move(made);
  }

private:
  bool isKept(const Pass &pass, const Variable &variable) const {
    const bool hasCode = pass.module.functions[variable.initialiser].runsAtStart();
    const bool isExported = variable.isExternal && variable.isDefined && !variable.isInline;
    return variable.isSymbol() ||
           (&pass == &host && variable.space != Space::Builtin && (hasCode || isExported));
  }

  bool isRoot(const Pass &pass, const Function &function) const {
    if (!function.isDefined || function.kind == Function::Initialiser)
      return false;
    if (function.runsOnHost() ? &pass != &host : &pass != &device)
      return false;
    const auto isKernel = [&](FunctionId id) {
      return pass.module.functions[id].side == Side::Kernel;
    };
    const bool isInMainFile =
        pass.module.files[pass.module.places[function.place].file] == mainFile;
    const bool isExported = function.isExternal && !function.isInline;
    const Function *onDevice = twinOf(pass, function);
    const bool mayMatter = reachesConstant.contains(onDevice ? onDevice : &function);
    return isExported || touchesSymbol({&pass.module, &function}) ||
           llvm::any_of(function.callees, isKernel) ||
           (mayMatter && (function.isImplicit || isInMainFile || function.side == Side::Kernel)) ||
           (function.side == Side::Host && (function.isImplicit || isInMainFile));
  }

  /// The device pass's function for one of the host pass's.
  const Function *twinOf(const Pass &pass, const Function &function) const {
    const FunctionId id = &pass != &device && function.side != Side::Host
                              ? device.functionsByKey.lookup(function.key)
                              : None;
    return id ? &device.module.functions[id] : nullptr;
  }

  void describeDeviceCode() {
    const FunctionSet live = graph.reachableFrom([](FunctionRef functionRef) {
      return !functionRef->isTemplate &&
             (functionRef->side == Side::Kernel || functionRef->isEntryPoint());
    });
    for (const Function &function : device.module.functions) {
      if (function.side == Side::Host || !live.contains(&function))
        continue;
      for (const VariableId id : function.variables)
        if (device.module.variables[id].isSymbol()) {
          Variable &variable = made.variables[copy(device, id)];
          variable.isNamedOnDevice = true;
          variable.isNamedByInitialiser |= function.kind == Function::Initialiser;
        }
      llvm::append_range(made.pointerMembers, function.pointerMembers);
      made.deviceCallsVirtual |= llvm::any_of(function.nodes, isVirtualCall);
    }
    sortUnique(made.pointerMembers);
  }

  /// Adds a blank entry at once, and fills it later, as entries refer to each other.
  template <class Entry> Id<Entry> reserve(Pass &pass, Id<Entry> id, Table<Entry> Module::*table) {
    if (!id)
      return None;
    const auto [known, isNew] =
        pass.moved.try_emplace({static_cast<uint32_t>(Ref(id).kind), id.index});
    if (!isNew)
      return Id<Entry>(known->second);
    const Id<Entry> added = (made.*table).add({});
    known->second = added.index;
    pending.emplace_back([this, &pass, id, added, table] {
      Entry entry = (pass.module.*table)[id];
      renumber(pass, entry, id);
      (made.*table)[added] = std::move(entry);
    });
    return added;
  }

  StringId copy(Pass &pass, StringId id) { return reserve(pass, id, &Module::strings); }
  TypeId copy(Pass &pass, TypeId id) { return reserve(pass, id, &Module::types); }
  PlaceId copy(Pass &pass, PlaceId id) { return reserve(pass, id, &Module::places); }
  ClassId copy(Pass &pass, ClassId id) { return reserve(pass, id, &Module::classes); }

  FunctionId copy(Pass &pass, FunctionId id) {
    const Function &function = pass.module.functions[id];
    const Function *twin = function.runsOnHost() || function.kind == Function::Initialiser
                               ? nullptr
                               : twinOf(pass, function);
    return twin ? copy(device, device.module.functions.idOf(*twin))
                : reserve(pass, id, &Module::functions);
  }

  /// The passes share their variables, so each is copied whole at once.
  VariableId copy(Pass &pass, VariableId id) {
    if (const VariableId onHost = host.variablesByKey.lookup(pass.module.variables[id].key);
        onHost && &pass != &host)
      return copy(host, onHost);
    const auto [known, isNew] = pass.moved.try_emplace(
        {static_cast<uint32_t>(Ref::Kind::Variable), id.index}, made.variables.size());
    if (!isNew)
      return VariableId(known->second);
    Variable variable = pass.module.variables[id];
    if (const VariableId twin = device.variablesByKey.lookup(variable.key);
        twin && &pass != &device) {
      variable.isUsed |= device.module.variables[twin].isUsed;
      if (variable.isSymbol() && variable.isDefined && !variable.isConst)
        variable.hasInitialiser = device.module.variables[twin].hasInitialiser;
      variable.deviceType = copy(device, device.module.variables[twin].type);
    }
    variable.type = copy(pass, variable.type);
    for (PlaceId *place : {&variable.place, &variable.keyword, &variable.externPlace})
      *place = copy(pass, *place);
    // The host sees the first value of a symbol only if it is const. The functions in it may be
    // called all the same, and a few numbers may decide what a kernel reads.
    constexpr int64_t MaxKnownTableSize = 256;
    const Function &initialiser = pass.module.functions[variable.initialiser];
    const bool isSmallData =
        initialiser.callees.empty() && initialiser.variables.empty() &&
        pass.module.types[pass.module.variables[id].type].size <= MaxKnownTableSize;
    const bool isNeeded =
        !variable.isSymbol() || variable.isConst || !initialiser.addressed.empty() || isSmallData;
    variable.initialiser = isNeeded ? copy(pass, variable.initialiser) : None;
    return made.variables.add(std::move(variable));
  }

  void renumber(Pass &, std::string &, StringId) {}
  void renumber(Pass &, Type &, TypeId) {}

  void renumber(Pass &pass, Place &place, PlaceId) {
    const auto [file, isNew] = files.try_emplace(pass.module.files[place.file]);
    if (isNew)
      file->second = made.files.add(file->first);
    place.file = file->second;
    place.macro = copy(pass, place.macro);
    if (place.spelling) {
      Spelling spelling = pass.module.spellings[place.spelling];
      spelling.bareType = copy(pass, spelling.bareType);
      place.spelling = made.spellings.add(std::move(spelling));
    }
  }

  void renumber(Pass &pass, Class &described, ClassId) {
    for (Class::Override &each : described.overrides)
      each.target = copy(pass, each.target);
  }

  void renumber(Pass &pass, Function &function, FunctionId id) {
    const Function &original = pass.module.functions[id];
    if (function.side == Side::Kernel && !reachesConstant.contains(&original))
      dropBody(function);
    if (const Function *twin = twinOf(pass, original); twin && function.side == Side::Both)
      function.deviceTwin = copy(device, device.module.functions.idOf(*twin));
    // A twin is found through the host's function, and never by its key.
    if (&pass != &host && function.runsOnHost() && function.isDefined) {
      function.side = Side::Device;
      function.isExternal = function.isImplicit = false;
    }
    function.pointerMembers = {};
    function.place = copy(pass, function.place);
    for (Local &local : function.locals) {
      local.name = copy(pass, local.name);
      local.type = copy(pass, local.type);
      local.place = copy(pass, local.place);
    }
    for (Node &node : function.nodes) {
      node.place = copy(pass, node.place);
      node.ref = copy(pass, node.ref);
    }
    copyAll(pass, function.variables);
    copyAll(pass, function.callees);
    copyAll(pass, function.addressed);
  }

  template <class Entry> void copyAll(Pass &pass, std::vector<Id<Entry>> &ids) {
    for (Id<Entry> &id : ids)
      id = copy(pass, id);
    sortUnique(ids);
  }

  Ref copy(Pass &pass, Ref ref) {
    switch (ref.kind) {
    case Ref::Kind::Class:
      return copy(pass, ref.as<Class>());
    case Ref::Kind::Function:
      return copy(pass, ref.as<Function>());
    case Ref::Kind::Place:
      return copy(pass, ref.as<Place>());
    case Ref::Kind::String:
      return copy(pass, ref.as<std::string>());
    case Ref::Kind::Type:
      return copy(pass, ref.as<Type>());
    case Ref::Kind::Variable:
      return copy(pass, ref.as<Variable>());
    default:
      return ref;
    }
  }

  /// A launch still needs to know the parameters.
  static void dropBody(Function &kernel) {
    Table<Local> locals;
    for (const Local &local : kernel.locals)
      if (locals.size() <= Function::Result.index + kernel.parameterCount)
        locals.add(local);
    kernel.locals = std::move(locals);
    kernel.body = None;
    kernel.nodes = {};
    kernel.operands = {};
    kernel.variables = {};
    kernel.callees = kernel.addressed = {};
  }

  Pass host;
  std::optional<Pass> ownDevice;
  Pass &device;
  const Path &mainFile;
  const CallGraph graph;
  FunctionSet reachesConstant;
  Module made;
  std::map<Path, Id<Path>> files;
  std::deque<std::function<void()>> pending;
};

} // namespace

Module assemble(const Module &host, const Module *device, const Path &mainFile,
                bool keepsAllKernels) {
  return Assembler(host, device, mainFile, keepsAllKernels).run();
}

} // namespace cuconst
