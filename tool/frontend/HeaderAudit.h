// Clang accepts a precompiled header that changes a unit's meaning. This notices when it does.
#pragma once

#include "tool/frontend/Disk.h"
#include "tool/frontend/SharedHeaders.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"

namespace cuconst {

uint64_t identityOf(clang::FileEntryRef file);
void useHeaders(clang::CompilerInstance &instance, Disk &disk, const SharedHeaders &headers);

/// Whether no -D, -U or -I among the unit's own arguments would have changed the headers.
bool suitsArguments(const HeaderIndex &index, llvm::ArrayRef<std::string> own,
                    llvm::vfs::FileSystem &disk);

class HeaderAudit : public clang::PPCallbacks {
public:
  HeaderAudit(const HeaderIndex &index, const clang::SourceManager &sources);

  /// Empty if the unit set no macro that a later header tests, and used nothing from a header that
  /// it does not include.
  std::string objection(llvm::ArrayRef<clang::Decl *> declarations);

  void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef, bool,
                          clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void MacroDefined(const clang::Token &name, const clang::MacroDirective *) override {
    change(name);
  }
  void MacroUndefined(const clang::Token &name, const clang::MacroDefinition &macro,
                      const clang::MacroDirective *) override {
    if (macro.getMacroInfo())
      change(name);
  }
  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &macro,
                    clang::SourceRange, const clang::MacroArgs *) override {
    use(name, macro);
  }
  void Defined(const clang::Token &name, const clang::MacroDefinition &macro,
               clang::SourceRange) override {
    use(name, macro);
  }
  void Ifdef(clang::SourceLocation, const clang::Token &name,
             const clang::MacroDefinition &macro) override {
    use(name, macro);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &name,
              const clang::MacroDefinition &macro) override {
    use(name, macro);
  }

  bool isVisible(clang::SourceLocation location) const;
  /// An error points there. A name that the unit never included can clash with one of its own.
  void blame(clang::SourceLocation location);

private:
  /// In a precompiled header that was read again, as it has no include guard.
  bool isRepeated(clang::SourceLocation location) const;
  void reveal(uint64_t file);
  void change(const clang::Token &name);
  void use(const clang::Token &name, const clang::MacroDefinition &macro);

  const HeaderIndex &index;
  const clang::SourceManager &sources;
  /// The precompiled files that the unit has not included so far.
  llvm::DenseSet<uint64_t> hidden;
  llvm::StringRef configuringMacro;
  std::string problem;
};

} // namespace cuconst
