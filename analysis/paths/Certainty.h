// Decides whether a fault's path condition is evidence enough for a finding.
#pragma once

#include "analysis/paths/Conditions.h"

namespace cuconst {

struct Certainty {
  enum Level : uint8_t {
    Impossible,
    /// It depends on something that the analysis could not work out.
    Unknown,
    /// Some real input makes it happen.
    OnSomeInput,
    /// It happens on every path that gets there.
    Certain,
  };

  Level level = Impossible;
  /// The test on which it depends, for the two levels in the middle.
  Atom atom;

  bool isReal() const { return level >= OnSomeInput; }
};

/// `reached` holds the paths that get to some event, and `fault` those of them that go wrong there.
Certainty certaintyOf(Conditions &conditions, Condition fault, Condition reached);

} // namespace cuconst
