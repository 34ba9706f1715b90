// A unit's own code as plain data: a small C-like language that outlives the AST.
#pragma once

#include "analysis/ir/Location.h"
#include "analysis/ir/NameHash.h"
#include "analysis/ir/Node.h"

#include <optional>

namespace cuconst {

/// A pointer inside an object, and the member that holds it (empty for the object itself).
struct PointerSlot {
  int64_t offset = 0;
  std::string member;
  auto fields() { return std::tie(offset, member); }
};

struct Member {
  std::string name;
  int64_t offset = 0;
  bool operator==(const Member &) const = default;
  auto fields() { return std::tie(name, offset); }
};

struct Type {
  std::string name;
  /// In bytes; negative when incomplete.
  int64_t size = -1;
  int64_t alignment = 1;
  /// The size of what is left when all array dimensions are taken off.
  int64_t elementSize = -1;
  /// The one scalar type that the whole is made of, if there is one.
  Scalar leaf;
  std::string leafName;
  /// For a library's class: its name without aliases.
  std::string libraryName;
  /// For a pointer or reference that leads to a class: that class, and through how many pointers.
  std::string pointee;
  uint8_t indirections = 0;
  bool isPointeeConst = false;
  bool isReference = false;
  bool isArray = false;
  /// A library class that keeps its data elsewhere, such as std::vector.
  bool isContainer = false;
  bool isString = false;
  /// The method that gives a container's elements as one flat array of plain data, if it has one.
  std::string accessor;
  bool hasVtable = false;
  std::vector<PointerSlot> pointers;
  /// Equal for two element types exactly when their bytes mean the same.
  std::string layout;
  std::vector<Member> members;

  bool isPointer() const { return leaf.kind == Scalar::Pointer && size == leaf.bytes(); }
  /// A cudaStream_t, or a reference to one.
  bool isStream() const { return pointee == "CUstream_st" && indirections == 1; }
  bool isStreamOrEvent() const { return pointee == "CUstream_st" || pointee == "CUevent_st"; }
  int64_t elements() const { return size > 0 && elementSize > 0 ? size / elementSize : -1; }
  auto fields() {
    return std::tie(name, size, alignment, elementSize, leaf, leafName, libraryName, pointee,
                    indirections, isPointeeConst, isReference, isArray, isContainer, isString,
                    accessor, hasVtable, pointers, layout, members);
  }
};

/// The text at a place, as a fix needs to know it.
struct Spelling {
  /// The bytes of the file; the length is 0 where they must not be edited.
  uint32_t offset = 0;
  uint32_t length = 0;
  /// For a statement, the line break and indentation before it.
  std::string text;
  /// For an argument: its text without casts and `&`, and the type of that.
  std::string bare;
  TypeId bareType;
  /// In any build, `bare` needs no parentheses before a `.` or a `*`.
  bool isTight = false;
  /// Its value is a parameter's, so other callers may mean something else by it.
  bool comesFromCaller = false;
  /// `bare` is an element of an array or a container, as `flags[2]` is.
  bool isElement = false;

  bool takesAddress() const { return !bare.empty() && text.ends_with("&" + bare); }
  auto fields() {
    return std::tie(offset, length, text, bare, bareType, isTight, comesFromCaller, isElement);
  }
};

struct Place {
  Id<Path> file;
  uint32_t line = 0;
  uint32_t column = 0;
  /// The next macro body that this text came through.
  PlaceId macro;
  SpellingId spelling;
};

struct Local {
  StringId name;
  TypeId type;
  PlaceId place;
  Passing passing = Passing::Writable;
  bool isUsed = true;
  auto fields() { return std::tie(name, type, place, passing, isUsed); }
};

enum class Side : uint8_t { Host, Device, Both, Kernel };

/// As the source states it, by an attribute or a pragma.
enum class Visibility : uint8_t { Unstated, Default, Hidden };

struct Function {
  enum Kind : uint8_t { Ordinary, Constructor, Destructor, Initialiser };
  static constexpr LocalId Result{1};

