// One unit's compile command, reduced to what decides the meaning of its code.
#pragma once

#include "analysis/link/Program.h"
#include "tool/index/LexicalIndex.h"

#include "llvm/Support/VersionTuple.h"

#include <set>

namespace cuconst {

enum class Language : uint8_t { Other, C, Cxx, Cuda };

struct Toolkit {
  /// The folders with its headers.
  std::vector<std::string> folders;
  /// As CUDA_VERSION: 12090 is 12.9.
  unsigned version = 0;
};

struct Gcc {
  /// As Clang's --gcc-install-dir wants it; empty if there is no GCC.
  std::string folder;
  llvm::VersionTuple version;
  /// The folders of its C++ library and of its own headers.
  std::vector<std::string> headers;
  /// Where it has a C library of its own, as conda's does; otherwise empty.
  std::string sysroot;
};

struct Architecture {
  /// As __CUDA_ARCH__ gives it.
  unsigned number = 0;
  /// The 'a' of sm_90a, the 'f' of sm_100f, or 0.
  char variant = 0;
  auto operator<=>(const Architecture &) const = default;
};

struct Command {
  Build build;
  Language language = Language::Other;
  std::string folder;
  std::string compiler;
  std::string hostCompiler;
  std::string cudaPath;
  /// The real path of the file that it writes; empty for a guessed command.
  std::string output;
  /// The folder in which CMake keeps its target's objects; empty if unknown.
  std::string target;
  /// Where the target is unknown: a build file in its folder, or above, makes a library.
  bool mayBeInLibrary = false;
  bool isByNvcc = false;

  /// As Clang spells them: -DNAME=VALUE and -UNAME.
  std::vector<std::string> macros;
  /// How many of the first of them we have guessed.
  size_t assumedMacros = 0;
  /// Nobody has said which macros the build sets, so others may be tried.
  bool triesVariants = false;
  /// NAME=VALUE for those that nvcc's options define.
  std::set<std::string> nvccMacros;
  std::set<Architecture> architectures;
  /// Those of -arch, of which only the last counts.
  std::set<Architecture> lastArchitectures;
  /// -dlto, after which nvcc ignores -rdc=false.
  bool optimisesAtLink = false;
  std::optional<bool> hasStaticStubs;
  std::vector<std::string> quoteFolders;
  std::vector<std::string> includeFolders;
  std::vector<std::string> systemFolders;
  std::vector<std::string> lastFolders;
  std::vector<std::string> preIncludes;
  /// The files that #includes mean which spell their paths otherwise.
  std::map<std::string, std::string> renamedHeaders;
  /// For a source that stands in a string: the bytes of the file that it takes.
  std::optional<EmbeddedSource> window;
  /// HIP's compiler driver builds it.
  bool isHip = false;
  bool hasOpenMp = false;
  std::string standard;
  /// Clang's flags for the language and the target.
  std::vector<std::string> dialect;
  std::vector<std::string> dropped;
  Toolkit toolkit;
  Gcc gcc;
};

} // namespace cuconst
