// Units that are linked together, and the variables that result.
#pragma once

#include "analysis/link/CallGraph.h"
#include "analysis/link/Link.h"

#include "llvm/ADT/StringSet.h"

#include <deque>
#include <map>

namespace cuconst {

inline constexpr int64_t ConstantBankSize = 65536;

enum class Rdc : uint8_t { Unknown, Off, On };

/// What the checks know of how a unit is built.
struct Build {
  Path file;
  Rdc rdc = Rdc::Unknown;
  bool isCuda = true;
  bool isByClang = false;
  bool hasPerThreadStream = false;
  /// The host's linker keeps one of the units' instances of a kernel template.
  bool hasWeakStubs = false;
  /// No build gave us its command, so code that its macros turn off may be in the real program.
  bool isGuessed = false;
  /// It is compiled while the program runs, and its symbols are filled by name.
  bool isRunTime = false;
  /// We read it as host code, but the real build may give it to nvcc as CUDA.
  bool mayBeCuda = false;
  /// `rdc` is what we read out of build files.
  bool isRdcAssumed = false;
  /// It was found in a folder, whose other sources we have seen too.
  bool isInTree = false;
  /// `-fvisibility=hidden`
  bool hidesByDefault = false;
  auto fields() {
    return std::tie(file, rdc, isCuda, isByClang, hasPerThreadStream, hasWeakStubs, isGuessed,
                    isRunTime, mayBeCuda, isRdcAssumed, isInTree, hidesByDefault);
  }
};

/// What a unit's parse could not see.
struct BlindSpots {
  /// Identifiers that stand in code which the preprocessor has left out, sorted.
  std::vector<NameHash> inactiveWords;
  /// Those of them that stand outside the bodies of device functions.
  std::vector<NameHash> inactiveHostWords;
  /// The functions that templates may call which only a library would instantiate.
  std::vector<NameHash> idleCalls;
  /// The headers that were not found. Those of the project's own may name anything.
  std::vector<Note> missingOwnHeaders;
  std::vector<Note> missingLibraryHeaders;
  /// Those of the project's own that come after a symbol, and so may hold its kernels.
  std::vector<Note> missingAfterSymbols;
  auto fields() {
    return std::tie(inactiveWords, inactiveHostWords, idleCalls, missingOwnHeaders,
                    missingLibraryHeaders, missingAfterSymbols);
  }
};

struct Unit : Placement {
  Build build;
  Module code;
  BlindSpots blindSpots;
};

/// A name that units of the project have which are not parsed into this program.
struct UnreadName {
  NameHash name = 0;
  /// A unit that could still be parsed defines such a function. `changesDevice`: it may change the
  /// device or the stream of later calls.
  bool isDefined = false;
  bool changesDevice = false;
  /// Such a unit uses the name.
  bool isUsed = false;
  /// A unit uses it that cannot be read, or that we could place in no program.
  bool isUsedOutside = false;
  bool isUsedOnHostOutside = false;
  /// One of the program's own units uses it, and has parse errors that may hide a call.
  bool isUsedAmidErrors = false;
  /// A unit that we could place in no program has a symbol of that name too.
  bool isSymbolOutside = false;
  /// Such a unit calls it before `main`; has code that runs then, and overrides it.
  bool isCalledAtStart = false;
  bool isOverriddenOutside = false;
  auto fields() {
    return std::tie(name, isDefined, changesDevice, isUsed, isUsedOutside, isUsedOnHostOutside,
                    isUsedAmidErrors, isSymbolOutside, isCalledAtStart, isOverriddenOutside);
  }
};

/// What a program knows of the project around it.
struct Surroundings {
  bool hasMain = false;
  /// Nothing that is not among the project's units can be linked to it.
  bool isClosed = false;
  /// Sorted.
  std::vector<UnreadName> unread;
  /// As ProgramPlan::duplicate; blank for none.
  Path duplicate;
  /// As in ProgramPlan.
  std::vector<Binary> binaries;
  std::vector<Path> leftOut;
  /// One of its own units is excluded or has failed.
  bool hasUnreadableUnit = false;
  /// A build file lists it as a module.
  bool isListedModule = false;
  auto fields() {
    return std::tie(hasMain, isClosed, unread, duplicate, binaries, leftOut, hasUnreadableUnit,
                    isListedModule);
  }
};

struct Declaration {
  const Unit *unit = nullptr;
  const Variable *variable = nullptr;

