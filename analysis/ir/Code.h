// A unit's own code as plain data: a small C-like language that outlives the AST.
#pragma once

#include "analysis/ir/Location.h"

#include "llvm/ADT/ArrayRef.h"

namespace cuconst {

/// An index into one of a module's or function's tables. Entry 0 of each stands for "none".
using Id = uint32_t;

struct Scalar {
  enum Kind : uint8_t { None, Signed, Unsigned, Float, Pointer };
  Kind kind = None;
  uint8_t bits = 0;

  bool operator==(const Scalar &) const = default;
  bool isInteger() const { return kind == Signed || kind == Unsigned; }
  int64_t bytes() const { return (bits + 7) / 8; }
  auto fields() { return std::tie(kind, bits); }
};
inline constexpr Scalar Bool{Scalar::Unsigned, 1};
inline constexpr Scalar Int32{Scalar::Signed, 32};
inline constexpr Scalar UInt32{Scalar::Unsigned, 32};
inline constexpr Scalar Int64{Scalar::Signed, 64};
inline constexpr Scalar Address{Scalar::Pointer, 64};

/// A pointer inside an object, and the member that holds it (empty for the object itself).
struct PointerSlot {
  int64_t offset = 0;
  std::string member;
  auto fields() { return std::tie(offset, member); }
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
  bool isArray = false;
  /// A library class that keeps its data elsewhere, such as std::vector.
  bool isContainer = false;
  bool hasVtable = false;
  std::vector<PointerSlot> pointers;
  /// Equal for two element types exactly when their bytes mean the same.
  std::string layout;
  std::vector<std::string> members;

  bool isPointer() const { return leaf.kind == Scalar::Pointer && size == leaf.bytes(); }
  int64_t elements() const { return size > 0 && elementSize > 0 ? size / elementSize : -1; }
  auto fields() {
    return std::tie(name, size, alignment, elementSize, leaf, leafName, libraryName, isArray,
                    isContainer, hasVtable, pointers, layout, members);
  }
};

struct Place {
  Id file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
  /// The next macro body that this text came through.
  Id macro = 0;
  /// The bytes of the file that spell it; the length is 0 where they must not be edited.
  uint32_t offset = 0;
  uint32_t length = 0;
  /// Strings. For an API's argument: its text, and its text without casts and `&`. For a
  /// statement: the line break and indentation before it.
  Id text = 0;
  Id bareText = 0;
};

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Min,
  Max,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
};

/// What the programmer meant by an integer.
enum class Meaning : uint8_t { None, Literal, SizeOf, SizeOfPointer, Bytes, Elements };

/// How a callee may use an argument.
enum class Passing : uint8_t { Writable, ReadOnly, Aggregate };

enum class Op : uint8_t {
  Nothing,
  Constant,  ///< `value`, with a Meaning as `detail` and the measured type as `ref`
  Unknown,   ///< what we cannot read; its operands are evaluated and escape
  Mix,       ///< some pure function of the operands
  Count,     ///< a container's number of elements
  Storage,   ///< the elements of the host container at operand 0, of type `ref`
  Local,     ///< the address of local `ref`
  Global,    ///< the address of variable `ref`
  Function,  ///< the address of function `ref`
  String,    ///< the address of string `ref`
  New,       ///< the address of operand 0 new objects of type `ref`, initialised if `detail`
  Field,     ///< operand 0 plus `value` bytes
  Index,     ///< operand 0 plus operand 1 elements of `value` bytes; `ref` elements exist
  Erase,     ///< a pointer that forgets its pointee type `ref`
  Reread,    ///< a pointer cast to an unrelated pointee type, whose alignment is `value`
  Load,      ///< from operand 0
  Store,     ///< operand 1 to operand 0
  Copy,      ///< `value` bytes from operand 1 to operand 0
  Fill,      ///< `value` bytes at operand 0 with pieces of operand 1
  Binary,    ///< Operator `detail`, computed in `type`
  Convert,   ///< operand 0, of scalar kind `detail` and `value` bits, to `type`
  Sequence,  ///< gives its last operand
  If,        ///< condition, then, else
  Loop,      ///< repeats its operand until a jump leaves
  Scope,     ///< its operand, with label `ref` at the end
  Jump,      ///< to the end of the enclosing scope `ref`
  Halt,      ///< does not return
  Argument,  ///< an operand of a call, with a Passing as `detail` and its type as `ref`
  Call,      ///< operand 0 with [result address] [this] arguments, in the statement at place `ref`
  Launch,    ///< kernel, grid address, block address, stream, arguments
  Intrinsic, ///< Intrinsic `detail`
};

enum class Intrinsic : uint8_t {
  Uniform,     ///< the same in every lane
  RankInBlock, ///< the linear thread number
  RankInGrid,
  BlockSize,
  Shuffle, ///< value, lane, width; the other three likewise
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Vote,   ///< the same in every group of operand 1 lanes
  Atomic, ///< at operand 0
  Fetch,  ///< a load from global memory, whatever operand 0 points to
};

