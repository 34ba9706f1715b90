// Tells which functions of the system's libraries may wait for the GPU, as PyTorch's
// `torch::cuda::synchronize` and `Tensor::cpu` do. Their bodies are not read, so it goes by whether
// the header that declares one speaks of CUDA.
#pragma once

#include "clang/AST/Decl.h"

namespace cuconst {

class GpuLibraries {
public:
  explicit GpuLibraries(const clang::SourceManager &sources) : sources(sources) {}

  bool mayWait(const clang::FunctionDecl &function);

private:
  bool speaksOfCuda(clang::SourceLocation location);

  const clang::SourceManager &sources;
  llvm::DenseMap<clang::FileID, bool> answers;
};

} // namespace cuconst
