#include "analysis/link/Adoption.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace cuconst {
namespace {

template <class Entry> Id append(std::vector<Entry> &table, Entry entry) {
  table.push_back(std::move(entry));
  return table.size() - 1;
}

template <class Entry> llvm::StringMap<Id> byKey(const std::vector<Entry> &table) {
  llvm::StringMap<Id> ids;
  for (const auto &[id, entry] : llvm::enumerate(table))
    if (!entry.key.empty())
      ids.try_emplace(entry.key, id);
  return ids;
}

class Adopter {
public:
  Adopter(Module &host, const Module &device) : host(host), device(device) {}

  void adoptVariables() {
    const llvm::StringMap<Id> known = byKey(host.variables);
    for (const Variable &variable : device.variables)
      if (const Id id = known.lookup(variable.key)) {
        host.variables[id].isUsed |= variable.isUsed;
      } else if (variable.isSymbol() && (variable.isInline || !variable.isDefined)) {
        // A template's instance, or a declaration inside a function.
        Variable &copy = host.variables.emplace_back(variable);
        copy.type = type(copy.type);
        copy.initialiser = 0;
        for (Id *at : {&copy.place, &copy.keyword, &copy.externPlace})
          *at = place(*at);
      }
  }

  /// Their order decides the padding between symbols.
  void orderVariables() {
    const llvm::StringMap<Id> onDevice = byKey(device.variables);
    std::vector<std::pair<Id, Id>> ranked{{0, 0}};
    for (Id id = 1; id < host.variables.size(); ++id)
      ranked.emplace_back(onDevice.contains(host.variables[id].key)
                              ? onDevice.lookup(host.variables[id].key)
                              : ranked.back().first,
                          id);
    llvm::sort(ranked);
    std::vector<Variable> old = std::exchange(host.variables, {});
    std::vector<Id> moved(old.size());
    for (const Id id : llvm::make_second_range(ranked))
      moved[id] = append(host.variables, std::move(old[id]));
    for (Function &function : host.functions) {
      for (Node &node : function.nodes)
        if (node.op == Op::Global)
          node.ref = moved[node.ref];
      for (Id &id : function.variables)
        id = moved[id];
      llvm::sort(function.variables);
    }
    host.hidingLocals = {};
  }

  void adoptFunctions() {
    const llvm::StringMap<Id> known = byKey(host.functions);
    for (const Function &function : device.functions) {
      if (function.isSystem || function.side == Side::Host || function.key.ends_with("="))
        continue;
      const Id id = known.lookup(function.key);
      if (id && function.side != Side::Both)
        host.functions[id] = declarationOf(function);
      else if (!id &&
               (function.side == Side::Kernel || (function.isExternal && !function.isInline)))
        host.functions.push_back(declarationOf(function));
    }
  }

private:
  Function declarationOf(const Function &function) {
    Function made{.name = function.name,
                  .scope = function.scope,
                  .key = function.key,
                  .place = place(function.place),
                  .side = function.side,
                  .isDefined = function.isDefined,
                  .isExternal = function.isExternal,
                  .isInline = function.isInline,
                  .isImplicit = function.isImplicit,
                  .isConstructor = function.isConstructor,
                  .hasResultAddress = function.hasResultAddress,
                  .hasThis = function.hasThis,
                  .maxThreads = function.maxThreads,
                  .parameters = function.parameters};
    for (Local local : llvm::ArrayRef(function.locals).take_front(function.parameters + 1)) {
      local.name = string(local.name);
      local.type = type(local.type);
      local.place = place(local.place);
      made.locals.push_back(local);
    }
    return made;
  }

  Id string(Id id) { return id ? append(host.strings, device.strings[id]) : 0; }

  Id type(Id id) {
    Id &adopted = types[id];
    if (id && !adopted)
      adopted = append(host.types, device.types[id]);
    return adopted;
  }

  Id place(Id id) {
    if (!id)
      return 0;
    Place copy = device.places[id];
    const Path &file = device.files[copy.file];
    copy.file = llvm::find(host.files, file) - host.files.begin();
    if (copy.file == host.files.size())
      host.files.push_back(file);
    copy.macro = place(copy.macro);
    copy.text = string(copy.text);
    copy.bareText = string(copy.bareText);
    return append(host.places, copy);
  }

  Module &host;
  const Module &device;
  llvm::DenseMap<Id, Id> types;
};

} // namespace

void adoptDeviceDeclarations(Module &host, const Module &device) {
  Adopter adopter(host, device);
  adopter.adoptVariables();
  adopter.orderVariables();
  adopter.adoptFunctions();
}

} // namespace cuconst
