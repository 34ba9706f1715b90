// Reads what build files state of a CUDA build. They are read as text, and never run.
#pragma once

#include "analysis/link/Program.h"

namespace cuconst {

struct BuildFacts {
  bool mentionsCuda = false;
  /// It may give nvcc a .c or .cpp file as CUDA.
  bool changesLanguage = false;
  bool makesLibrary = false;
  /// On only if the file asks for it always and for all its targets; Unknown if it may.
  Rdc rdc = Rdc::Off;
  /// As -DNAME or -DNAME=VALUE; those that it sets always and for all its targets.
  std::vector<std::string> macros;
  /// Real paths.
  std::vector<std::string> includeFolders;
};

bool isBuildScript(llvm::StringRef path);
/// A part that other build files include, wherever it lies.
bool isScriptFragment(llvm::StringRef path);

BuildFacts readBuildScript(const std::string &path);

} // namespace cuconst
