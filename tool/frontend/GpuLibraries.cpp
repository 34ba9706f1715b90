#include "tool/frontend/GpuLibraries.h"

#include "analysis/lowering/Traits.h"
#include "tool/files/Files.h"
#include "tool/frontend/Arguments.h"

#include "clang/Basic/SourceManager.h"

namespace cuconst {

bool GpuLibraries::speaksOfCuda(clang::SourceLocation location) {
  location = sources.getExpansionLoc(location);
  const auto [answer, isNew] = answers.try_emplace(sources.getFileID(location));
  if (isNew && location.isValid() && !isUnder(sources.getFilename(location), StandInFolder)) {
    const llvm::StringRef text = sources.getBufferDataOrNone(answer->first).value_or("");
    answer->second = text.contains("cuda") || text.contains("Cuda") || text.contains("CUDA_");
  }
  return answer->second;
}

bool GpuLibraries::mayWait(const clang::FunctionDecl &function) {
  const bool onlyComputes = sideOf(function) != Side::Host || function.isConstexpr() ||
                            function.isImplicit() || function.isDefaulted();
  const bool isStandard = llvm::StringRef(lowering::scopeOf(function)).split("::").first == "std";
  return !onlyComputes && !isStandard && speaksOfCuda(function.getFirstDecl()->getLocation());
}

} // namespace cuconst
