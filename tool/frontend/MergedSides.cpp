#include "tool/frontend/MergedSides.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"
#include "clang/Sema/TemplateInstCallback.h"

using namespace clang;

namespace cuconst {
namespace {

/// For a symbol's constructor, a library's traits ask about host functions, as std::pair's do.
class InitialiserMerger : public TemplateInstantiationCallback {
public:
  explicit InitialiserMerger(SemaCUDA &cuda) : cuda(cuda) {}

  void atTemplateBegin(const Sema &, const Sema::CodeSynthesisContext &) override {
    if (cuda.CurCUDATargetCtx.Kind == SemaCUDA::CTCK_InitGlobalVar)
      cuda.CurCUDATargetCtx.Target = CUDAFunctionTarget::HostDevice;
  }
  void atTemplateEnd(const Sema &, const Sema::CodeSynthesisContext &) override {}
  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}

private:
  SemaCUDA &cuda;
};

class Merger : public PPCallbacks {
public:
  explicit Merger(CompilerInstance &instance) : instance(instance) {}

  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind kind,
                   FileID) override {
    if (!instance.hasSema())
      return;
    Sema &sema = instance.getSema();
    if (sema.TemplateInstCallbacks.empty())
      sema.TemplateInstCallbacks.push_back(std::make_unique<InitialiserMerger>(sema.CUDA()));
    sema.CUDA().PopForceHostDevice();
    if (!SrcMgr::isSystem(kind))
      sema.CUDA().PushForceHostDevice();
  }

private:
  CompilerInstance &instance;
};

} // namespace

void mergeSides(CompilerInstance &instance) {
  instance.getPreprocessor().addPPCallbacks(std::make_unique<Merger>(instance));
}

} // namespace cuconst
