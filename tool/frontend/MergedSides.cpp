#include "tool/frontend/MergedSides.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

using namespace clang;

namespace cuconst {
namespace {

class Merger : public PPCallbacks {
public:
  explicit Merger(CompilerInstance &instance) : instance(instance) {}

  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind kind,
                   FileID) override {
    if (!instance.hasSema())
      return;
    instance.getSema().CUDA().PopForceHostDevice();
    if (!SrcMgr::isSystem(kind))
      instance.getSema().CUDA().PushForceHostDevice();
  }

private:
  CompilerInstance &instance;
};

} // namespace

void mergeSides(CompilerInstance &instance) {
  instance.getPreprocessor().addPPCallbacks(std::make_unique<Merger>(instance));
}

} // namespace cuconst
