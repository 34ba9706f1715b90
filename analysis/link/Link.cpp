#include "analysis/link/Link.h"

#include "llvm/Support/GlobPattern.h"

namespace cuconst {

bool Binary::scriptExports(llvm::StringRef scope, llvm::StringRef plainName) const {
  const std::string qualified = (scope.empty() ? plainName : scope + "::" + plainName).str();
  return !exports || llvm::any_of(*exports, [&](llvm::StringRef pattern) {
    // The linter has no mangled names, so a pattern for them may match anything.
    if (pattern.starts_with("_Z"))
      return true;
    const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern.split('(').first));
    return !glob || glob->match(qualified);
  });
}

} // namespace cuconst
