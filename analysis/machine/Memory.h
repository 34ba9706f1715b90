// Values, and the contents of objects at one point of a run. Copies are cheap.
#pragma once

#include "analysis/machine/Number.h"
#include "analysis/paths/Conditions.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace cuconst {

struct Case;
struct Cases;
struct Choices;

/// An index among a run's objects; 0 for none.
using ObjectId = uint32_t;

/// A number, or a pointer: an object and a number of bytes into it.
struct Value {
  Number number;
  ObjectId object = 0;
  /// Set while the value is a copy of something read from a symbol, converted or not.
  uint32_t loadedFrom = 0;
  /// The call during which the pointer was made.
  uint32_t frame = 0;
  Meaning meaning = Meaning::None;
  /// What a pointer pointed to before it became `void *`, or what a `sizeof` measured.
  const Type *type = nullptr;
  /// Where a pointer was made, or where a number began to differ among lanes.
  Site origin;
  /// Where a variable was named, and whether that same call picked an element for each lane.
  Site named;
  bool isPickedThere = false;
  /// A conversion such as `short s = table[0]` has given it other bytes than were read.
  bool isConverted = false;
  /// The cast that gave a pointer another pointee type.
  Site cast;
  int64_t castAlignment = 0;
  /// For a pointer to one of several objects.
  std::shared_ptr<const Choices> choices;
  /// See `cases()`.
  std::shared_ptr<const Cases> knownCases;

  Value() = default;
  Value(Number number) : number(std::move(number)) {} // NOLINT(google-explicit-constructor)
  bool isPointer() const { return object || choices; }
  bool isNull() const { return !isPointer() && number.value() == 0; }
  /// Its number, if that is known and no offset.
  std::optional<int64_t> integer() const { return isPointer() ? std::nullopt : number.value(); }
  /// A pointer `bytes` further on.
  Value plus(int64_t bytes) const;
  /// Each thing that it may be: itself, unless it has choices.
  llvm::ArrayRef<Value> alternatives() const;

  /// What it is under each path condition; empty if that is not known.
  llvm::ArrayRef<Case> cases() const;
  bool sameAs(const Value &other) const {
    return object == other.object && choices == other.choices && number.sameAs(other.number);
  }
  uint64_t identity() const { return combine(number.identity(), object); }
};

struct Case {
  Condition condition;
  Value value;
};

/// After `if (n > 0) isSet = true;`, the flag is 1 where `n > 0` and its old value elsewhere.
struct Cases {
  /// The identity of the value that these describe. An operation on it gives another value, to
  /// which they no longer apply.
  uint64_t identity = 0;
  /// Their conditions exclude each other, and their values have no cases of their own.
  llvm::SmallVector<Case, 2> all;
};

struct Choices {
  std::vector<Value> values;
  /// How many branches the run had met when the choice was made.
  uint32_t madeAt = 0;
  /// All lanes made the same choice.
  bool isUniform = true;
  /// The argument of a library's caller picks one from a table.
  bool isCallers = false;
};

struct Cell {
  int64_t offset = 0;
  int64_t size = 0;
  Value value;
  /// The bytes are not `value` itself, but depend only on it; if it is 0, they are 0.
  bool isSummary = false;

  int64_t end() const { return offset + size; }
};

/// The cells of one object, in order. Bytes that no cell covers are uninitialised.
class Contents {
public:
  Contents() = default;
  explicit Contents(Cell cell) : all{std::move(cell)} {}

  llvm::ArrayRef<Cell> cells() const { return all; }
  llvm::ArrayRef<Cell> overlapping(int64_t offset, int64_t size) const;
  std::optional<Value> read(int64_t offset, int64_t size) const;
  /// The cells of a range, moved to offset 0.
  std::vector<Cell> slice(int64_t offset, int64_t size) const;
  void erase(int64_t offset, int64_t size);
  void write(Cell cell);
  /// A value that depends on everything in the range.
  Value summarise(int64_t offset = 0, int64_t size = Unbounded) const;

  using Merger = llvm::function_ref<Value(const Value &, const Value &, int64_t offset)>;
  static Contents merge(const Contents &a, const Contents &b, Merger merger);

private:
  /// Most objects are scalars.
  llvm::SmallVector<Cell, 1> all;
};

/// A persistent map from objects to their contents: copying it takes constant time, and merging
/// two visits only what differs.
class Memory {
public:
  const Contents *find(ObjectId object) const;
  /// The contents, shared with no other memory; empty if the object had none.
  Contents &edit(ObjectId object);
  void erase(ObjectId object);

  /// Either side may be null, where unmatched objects are merged.
  using Merger = llvm::function_ref<Contents(ObjectId, const Contents *, const Contents *)>;
  /// What becomes of an object that only one side has.
  enum class Unmatched : uint8_t { Merged, Kept, Dropped };
  static Memory merge(Memory a, Memory b, Merger merger, Unmatched unmatched = Unmatched::Merged);

private:
  static constexpr unsigned Bits = 3;
  static constexpr unsigned Fan = 1U << Bits;
  /// A Branch, or a Leaf on the last level.
  struct Part : llvm::RefCountedBase<Part> {
    Part() = default;
    Part(const Part &) = default;
    virtual ~Part() = default;
  };
  using Link = llvm::IntrusiveRefCntPtr<Part>;
  struct Branch;
  struct Leaf;

  template <class Kind> static Kind &own(Link &link);

  void grow();
  static Link merge(const Link &a, const Link &b, ObjectId prefix, unsigned shift, Merger merger,
                    Unmatched unmatched);

  Link root;
  /// The tree has room for the objects below 2 to this power.
  unsigned height = Bits;
};

} // namespace cuconst
