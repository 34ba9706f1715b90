// The facts that checks read, and the questions that several checks ask of them.
#pragma once

#include "analysis/host/Facts.h"

#include <set>

namespace cuconst {

struct CheckOptions {
  unsigned minWays = 4;
  bool reportsSharedCopies = false;
  std::vector<DeviceApi> deviceApis;
};

class Evidence {
public:
  Evidence(const Program &program, const CheckOptions &options);

  /// The access goes to a shadow that nothing keeps in step with the device's copy.
  bool missesDevice(const HostAccess &access) const;
  /// Code that we could not read may name it.
  bool mayBeUsedInGap(const Symbol &symbol) const;
  /// There is proof that nothing gives this copy a value at run time.
  bool isNeverSet(const Symbol &symbol) const;
  /// The constant symbols of that unqualified name.
  llvm::ArrayRef<const Symbol *> named(llvm::StringRef name) const;
  /// The other copies of a constant, in other units.
  std::vector<const Symbol *> twinsOf(const Symbol &symbol) const;
  const SymbolOnDevice *onDevice(const Declaration &declared) const;
  auto uploads() const {
    return llvm::make_filter_range(
        host.symbolCalls, [](const SymbolCall &call) { return call.isUpload() && call.found(); });
  }

  const Program &program;
  const CheckOptions &options;
  HostFacts host;

private:
  llvm::StringMap<std::vector<const Symbol *>> byName;
  llvm::DenseMap<std::pair<const Unit *, llvm::StringRef>, const SymbolOnDevice *> deviceViews;
  /// Reads of a shadow whose value then serves as the symbol; that call is the mistake.
  std::set<Site> misusedReads;
  /// The names that failing uploads were meant for.
  llvm::StringSet<> namesMeant;
  bool hasGaps = false;
  bool lacksUnits = false;
  /// The units with a function that did not parse.
  llvm::DenseSet<const Unit *> broken;
};

/// The cures for a symbol that has one copy in each file, best first.
inline constexpr const char *CuresForCopies =
    "define it once and build with -rdc=true, or upload it from each file that reads it, or pass "
    "the data as a kernel parameter";

/// A file's name without its folders, for messages.
std::string shortName(const Path &file);

} // namespace cuconst