  std::string name;
  /// The namespaces and classes around it, as in "thrust::cuda_cub".
  std::string scope;
  /// The same in every unit that can call it.
  std::string key;
  /// For a virtual function: its own key, and those of all that it overrides.
  std::vector<std::string> slots;
  /// For an instance of a kernel template, as in "<3, float>".
  std::string templateArguments;
  /// For a virtual function: the user's class that first declares it, if there is just one.
  std::string introducer;
  /// The class that it returns a pointer to, as Type::pointee; empty for any other result.
  std::string resultPointee;
  PlaceId place;
  Kind kind = Ordinary;
  Side side = Side::Host;
  bool isSystem = false;
  bool isDefined = false;
  bool isExternal = false;
  Visibility visibility = Visibility::Unstated;
  bool hasCLinkage = false;
  bool isPrivate = false;
  bool isDeclaredInHeader = false;
  bool isInline = false;
  /// An explicit instantiation, which units that lack its template's body can call.
  bool isInstantiatedForOthers = false;
  /// The linker prefers another unit's definition.
  bool isWeak = false;
  /// It is pure virtual, and no destructor, so it needs no definition.
  bool isPure = false;
  /// May be called where we cannot see it: by a library template, a vtable or the start-up code.
  bool isImplicit = false;
  /// No declaration of it parsed, so a call gives only its name.
  bool isUndeclared = false;
  /// A type in its prototype did not parse, so its key may not be its definition's.
  bool hasBrokenPrototype = false;
  /// A template that stands for the instances that we do not have.
  bool isTemplate = false;
  bool mayThrow = true;
  /// It is of a library that uses CUDA. A row in the registry says more, and comes first.
  bool mayWait = false;
  /// It has `__attribute__((constructor))`.
  bool runsBeforeMain = false;
  /// For an initialiser: its expression may do more than give a value.
  bool hasSideEffects = false;
  bool hasResultAddress = false;
  bool hasThis = false;
  /// From `__launch_bounds__`, or 0.
  uint32_t maxThreads = 0;
  /// In a unit that tests __CUDA_ARCH__: this function as the device has it.
  FunctionId deviceTwin;

  /// With the result's address and `this`. They follow the result among the locals.
  uint32_t parameterCount = 0;
  Table<Local> locals;
  NodeId body;
  Table<Node> nodes;
  std::vector<NodeId> operands;

  /// What the body names, sorted.
  std::vector<VariableId> variables;
  std::vector<FunctionId> callees;
  std::vector<FunctionId> addressed;
  /// The pointer members that it uses, as "Record::field".
  std::vector<std::string> pointerMembers;

  bool runsOnHost() const { return side == Side::Host || side == Side::Both; }
  bool runsOnDevice() const { return side != Side::Host && !deviceTwin; }
  /// For an initialiser: it calls a function or may change another variable, so it is no plain
  /// data.
  bool runsAtStart() const { return !callees.empty() || (hasSideEffects && !variables.empty()); }
  bool isMain() const { return name == "main" && scope.empty(); }
  /// Whether code outside its unit, or code that we do not read, can start it.
  bool isEntryPoint() const { return isDefined && (isImplicit || (isExternal && !isInline)); }
  uint32_t hiddenParameters() const { return hasResultAddress + hasThis; }
  /// Counted from 0.
  static LocalId parameter(size_t position) { return LocalId(Result.index + 1 + position); }
  llvm::ArrayRef<NodeId> operandsOf(const Node &node) const {
    return llvm::ArrayRef(operands).slice(node.first, node.count);
  }
  const Node &operand(const Node &node, size_t position) const {
    return nodes[operandsOf(node)[position]];
  }
  /// The function that a call or launch names; None if it goes through a pointer.
  FunctionId calleeOf(const Node &call) const {
    return operand(call, 0).op == Op::Function ? operand(call, 0).ref.as<Function>() : None;
  }
  auto fields() {
    return std::tie(name, scope, key, slots, templateArguments, introducer, resultPointee, place,
                    kind, side, isSystem, isDefined, isExternal, visibility, hasCLinkage, isPrivate,
                    isDeclaredInHeader, isInline, isInstantiatedForOthers, isWeak, isPure,
                    isImplicit, isUndeclared, hasBrokenPrototype, isTemplate, mayThrow, mayWait,
                    runsBeforeMain, hasSideEffects, hasResultAddress, hasThis, maxThreads,
                    deviceTwin, parameterCount, locals, body, nodes, operands, variables, callees,
                    addressed, pointerMembers);
  }
};

/// What a vtable says of the complete objects of a class. Offsets are from the object's start.
struct Class {
  struct Override {
    /// The function that a call names, and the part that it is called on.
    std::string slot;
    int64_t part = 0;
    /// The function that runs, and the part that is its `this`.
    FunctionId target;
    int64_t targetPart = 0;
    auto fields() { return std::tie(slot, part, target, targetPart); }
  };

