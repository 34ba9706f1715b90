// Which bytes one launch reads, with its own arguments and the values that the symbols hold then.
#pragma once

#include "analysis/device/DeviceFacts.h"

namespace cuconst {

struct SureRead {
  Bytes bytes;
  Site where;
};

/// What one launch does with one symbol.
struct BytesRead {
  /// All that it may read, in order. Without what it only copies and then replaces.
  std::vector<Bytes> possible;
  /// What some lane reads and uses whenever the launch runs.
  std::vector<SureRead> sure;
  /// It reads some part, unless its data or its bounds keep every thread from that.
  bool isSurelyRead = false;
  /// One of the reads.
  Site where;

  /// The parts of `bytes` that it may read.
  std::vector<Bytes> possibleIn(Bytes bytes) const;
};

struct LaunchReads {
  /// By the symbol's index.
  std::map<unsigned, BytesRead> bySymbol;
  std::vector<Overrun> overruns;
};

/// These runs are made only where a check needs more than the set of symbols that a kernel reads.
class LaunchReader {
public:
  LaunchReader(const Program &program, const EffectTable &effects, const DeviceFacts &facts)
      : program(program), effects(effects), facts(facts) {}

  const LaunchReads &readsOf(const Launch &launch, const KnownValues &values);

private:
  LaunchReads observe(const Launch &launch, const KnownValues &values);

  using Key = std::tuple<const Function *, Extent, Extent, std::vector<KnownBytes>,
                         std::vector<KnownBytes>, KnownValues>;

  const Program &program;
  const EffectTable &effects;
  const DeviceFacts &facts;
  std::map<Key, LaunchReads> known;
  uint64_t steps = 0;
};

} // namespace cuconst
