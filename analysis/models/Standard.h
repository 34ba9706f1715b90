// The library functions and classes that lowering turns into plain operations.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace cuconst {

enum class Standard : uint8_t {
  None,

  // Free functions.
  Same,
  SamePointer,
  Expect,
  Begin,
  End,
  Size,
  Min,
  Max,
  Swap,
  Exchange,
  Reference,
  Invoke,
  Bind,
  Apply,
  ForEach,
  MakeOwner,
  MakeTuple,
  MakeOptional,
  Get,
  CallOnce,
  Async,
  /// make_float2 and its kin.
  MakeVector,

  // Classes, with their methods and operators.
  Array,
  Vector,
  String,
  Span,
  List,
  Iterator,
  Map,
  MapIterator,
  UniquePointer,
  SharedPointer,
  ReferenceWrapper,
  Optional,
  Pair,
  Tuple,
  Function,
  Binder,
  Thread,
  JoiningThread,
  Future,
  LockGuard,
  UniqueLock,
  Mutex,
  OnceFlag,
  Dim3,
  BlockGroup,
  GridGroup,
  TileGroup,

  // Types that are only recognised.
  OtherContainer,
  Atomic,
  Allocator,
  DefaultDelete,
  Placeholder,
  NoValue,
  InPlace,
  DeferLock,
  AdoptLock,
  CopyKind,
};

/// `scope` has the namespaces around a function or a type.
Standard findStandard(llvm::StringRef scope, llvm::StringRef name);

/// What a standard function that is not lowered does with its arguments.
enum class Promise : uint8_t {
  None,
  /// Its result depends only on the values and the texts that it is given.
  IsPure,
  /// The same, and the result is the number that a text spells.
  ParsesNumber,
  /// Its result is a new number from outside the program.
  GivesInput,
  /// It writes through each argument that it gets for `...`.
  FillsUnnamed,
};

Promise promiseOf(llvm::StringRef scope, llvm::StringRef name);

/// Whether the classes of that namespace may stand for memory on the device.
bool isGpuLibrary(llvm::StringRef scope);

} // namespace cuconst