  const Variable *operator->() const { return variable; }
  const Type &type() const { return unit->code.types[variable->type]; }
  const Type &deviceType() const {
    return variable->deviceType ? unit->code.types[variable->deviceType] : type();
  }
  Site site(PlaceId place) const { return {&unit->code, place}; }
  Location location() const { return site(variable->place).location(); }
};

/// One variable of the linked program. Each copy of a `static` one is a Symbol of its own.
struct Symbol : Declaration {
  /// Its place among the program's variables.
  unsigned index = 0;
  /// In every unit that shares it; the base is the definition, where there is one.
  std::vector<Declaration> declarations;
  bool isNamedOnDevice = false;
  /// Another unit defines it too, which links only without relocatable device code.
  bool hasDuplicate = false;

  const std::string &name() const { return variable->qualifiedName; }
  bool isConstant() const { return variable->space == Space::Constant; }
  /// No other unit can name it. Without relocatable device code, nvcc gives a shadow internal
  /// linkage.
  bool isPrivate() const {
    return !variable->isExternal ||
           (variable->isSymbol() && (unit->build.rdc == Rdc::Off || hasDuplicate) &&
            !unit->build.isByClang);
  }
};

class Program {
public:
  Program(std::vector<Unit> units, Surroundings surroundings);
  Program(const Program &) = delete;

  const Symbol &symbolOf(const Variable &variable) const { return *byVariable.at(&variable); }
  const Symbol &symbolOf(const Module &module, VariableId id) const {
    return symbolOf(module.variables[id]);
  }
  const Unit &unitOf(const Module &module) const { return *byModule.at(&module); }
  const Binary &binaryOf(const Unit &unit) const { return surroundings.binaries[unit.binary]; }
  /// The constant and device symbols of that unqualified name.
  llvm::ArrayRef<const Symbol *> named(llvm::StringRef name) const;
  /// Blank if no unit outside the program has the name.
  UnreadName unread(NameHash name) const;
  /// Whether code has the name that a guessed command leaves out, or that is not instantiated.
  bool isNamedWhereInactive(NameHash name) const;

  /// It has a `main`, and nothing unknown is linked to it.
  bool isWhole() const { return surroundings.hasMain && surroundings.isClosed; }
  bool deviceUses(const PointerSlot &slot) const;
  /// Whether code that we do not have may call the function by its name.
  bool isExported(const Function &function) const { return exported.contains(&function); }
  /// Whether some other program could call it, if it belongs to a library.
  bool isPublic(FunctionRef functionRef) const;
  bool isDeclaredInHeader(const Function &function) const {
    return inHeaders.contains(function.key);
  }
  /// Whether the runs may leave the function to another program.
  bool isLeftToOthers(FunctionRef functionRef) const;
  /// It has the entry points of an OptiX pipeline, which fills its launch parameters.
  bool isOptixModule(const Unit &unit) const { return optixModules.contains(&unit); }

  const std::vector<Unit> units;
  const Surroundings surroundings;
  const CallGraph graph;
  /// Host variables too; see `symbols` for the others alone.
  std::deque<Symbol> variables;
  std::vector<const Symbol *> symbols;
  /// The host functions that can run.
  FunctionSet live;
  bool deviceCallsVirtual = false;

private:
  void linkVariables();
  bool mayBeCalledByName(FunctionRef functionRef) const;
  void findOwnWork();

  llvm::DenseMap<const Variable *, Symbol *> byVariable;
  llvm::DenseMap<const Module *, const Unit *> byModule;
  llvm::StringMap<std::vector<const Symbol *>> byName;
  llvm::StringSet<> pointerMembers;
  llvm::DenseSet<NameHash> inactiveWords;
  llvm::DenseSet<const Unit *> optixModules;
  FunctionSet exported;
  /// The keys of the functions that some unit declares in a header.
  llvm::DenseSet<llvm::StringRef> inHeaders;
  /// It has the entry point of a Python or MATLAB extension.
  bool hasBindings = false;
  /// The functions of borrowed units that may do here what they did in no earlier program.
  FunctionSet ownWork;
  bool lacksOwnHeader = false;
};

} // namespace cuconst
