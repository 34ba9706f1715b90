// One unit's compile command, reduced to what decides the meaning of its code.
#pragma once

#include "checks/analysis/Program.h"

#include <set>

namespace cuconst {

enum class Language : uint8_t { Other, C, Cxx, Cuda };

struct Toolkit {
  /// The folders with its headers.
  std::vector<std::string> folders;
  /// As CUDA_VERSION: 12090 is 12.9.
  unsigned version = 0;
};

struct Command {
  Build build;
  Language language = Language::Other;
  std::string folder;
  std::string compiler;
  std::string hostCompiler;
  std::string cudaPath;
  /// CMake's target; empty if unknown.
  std::string target;
  bool isByNvcc = false;
  /// No build gave us this command.
  bool isGuessed = false;

  /// As Clang spells them: -DNAME=VALUE and -UNAME.
  std::vector<std::string> macros;
  /// NAME=VALUE for those that nvcc's options define.
  std::set<std::string> nvccMacros;
  /// As __CUDA_ARCH__ gives them.
  std::set<unsigned> architectures;
  std::vector<std::string> quoteFolders;
  std::vector<std::string> includeFolders;
  std::vector<std::string> systemFolders;
  std::vector<std::string> lastFolders;
  std::vector<std::string> preIncludes;
  std::string standard;
  /// Clang's flags for the language and the target.
  std::vector<std::string> dialect;
  std::vector<std::string> dropped;
  Toolkit toolkit;
};

} // namespace cuconst
