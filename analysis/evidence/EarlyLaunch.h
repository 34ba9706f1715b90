// A launch that reads a symbol before its first upload. What follows tells whether that was meant.
#pragma once

#include "analysis/evidence/Evidence.h"

namespace cuconst {

struct EarlyLaunch {
  const Evidence &evidence;
  const Trace &trace;
  const Symbol &symbol;
  const Event &launch;

  /// Its kernel reads the symbol whatever data it gets.
  bool surelyReads() const;

  /// Nothing speaks for a warm-up, or for a state that starts at zero: the symbol has one upload,
  /// and this kernel runs once, never after it, and is not named like a warm-up.
  bool onlyEverGetsZeros(const Event &upload) const;

  enum class Others : uint8_t { None, Unfollowed, Some };
  /// Which readers may come after the upload, where this trace shows none. `Unfollowed`: only code
  /// that the run met before the upload and did not follow.
  Others otherReaders() const;

private:
  bool isNamedLikeWarmUp() const;
  bool isRepeated() const;
  bool mayBeLaunchedUnseen() const;
};

} // namespace cuconst
