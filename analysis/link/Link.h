// What a build's link commands make, and from what.
#pragma once

#include "analysis/ir/Code.h"

namespace cuconst {

/// `hidesByDefault`: the unit is compiled with `-fvisibility=hidden`.
inline bool isHidden(Visibility stated, bool hidesByDefault) {
  return stated == Visibility::Unstated ? hidesByDefault : stated == Visibility::Hidden;
}

/// A file that the linker or the archiver writes.
struct Binary {
  enum Kind : uint8_t {
    /// No link command was found, so the linter has chosen its units.
    Guessed,
    Executable,
    SharedLibrary,
    /// A shared object that is loaded while a program runs, such as a Python extension.
    Module,
    Archive,
    /// The result of `nvcc -dlink`.
    DeviceLink,
    /// The result of `ld -r`.
    Object
  };

  std::string name;
  Kind kind = Guessed;
  /// `-Bsymbolic`: its own definitions win over those of earlier binaries.
  bool bindsLocally = false;
  /// `--exclude-libs`: it exports nothing that it takes from an archive.
  bool hidesArchives = false;
  /// `-rdynamic`: modules can call the functions of this executable.
  bool exportsToModules = false;
  /// It links `cudart_static`, so its runtime knows no symbol of another binary.
  bool hasOwnRuntime = false;
  /// The global patterns of a version script that makes all else local.
  std::optional<std::vector<std::string>> exports;

  bool isSharedObject() const { return kind == SharedLibrary || kind == Module; }
  /// Whether `exports` lets the name out. `scope` is as in Function.
  bool scriptExports(llvm::StringRef scope, llvm::StringRef plainName) const;
  auto fields() {
    return std::tie(name, kind, bindsLocally, hidesArchives, exportsToModules, hasOwnRuntime,
                    exports);
  }
};

struct Link {
  struct Operand {
    /// The index of a unit, or of another link.
    size_t index = 0;
    bool isUnit = true;
    /// It stands after `--whole-archive`.
    bool isWhole = false;
  };

  Binary binary;
  /// In the order of the command line.
  std::vector<Operand> operands;
};

/// The sources that a CMakeLists.txt or a Makefile spells out for a target, as indices of units.
struct ListedTarget {
  std::string name;
  /// Those that it always has.
  std::vector<size_t> units;
  /// Those under a condition, and those of the static libraries that it links.
  std::vector<size_t> candidates;
  /// No variable or condition in its list was left open.
  bool isComplete = false;
  bool isModule = false;
};

/// Where one copy of a unit lies in a program. A member of an archive has a copy in each binary
/// that takes it.
struct Placement {
  /// The index among the program's binaries.
  uint32_t binary = 0;
  /// Equal for the units that share a bank of constant memory; nothing if that is not known.
  std::optional<std::string> deviceLink = "";
  bool isFromArchive = false;
  /// It is built into a library, so it may have other callers than this program.
  bool isInLibrary = false;
  /// An earlier program has this unit too, and answers for the code that this one does not reach.
  bool isBorrowed = false;
  auto fields() { return std::tie(binary, deviceLink, isFromArchive, isInLibrary, isBorrowed); }
};

} // namespace cuconst
