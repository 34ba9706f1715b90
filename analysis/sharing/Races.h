// The ways in which a launch can get other data than the order of the host's calls suggests.
#pragma once

#include "analysis/results/Results.h"

namespace cuconst {

struct Race {
  enum Kind : uint8_t {
    /// The launch can start before `upload` has arrived.
    ArrivesLate,
    /// `upload` is issued after the launch, and can arrive before its kernel has finished.
    Overwrites,
    /// `upload` can arrive after `other`, which was issued later.
    Overtaken,
    /// `other` writes to the source of `upload` before the copy has read it.
    SourceChanges,
    /// Another thread can upload between `upload` and the launch.
    Threads,
    /// The same for the threads of a library's caller.
    CallersThreads,
    /// `upload` was made through another object than the launch, and replaces `other`.
    Objects,
    /// A library's function makes `upload` for one object, and leaves it for a later call to read.
    CallersObjects,
  };

  Kind kind = ArrivesLate;
  /// Null for CallersObjects if only device code shows the read.
  const Use *use = nullptr;
  const Event *upload = nullptr;
  const Event *other = nullptr;
  Certainty certainty;
  /// For Objects: the calls that lead to `other`, to `upload` and to the launch.
  std::array<const Context *, 3> owners{};
  /// For CallersObjects: the function that launches.
  FunctionRef reader;
};

/// Races between the streams of one graph, and with the host's writes to pinned memory.
std::vector<Race> racesOfStreams(const GraphState &state);
/// Races between its threads, or those of its caller.
std::vector<Race> racesOfThreads(const Results &results, const GraphState &state);
/// Objects that replace each other's data.
std::vector<Race> racesOfObjects(const GraphState &state);
/// The same for the objects of a library's caller, if this entry point uploads their data.
std::vector<Race> racesOfCallersObjects(const Results &results, const GraphState &state);

} // namespace cuconst
