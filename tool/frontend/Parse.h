// Parses one unit, and leaves its code.
#pragma once

#include "analysis/link/Linking.h"
#include "tool/cache/Packing.h"
#include "tool/frontend/Arguments.h"
#include "tool/frontend/Reading.h"
#include "tool/frontend/SharedHeaders.h"

namespace cuconst {

enum class Status : uint8_t { Analysed, Skipped, Partial, Failed };

struct UnitResult {
  Status status = Status::Skipped;
  /// The first few parse errors, or why it failed or was skipped.
  std::vector<Note> causes;
  uint32_t errors = 0;
  /// Nothing unless it was parsed. One that names no symbol is Skipped all the same.
  std::optional<Interface> interface;
  /// Its Module.
  Packed code;
  std::string digest;
  /// Without the inactive words, which `read` and the lexical indexes give.
  BlindSpots blindSpots;
  /// Over both passes.
  std::vector<ReadFile> read;
  /// It met an #error.
  bool isRefused = false;
  auto fields() {
    return std::tie(status, causes, errors, interface, code, digest, blindSpots, read, isRefused);
  }
};

struct ParseOutcome {
  UnitResult result;
  /// Besides those of the shared headers.
  std::vector<Dependency> dependencies;
  /// Why each shortcut that was given up did not suit the unit.
  std::vector<std::string> retries;

  auto fields() { return std::tie(result, dependencies, retries); }
};

struct ParseOptions {
  const Drafts &drafts;
  std::string root;
  /// A check looks at kernels that read no symbol.
  bool withParameters = false;
  bool takesShortcuts = true;
};

/// `headers` may be null. They only save time: where they would change the result, it goes without.
ParseOutcome analyseUnit(const Input &input, const Arguments &arguments,
                         const SharedHeaders *headers, const ParseOptions &options);

} // namespace cuconst