  std::string key;
  /// Where it has a part with a vtable.
  std::vector<int64_t> parts;
  std::vector<Override> overrides;
  /// By their keys.
  std::vector<Member> virtualBases;
  auto fields() { return std::tie(key, parts, overrides, virtualBases); }
};

enum class Space : uint8_t {
  Host,
  /// Its unit was read as plain C or C++ by a guess. Under nvcc, a macro might make it a symbol.
  LikelyHost,
  Constant,
  Device,
  Managed,
  Shared,
  Builtin,
  Unknown
};

struct Variable {
  std::string name;
  std::string qualifiedName;
  std::string key;
  TypeId type;
  /// As the pass over device code has it, if there was one.
  TypeId deviceType;
  PlaceId place;
  /// The `__constant__` that declares it, and whether a `__device__` stands beside it.
  PlaceId keyword;
  bool hasDeviceKeyword = false;
  Space space = Space::Host;
  bool isExternal = false;
  Visibility visibility = Visibility::Unstated;
  bool isDefined = false;
  /// Where it is declared `extern` without a definition, if anywhere.
  PlaceId externPlace;
  /// `inline` or a template's instance: the linker keeps one of several definitions.
  bool isInline = false;
  bool isConst = false;
  /// `volatile` or atomic: a signal handler or another thread may change it.
  bool isVolatile = false;
  bool isThreadLocal = false;
  bool hasInitialiser = false;
  bool isUsed = false;
  /// Device code that can run names it; a device variable starts with its address.
  bool isNamedOnDevice = false;
  bool isNamedByInitialiser = false;
  /// The function that gives it its first value.
  FunctionId initialiser;

  bool isSymbol() const { return space == Space::Constant || space == Space::Device; }
  auto fields() {
    return std::tie(name, qualifiedName, key, type, deviceType, place, keyword, hasDeviceKeyword,
                    space, isExternal, visibility, isDefined, externPlace, isInline, isConst,
                    isVolatile, isThreadLocal, hasInitialiser, isUsed, isNamedOnDevice,
                    isNamedByInitialiser, initialiser);
  }
};

/// A local in device code that has the name and type of a constant symbol, and a fixed value.
struct HidingLocal {
  VariableId variable;
  PlaceId place;
};

/// A use of a constant symbol that the AST has and the module's code lacks.
struct StrayMention {
  VariableId variable;
  PlaceId place;
  /// It stands in a template that the unit does not instantiate.
  bool isInTemplate = false;
  /// The nearest error, in a unit that has any.
  StringId parseError;
  auto fields() { return std::tie(variable, place, isInTemplate, parseError); }
};

struct Module {
  Table<Path> files;
  Table<std::string> strings;
  Table<Spelling> spellings;
  Table<Place> places;
  Table<Type> types;
  Table<Class> classes;
  Table<Variable> variables;
  Table<Function> functions;
  std::vector<HidingLocal> hidingLocals;
  std::vector<StrayMention> strayMentions;
  /// Of the device code that can run: the pointer members that it uses, and whether it calls a
  /// virtual function.
  std::vector<std::string> pointerMembers;
  bool deviceCallsVirtual = false;

  auto fields() {
    return std::tie(files, strings, spellings, places, types, classes, variables, functions,
                    hidingLocals, strayMentions, pointerMembers, deviceCallsVirtual);
  }
};

/// A place together with the module that explains it.
struct Site {
  const Module *module = nullptr;
  PlaceId place;

  explicit operator bool() const { return static_cast<bool>(place); }
  auto operator<=>(const Site &) const = default;

  Location location() const;
  /// Blank where the source has no text for it.
  const Spelling &spelling() const;
  const Type &bareType() const;
  /// These give nothing where the text must not be edited.
  std::optional<Edit> replace(std::string text) const;
  std::optional<Edit> insertBefore(std::string text) const;
  std::optional<Edit> insertAfter(std::string text) const;
};

/// A function together with its module.
struct FunctionRef {
  const Module *module = nullptr;
  const Function *function = nullptr;

  explicit operator bool() const { return function != nullptr; }
  const Function *operator->() const { return function; }
  Site site() const { return {module, function->place}; }
  /// Another function of the same module.
  FunctionRef sibling(FunctionId id) const { return {module, &module->functions[id]}; }
  FunctionRef onDevice() const {
    return function->deviceTwin ? sibling(function->deviceTwin) : *this;
  }
};

} // namespace cuconst
