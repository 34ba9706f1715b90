// Finds the flags that would make an #if come out as wanted.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>
#include <vector>

namespace cuconst {

/// Who decides whether a macro is defined.
enum class Owner : uint8_t { Build, Source, Platform };

/// Whether the compiler, the system or the toolkit defines macros of such a name.
bool isPlatformMacro(llvm::StringRef name);

struct FlagFix {
  /// By the macro's name: -DNAME, -DNAME=VALUE or -UNAME.
  std::map<std::string, std::string> flags;
  /// It also needs something of a macro that no flag should set.
  bool needsPlatform = false;
  bool needsSource = false;

  void add(const FlagFix &other);
  std::vector<std::string> list() const;
};

/// `defined(A) && (B == 2 || defined C)` comes out true with -DA -DB=2, and false with -UA. Only a
/// parse with the flags tells whether the macros that are not the build's play their part.
FlagFix flagFixFor(const std::string &condition, bool outcome,
                   llvm::function_ref<Owner(llvm::StringRef)> ownerOf);

} // namespace cuconst
