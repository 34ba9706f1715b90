// The one answer to "does this function matter?". A function is relevant if it touches a symbol, or
// leads to one that does.
#pragma once

#include "analysis/ir/Code.h"
#include "analysis/models/Registry.h"

namespace cuconst {

/// The registry's row for a function that has no body of the user's.
const Api *apiOf(const Function &function);

/// In its own body: host code names a symbol or calls an API that takes one, or device code names
/// a constant.
bool touchesSymbol(FunctionRef functionRef);

/// It calls cudaDeviceReset, and is no error handler that goes on to exit.
bool resetsDevice(FunctionRef functionRef);

/// A contract from the `functions` key of the configuration.
struct NamedContract {
  /// With its namespaces and class, or without any.
  std::string name;
  model::Contract contract;
  auto fields() { return std::tie(name, contract); }
};

/// The user's contract for a function whose code is not read; null if there is none.
const model::Contract *findContract(llvm::ArrayRef<NamedContract> contracts,
                                    const Function &function);

/// For a function whose code is not read: the user's contract, or the registry's, or the default.
model::Contract contractOf(FunctionRef functionRef, llvm::ArrayRef<NamedContract> contracts);

} // namespace cuconst
