// What a parsed unit offers to other units and asks of them, small enough to hold for all at once.
#pragma once

#include "analysis/ir/Code.h"

namespace cuconst {

struct Interface {
  /// A function or a variable. Keys are hashed.
  struct Entry {
    uint64_t key = 0;
    /// The identifier by which other code uses it: for a constructor or an operator, its class.
    NameHash name = 0;
    /// The class that such code must name as well, or 0.
    NameHash owner = 0;
    /// The innermost namespace of a function that is no member, or 0.
    NameHash space = 0;
    bool isFunction = true;
    bool isKernel = false;
    bool isDefined = false;
    bool isExternal = false;
    Visibility visibility = Visibility::Unstated;
    /// The linker keeps one of several definitions.
    bool isInline = false;
    /// As Function::isInstantiatedForOthers.
    bool isInstantiatedForOthers = false;
    bool isWeak = false;
    bool isPure = false;
    /// It runs before `main`.
    bool runsAtStart = false;
    bool isSymbol = false;
    bool isNamedOnHost = false;
    bool isAddressed = false;
    bool touchesSymbol = false;
    bool changesDevice = false;
    bool callsIndirectly = false;
    /// Indices of the entries that it leads to.
    std::vector<uint32_t> successors;
    /// The keys of other calls that reach it: virtual ones, and those that know only its name.
    std::vector<uint64_t> aliases;
    auto fields() {
      return std::tie(key, name, owner, space, isFunction, isKernel, isDefined, isExternal,
                      visibility, isInline, isInstantiatedForOthers, isWeak, isPure, runsAtStart,
                      isSymbol, isNamedOnHost, isAddressed, touchesSymbol, changesDevice,
                      callsIndirectly, successors, aliases);
    }

    bool isExported() const { return isDefined && isExternal && !isInline; }
    bool isImported() const { return !isDefined && isExternal; }
    bool isVirtual() const { return llvm::is_contained(aliases, key); }
    /// A unit that does not have its body may call it.
    bool isCallableElsewhere() const {
      return isExported() || (isDefined && (isVirtual() || isInstantiatedForOthers));
    }
  };

  std::vector<Entry> entries;
  bool definesMain = false;
  auto fields() { return std::tie(entries, definesMain); }
};

Interface interfaceOf(const Module &module);

/// As Interface::Entry::name.
NameHash nameOf(const Function &function);

} // namespace cuconst
