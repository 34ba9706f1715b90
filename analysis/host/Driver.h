// Calls a library's public functions as its users would: twice, with different data, on different
// objects, streams and devices. The ordinary checks then run on those event graphs.
#pragma once

#include "analysis/host/Facts.h"

namespace cuconst {

/// Only the graphs, launches and reasons of these are of use.
struct DriverFacts {
  /// The public functions at which the program's own runs did not start.
  HostFacts calls;
  /// The graphs of the kind EventGraph::OnTwoDevices, and the call that suggests several devices.
  HostFacts onTwoDevices;
  Site choice;
};

DriverFacts runDriver(const Program &program, const EffectTable &effects, const HostFacts &host,
                      const HostOptions &options);

bool takesStream(FunctionRef functionRef);

/// The class of a method's object, or of the handle that a function makes or takes first. Empty if
/// there is none, or if the program allows only one object of that class.
std::string ownerOf(const Program &program, FunctionRef functionRef);

} // namespace cuconst