struct Node {
  Op op = Op::Nothing;
  uint8_t detail = 0;
  Scalar type;
  Id place = 0;
  Id ref = 0;
  uint32_t first = 0;
  uint32_t count = 0;
  uint32_t unused = 0; // leaves no padding, as nodes are stored byte for byte
  int64_t value = 0;
};

struct Local {
  Id name = 0;
  Id type = 0;
  Id place = 0;
  Passing passing = Passing::Writable;
  bool isUsed = true;
  uint16_t unused = 0;
};

enum class Side : uint8_t { Host, Device, Both, Kernel };

struct Function {
  std::string name;
  /// The namespaces and classes around it, as in "thrust::cuda_cub".
  std::string scope;
  /// The same in every unit that can call it.
  std::string key;
  Id place = 0;
  Side side = Side::Host;
  bool isSystem = false;
  bool isDefined = false;
  bool isExternal = false;
  bool isInline = false;
  /// May be called where we cannot see it: by a library template, a vtable or the start-up code.
  bool isImplicit = false;
  bool isConstructor = false;
  bool hasResultAddress = false;
  bool hasThis = false;
  /// Has a parse error or a jump that we cannot follow, so its locals tell nothing.
  bool isBroken = false;
  bool callsVirtual = false;
  /// From `__launch_bounds__`, or 0.
  uint32_t maxThreads = 0;
  /// Local 0 is the result, and the parameters follow it.
  uint32_t parameters = 0;
  std::vector<Local> locals;
  Id body = 0;
  std::vector<Node> nodes;
  std::vector<Id> operands;
  std::vector<Id> variables;
  std::vector<Id> callees;
  std::vector<Id> addressed;
  std::vector<std::string> pointerMembers;

  bool runsOnHost() const { return side == Side::Host || side == Side::Both; }
  bool isMain() const { return name == "main" && scope.empty(); }
  llvm::ArrayRef<Id> operandsOf(const Node &node) const {
    return llvm::ArrayRef(operands).slice(node.first, node.count);
  }
  auto fields() {
    return std::tie(name, scope, key, place, side, isSystem, isDefined, isExternal, isInline,
                    isImplicit, isConstructor, hasResultAddress, hasThis, isBroken, callsVirtual,
                    maxThreads, parameters, locals, body, nodes, operands, variables, callees,
                    addressed, pointerMembers);
  }
};

enum class Space : uint8_t { Host, Constant, Device, Managed, Shared, Builtin, Unknown };

struct Variable {
  std::string name;
  std::string qualifiedName;
  std::string key;
  Id type = 0;
  Id place = 0;
  /// The `__constant__` that declares it, and whether a `__device__` stands beside it.
  Id keyword = 0;
  bool hasDeviceKeyword = false;
  Space space = Space::Host;
  bool isExternal = false;
  bool isDefined = false;
  /// Where it is declared `extern` without a definition, if anywhere.
  Id externPlace = 0;
  /// `inline` or a template's instance: the linker keeps one of several definitions.
  bool isInline = false;
  bool isConst = false;
  bool hasInitialiser = false;
  bool isUsed = false;
  /// The function that gives it its first value.
  Id initialiser = 0;

  bool isSymbol() const { return space == Space::Constant || space == Space::Device; }
  auto fields() {
    return std::tie(name, qualifiedName, key, type, place, keyword, hasDeviceKeyword, space,
                    isExternal, isDefined, externPlace, isInline, isConst, hasInitialiser, isUsed,
                    initialiser);
  }
};

/// A local in device code that has the name and type of a constant symbol, and a fixed value.
struct HidingLocal {
  Id variable = 0;
  Id place = 0;
};

struct Module {
  std::vector<Path> files{1};
  std::vector<std::string> strings{1};
  std::vector<Place> places{1};
  std::vector<Type> types{1};
  std::vector<Variable> variables{1};
  std::vector<Function> functions{1};
  std::vector<HidingLocal> hidingLocals;

  auto fields() {
    return std::tie(files, strings, places, types, variables, functions, hidingLocals);
  }
};

/// A place together with the module that explains it.
struct Site {
  const Module *module = nullptr;
  Id place = 0;

  explicit operator bool() const { return place != 0; }
  auto operator<=>(const Site &) const = default;
  Location location() const;
  std::string text() const;
  std::string bareText() const;
  /// These give nothing where the text lies in a macro's body.
  std::optional<Edit> replace(std::string text) const;
  std::optional<Edit> insertBefore(std::string text) const;
  std::optional<Edit> insertAfter(std::string text) const;
};

/// A function together with its module.
struct Routine {
  const Module *module = nullptr;
  const Function *function = nullptr;

  explicit operator bool() const { return function != nullptr; }
  const Function *operator->() const { return function; }
  Site site() const { return {module, function->place}; }
};

} // namespace cuconst
