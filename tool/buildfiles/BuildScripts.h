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
  /// Those that `remove_definitions` takes away again, also from a folder above.
  std::vector<std::string> removedMacros;
  /// Real paths.
  std::vector<std::string> includeFolders;
};

bool isBuildScript(llvm::StringRef path);
/// A part that other build files include, wherever it lies.
bool isScriptFragment(llvm::StringRef path);

bool isMakefile(llvm::StringRef path);

/// Whether the script builds with FindCUDA's commands, such as `cuda_add_library`.
bool usesFindCuda(const std::string &path);
/// `withFindCuda`: some script of the tree does. Otherwise FindCUDA's variables mean nothing.
BuildFacts readBuildScript(const std::string &path, bool withFindCuda);

/// Adds the stem of each word in the script: "solver" for src/solver.cu. Returns false if the
/// script may also take sources that it does not spell, as with `*.cu`.
bool addSpelledStems(const std::string &path, llvm::StringSet<> &stems);

/// Without comments, and with continued lines joined.
std::vector<std::string> linesOf(llvm::StringRef script, llvm::StringRef comment);
/// 1 for a line that opens a condition, and -1 for one that closes one of the `depth` open ones.
int nestingOfMakeLine(llvm::StringRef line, unsigned depth);

} // namespace cuconst
