// All that outlives a unit's AST: its host code, and what its device code does with symbols.
#pragma once

#include "analysis/ir/Code.h"

namespace cuconst {

/// One place that reads constant memory, over all the contexts that reach it.
struct DeviceRead {
  /// The variable's key; empty for a kernel parameter.
  std::string symbol;
  std::string name;
  Location declaration;
  Location where;
  Location function;
  /// Where a callee does the reading, if one does.
  Location load;
  Ways ways;
  /// The most ways in a context that we see whole. `ways.max` covers the others too.
  unsigned seenWays = 1;
  bool isByData = false;
  bool isInLoop = false;
  bool isCopiedToShared = false;
  /// The block that gave the most ways, as in "8x8"; empty if it had to be assumed.
  std::string shape;
  bool dependsOnShape = false;
  Location launch;
  /// Where the index began to differ among lanes.
  Location cause;
  std::vector<int64_t> lanes;

  auto fields() {
    return std::tie(symbol, name, declaration, where, function, load, ways, seenWays, isByData,
                    isInLoop, isCopiedToShared, shape, dependsOnShape, launch, cause, lanes);
  }
};

/// An access to a symbol that the GPU does not allow.
struct DeviceFault {
  enum Kind : uint8_t { Write, Misaligned, LikelyMisaligned };
  Kind kind = Write;
  std::string symbol;
  Location where;
  /// Where the pointer was taken, or cast.
  Location origin;
  int64_t width = 0;
  int64_t remainder = 0;

  auto fields() { return std::tie(kind, symbol, where, origin, width, remainder); }
};

struct SymbolOnDevice {
  std::string symbol;
  Type type;
  /// A mention in code that can run.
  bool isMentioned = false;
  /// Its address goes where we cannot follow it.
  bool escapes = false;
  /// A read whose address the compiler knows, and whether that needs a loop to be unrolled.
  Location foldedRead;
  bool needsUnrolling = false;
  /// The offsets of the pointers in it that a read may cover.
  std::vector<int64_t> pointersRead;

  auto fields() {
    return std::tie(symbol, type, isMentioned, escapes, foldedRead, needsUnrolling, pointersRead);
  }
};

struct KernelRead {
  std::string symbol;
  Location where;
  Ways ways;
  auto fields() { return std::tie(symbol, where, ways); }
};

/// A kernel, or a device function that something else may start or call.
struct DeviceEntry {
  std::string key;
  std::string name;
  std::vector<KernelRead> reads;
  /// The functions that it calls in other units.
  std::vector<std::string> outsideCalls;
  auto fields() { return std::tie(key, name, reads, outsideCalls); }
};

struct Hiding {
  std::string symbol;
  Location local;
  auto fields() { return std::tie(symbol, local); }
};

struct DeviceFacts {
  std::vector<SymbolOnDevice> symbols;
  std::vector<DeviceRead> reads;
  std::vector<DeviceFault> faults;
  std::vector<DeviceEntry> entries;
  std::vector<Hiding> hidings;
  /// The pointer members that device code uses, as "Record::field".
  std::vector<std::string> pointerMembers;
  bool callsVirtual = false;

  auto fields() {
    return std::tie(symbols, reads, faults, entries, hidings, pointerMembers, callsVirtual);
  }
};

struct Summary {
  Module host;
  DeviceFacts device;
  auto fields() { return std::tie(host, device); }
};

struct StudyOptions {
  /// Reads of kernel parameters count too.
  bool withParameters = false;
  bool takesShortcuts = true;
};

/// `device` is the unit as lowered with `__CUDA_ARCH__` defined, if its code tests that.
Summary summarise(Module host, const Module *device, const Path &mainFile, StudyOptions options);

} // namespace cuconst
