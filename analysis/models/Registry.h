// The one list of the library functions that the linter knows, by name.
#pragma once

#include "analysis/models/Models.h"

namespace cuconst {

struct Api {
  /// With its namespace. It may end in `*`; an exact name wins, and then the longest.
  llvm::StringLiteral name;
  Model model;

  template <class Kind> const Kind *as() const { return std::get_if<Kind>(&model); }
  template <class... Kinds> bool is() const {
    return (std::holds_alternative<Kinds>(model) || ...);
  }

  /// The parameter that takes a symbol, if there is one.
  model::At symbol() const;
  /// It changes the device or the stream on which later calls work.
  bool changesDevice() const;
  /// It may put work on the GPU, or wait for some.
  bool usesGpu() const;
  /// Its parameters begin with the new node, its graph, and the nodes that it depends on.
  bool addsNode() const;
  /// Its model in the terms in which a user describes a function.
  model::Contract contract() const;
};

/// `scope` is the function's namespace and class, as in "thrust" or "cub::DeviceReduce".
const Api *findApi(llvm::StringRef scope, llvm::StringRef name);

/// Whether code that uses this identifier can name a device symbol.
bool namesSymbols(llvm::StringRef identifier);

/// For a call that did not parse, whose namespace is not known: a row of that unqualified name
/// which changes the device.
const Api *findDeviceChoice(llvm::StringRef name);

enum class ParameterUse : uint8_t { Unknown, OnDevice, ReadOnHost, WrittenOnHost };

/// What a pointer parameter of a model::Library function means, by its name.
ParameterUse useOfParameter(llvm::StringRef function, llvm::StringRef parameter,
                            bool scalarsOnDevice);

// The rows, one file for each group.
llvm::ArrayRef<Api> runtimeApis();
llvm::ArrayRef<Api> libraryApis();
llvm::ArrayRef<Api> standardApis();

} // namespace cuconst
