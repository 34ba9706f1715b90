// One operation of the language, and the words that describe it.
#pragma once

#include "analysis/ir/Ids.h"

#include "llvm/ADT/StringRef.h"

#include <string>

namespace cuconst {

struct Class;
struct Function;
struct Label;
struct Local;
struct Node;
struct Place;
struct Spelling;
struct Type;
struct Variable;
using ClassId = Id<Class>;
using FunctionId = Id<Function>;
using LabelId = Id<Label>;
using LocalId = Id<Local>;
using NodeId = Id<Node>;
using PlaceId = Id<Place>;
using SpellingId = Id<Spelling>;
using StringId = Id<std::string>;
using TypeId = Id<Type>;
using VariableId = Id<Variable>;

struct Scalar {
  enum Kind : uint8_t { None, Signed, Unsigned, Float, Pointer };
  Kind kind = None;
  uint8_t bits = 0;

  auto operator<=>(const Scalar &) const = default;
  bool isInteger() const { return kind == Signed || kind == Unsigned; }
  int64_t bytes() const { return (bits + 7) / 8; }
};

inline constexpr Scalar Bool{Scalar::Unsigned, 1};
inline constexpr Scalar Int32{Scalar::Signed, 32};
inline constexpr Scalar UInt32{Scalar::Unsigned, 32};
inline constexpr Scalar Int64{Scalar::Signed, 64};
inline constexpr Scalar Address{Scalar::Pointer, 64};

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

inline bool isComparison(Operator op) {
  return llvm::is_contained({Operator::Less, Operator::LessEqual, Operator::Greater,
                             Operator::GreaterEqual, Operator::Equal, Operator::NotEqual},
                            op);
}

/// What the programmer meant by an integer.
enum class Meaning : uint8_t { None, Literal, SizeOf, SizeOfPointer, Bytes, Elements };

inline bool countsBytes(Meaning meaning) {
  return meaning == Meaning::SizeOf || meaning == Meaning::SizeOfPointer ||
         meaning == Meaning::Bytes;
}

/// How a callee may use an argument.
enum class Passing : uint8_t { Writable, ReadOnly, Aggregate };

/// A string that was made from constant text keeps that text's address here, to serve as a key.
inline constexpr int64_t StringIdentity = 16;

/// What new memory holds.
enum class Start : uint8_t { Uninitialised, Unknown, Zero };

/// Which threads run the operand of an Op::Thread.
enum class Team : uint8_t {
  NewThread,
  Region, ///< every thread of an OpenMP team
  Single, ///< one thread of the team at hand
};

enum CallFlags : uint8_t {
  /// The object's class decides which override runs.
  Dispatches = 1,
  ResultIsDropped = 2,
};

enum class Intrinsic : uint8_t {
  // On the device.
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
  // On the host.
  Caught, ///< the address of the exception at hand
  Join,   ///< waits for the thread whose handle is operand 0
  Lock,   ///< adds operand 0 to the number of locks held, for the mutex at operand 1
  /// In the map at operand 0, the entry for the key operand 1, of operand 2 bytes. With operand 3
  /// the key stands for the text that it points to.
  MapEntry,
  MapAfter, ///< in the entries at operand 0, the next that is present, or null
};

enum class Op : uint8_t {
#define OPERATION(NAME, REF, FEWEST, MOST) NAME,
#include "analysis/ir/Operations.def"
};

/// An index into the table that the node's operation names.
struct Ref {
  enum class Kind : uint32_t {
    Nothing,
    Class,
    Extent,
    Function,
    Label,
    Local,
    Place,
    String,
    Type,
    Variable
  };
  Kind kind = Kind::Nothing;
  uint32_t index = 0;

  Ref() = default;
  template <class Entry> Ref(Id<Entry> id) : kind(kindOf(id)), index(id.index) {}
  static Ref extent(uint64_t elements) {
    Ref made;
    made.kind = Kind::Extent;
    made.index = std::min<uint64_t>(elements, UINT32_MAX);
    return made;
  }

  template <class Entry> Id<Entry> as() const {
    assert(!index || kind == kindOf(Id<Entry>()));
    return Id<Entry>(index);
  }

private:
  static Kind kindOf(ClassId) { return Kind::Class; }
  static Kind kindOf(FunctionId) { return Kind::Function; }
  static Kind kindOf(LabelId) { return Kind::Label; }
  static Kind kindOf(LocalId) { return Kind::Local; }
  static Kind kindOf(PlaceId) { return Kind::Place; }
  static Kind kindOf(StringId) { return Kind::String; }
  static Kind kindOf(TypeId) { return Kind::Type; }
  static Kind kindOf(VariableId) { return Kind::Variable; }
};

/// It has no padding, as nodes are stored byte for byte.
struct Node {
  Op op = Op::Nothing;
  uint8_t detail = 0;
  Scalar type;
  PlaceId place;
  Ref ref;
  /// Its operands in the function's list.
  uint32_t first = 0;
  uint32_t count = 0;
  int64_t value = 0;

  template <class Enum> Enum detailAs() const { return static_cast<Enum>(detail); }
};

template <class Enum> uint8_t asDetail(Enum value) { return static_cast<uint8_t>(value); }

/// A row of Operations.def.
struct Operation {
  llvm::StringLiteral name;
  Ref::Kind ref;
  uint32_t fewestOperands;
  uint32_t mostOperands;
};

const Operation &describe(Op op);

} // namespace cuconst
