// The facts that checks read, and the questions that several checks ask of them.
#pragma once

#include "analysis/host/Driver.h"
#include "analysis/results/GraphState.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>
#include <set>

namespace cuconst {

struct CheckOptions {
  unsigned minWays = 4;
  /// The user has set `minWays`, so the cost of a read plays no part.
  bool reportsByWays = false;
  bool reportsSharedCopies = false;
  bool takesShortcuts = true;
  HostOptions host;

  auto fields() {
    return std::tie(minWays, reportsByWays, reportsSharedCopies, takesShortcuts, host);
  }
};

/// A launch that can run, and where its kernel reads some symbol.
struct KernelRead {
  Site launch;
  Site read;
  /// The launch may never run, or may start another kernel.
  bool isGuessed = false;

  explicit operator bool() const { return static_cast<bool>(launch); }
};

class Results {
public:
  /// Runs the kernels.
  Results(const Program &program, const CheckOptions &options, const EffectTable &effects,
          const HostFacts &host, const DeviceOptions &deviceOptions);

  KernelRead readerOf(const Symbol &symbol) const { return readers.lookup(&symbol); }
  /// A launch in a function that nothing calls, where no function at all could set the symbol.
  KernelRead idleReaderOf(const Symbol &symbol) const;
  /// A device function or kernel that reads it, and that only a pointer or unread code may lead to.
  FunctionRef indirectReaderOf(const Symbol &symbol) const {
    return indirectReaders.lookup(symbol.index);
  }
  auto uploads() const {
    return llvm::make_filter_range(
        host.symbolCalls, [](const SymbolCall &call) { return call.isUpload() && call.found(); });
  }
  /// The other copies of a constant, in other units.
  std::vector<const Symbol *> twinsOf(const Symbol &symbol) const;
  /// The name of the file or library that tells `copy` from `twin`.
  std::string holderOf(const Symbol &copy, const Symbol &twin) const;

  // What rests on the absence of some code.

  /// The access goes to a shadow that nothing keeps in step with the device's copy.
  bool missesDevice(const HostAccess &access) const;
  /// Nothing but the program's calls can give it a value: it is not exported or filled by name.
  bool isSetOnlyByCalls(const Symbol &symbol) const;
  /// Why something else may give it a value. Nothing where that is the symbol's contract: OptiX
  /// fills its parameters, and a library's callers fill what its header offers them.
  std::optional<Reason> otherWayToSet(const Symbol &symbol) const;
  /// None of the code that we have read gives this copy a value at run time.
  bool isNeverSet(const Symbol &symbol) const;
  /// Another graph that uploads it; null if none does.
  const EventGraph *otherUploader(const Symbol &symbol, const EventGraph &graph) const;
  /// The public functions that a caller could use to upload the symbol before this use.
  std::vector<FunctionRef> settersBefore(const Use &use, const GraphState &state) const;
  /// In some graph, each of its launches comes after an upload.
  bool isPreparedAtEachLaunch(const Symbol &symbol) const { return prepared.test(symbol.index); }
  /// Code that we could not read and that may name the symbol: on the host, or on both sides.
  std::optional<Reason> blindSpotOn(const Symbol &symbol, Side side = Side::Both) const;
  /// What we assume of a library's missing header or of other files; blank if nothing.
  Note assumptionOn(const Symbol &symbol) const;

  const Program &program;
  const CheckOptions &options;
  const EffectTable &effects;
  const HostFacts &host;
  const DriverFacts driver;
  const DeviceFacts device;
  /// One for each graph of `host`, and of the two parts of `driver`.
  std::deque<GraphState> graphs;
  std::deque<GraphState> libraryGraphs;
  std::deque<GraphState> twoDeviceGraphs;
  /// The code that names a symbol and did not parse.
  std::multimap<const Symbol *, Reason> unparsedUses;

private:
  void findSetters();
  void findIndirectReaders();
  void findUnparsedUses();
  void findPrepared();
  void findUses();
  bool isVisibleOutside(const Symbol &symbol) const;
  bool isSetWithoutCall(const Symbol &symbol) const;
  bool isKeptToItself(const Symbol &symbol) const;

  LaunchReader launchReader;
  VariableSet prepared;
  llvm::DenseMap<const Symbol *, KernelRead> readers;
  llvm::DenseMap<unsigned, FunctionRef> indirectReaders;
  llvm::DenseMap<const Symbol *, llvm::SmallVector<const EventGraph *, 2>> uploaders;
  /// The symbols that any function may set, and by each one's index the public ones that may.
  VariableSet setAnywhere;
  llvm::DenseMap<unsigned, std::vector<FunctionRef>> publicSetters;
  /// Reads of a shadow whose value then serves as the symbol; that call is the mistake.
  std::set<Site> misusedReads;
  llvm::DenseMap<const Symbol *, Reason> unparsedOnHost;
  /// The names that failing uploads were meant for.
  llvm::StringSet<> namesMeant;
};

/// How to give a kernel this data without a symbol: as a parameter, if it fits in one.
const char *fixWithoutSymbol(const Symbol &symbol);
/// The fixes for a symbol that has one copy in each file or library, best first.
std::string fixesForCopies(const Symbol &symbol, const Symbol &twin);

/// A file's name without its folders, for messages.
std::string shortName(const Path &file);

} // namespace cuconst
