// What runs of device code have seen, and how that adds up over several runs.
#pragma once

#include "analysis/device/DeviceFacts.h"

#include <map>

namespace cuconst {

/// A place, and the symbol or parameter that is accessed there.
struct AccessKey {
  Site where;
  Site declaration;
  unsigned symbol = 0;
  auto operator<=>(const AccessKey &) const = default;
};

struct ObservedRead : DeviceRead {
  /// The compiler knows the address, at least once it has unrolled the loops around it.
  bool isFolded = false;
  /// A run of fewer warps may narrow its bounds.
  bool isUnsettled = false;

  /// Describes the worse of the two. The counts stay as they are.
  void takeWorse(const ObservedRead &other);
  auto fields() { return std::tuple_cat(DeviceRead::fields(), std::tie(isFolded, isUnsettled)); }
};

/// What holds whichever warps were run.
struct Sightings {
  std::map<AccessKey, DeviceWriteFact> writes;
  std::map<AccessKey, Misalignment> misalignments;
  /// By the place of the reason.
  std::map<AccessKey, UnknownRead> reasons;
  /// The pointers in symbols that a read may cover, by their offsets.
  std::set<std::pair<const Symbol *, int64_t>> pointersRead;
  /// The symbols that are read through a cast, and as what.
  std::set<std::pair<const Symbol *, Scalar>> castReads;
  /// The symbols whose bytes go to `memcpy` or to a function such as `__int_as_float`.
  llvm::DenseSet<const Symbol *> readAsBits;
  llvm::DenseSet<const Symbol *> escaped;
  FunctionSet entered;
  /// Functions with a body that a call did not enter.
  FunctionSet skipped;

  void include(const Sightings &other);
  auto fields() {
    return std::tie(writes, misalignments, reasons, pointersRead, castReads, readAsBits, escaped,
                    entered, skipped);
  }
};

/// What holds only if the warps that were run exist.
struct Extents {
  std::map<AccessKey, ReadBytes> surelyRead;
  /// For each symbol, whatever the place.
  std::map<AccessKey, ReadBytes> possiblyRead;
  /// See LocalCopies.h.
  std::map<AccessKey, ReadBytes> discarded;
  std::map<AccessKey, ReadBytes> onlyCopied;
  std::map<AccessKey, Overrun> overruns;
  /// The symbols with a read that no test of a uniform unknown, such as a mode, stands before.
  llvm::DenseSet<const Symbol *> unconditional;

  void add(const AccessKey &key, const Overrun &overrun);
  void include(const Extents &other);
  auto fields() {
    return std::tie(surelyRead, possiblyRead, discarded, onlyCopied, overruns, unconditional);
  }
};

struct Observations {
  std::map<AccessKey, ObservedRead> reads;
  Sightings sightings;
  Extents extents;
  /// The axes of `blockIdx` that the code uses.
  std::array<bool, 3> usesBlockIndex{};
  /// It copies from a symbol into a local array or structure.
  bool copiesToLocal = false;
  /// See DeviceRun.
  double work = 0;
  unsigned slowPlaces = 0;
  uint64_t steps = 0;

  bool anyRead(llvm::function_ref<bool(const ObservedRead &)> test) const;
  auto fields() {
    return std::tie(reads, sightings, extents, usesBlockIndex, copiesToLocal, work, slowPlaces,
                    steps);
  }
};

} // namespace cuconst
