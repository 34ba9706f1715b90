#include "tool/frontend/UserMacros.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuconst {
namespace {

/// Swaps two sets of definitions wherever the user's code meets a system header.
class Swapper : public PPCallbacks {
public:
  Swapper(Preprocessor &preprocessor, llvm::ArrayRef<std::string> definitions)
      : preprocessor(preprocessor), definitions(definitions) {}

  void FileChanged(SourceLocation location, FileChangeReason, SrcMgr::CharacteristicKind kind,
                   FileID) override {
    // The main file is entered before the predefined macros and any precompiled header are read.
    if (!std::exchange(hasBegun, true))
      return;
    const SourceManager &sources = preprocessor.getSourceManager();
    const bool isUser =
        !SrcMgr::isSystem(kind) && sources.getFileEntryRefForID(sources.getFileID(location));
    if (isUser == std::exchange(isInUserCode, isUser))
      return;
    if (waiting.empty())
      for (const StringRef definition : definitions)
        prepare(definition, location);
    for (auto &[name, macro] : waiting) {
      MacroInfo *const next = std::exchange(macro, preprocessor.getMacroInfo(name));
      if (next)
        preprocessor.appendDefMacroDirective(name, next, location);
      else if (macro)
        preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator())
                                                    UndefMacroDirective(location));
    }
  }

private:
  void prepare(StringRef definition, SourceLocation location) {
    const auto [name, value] = definition.split('=');
    if (value.empty()) {
      waiting.emplace_back(preprocessor.getIdentifierInfo(name), nullptr);
      return;
    }
    llvm::SmallVector<Token> tokens;
    const auto add = [&](tok::TokenKind kind, StringRef spelling) {
      Token &token = tokens.emplace_back();
      token.startToken();
      token.setKind(kind);
      preprocessor.CreateString(spelling, token);
    };
    for (const StringRef number : llvm::split(value, ',')) {
      if (!tokens.empty())
        add(tok::comma, ",");
      add(tok::numeric_constant, number);
    }
    MacroInfo *macro = preprocessor.AllocateMacroInfo(location);
    macro->setTokens(tokens, preprocessor.getPreprocessorAllocator());
    macro->setDefinitionEndLoc(tokens.back().getLocation());
    waiting.emplace_back(preprocessor.getIdentifierInfo(name), macro);
  }

  Preprocessor &preprocessor;
  llvm::ArrayRef<std::string> definitions;
  std::vector<std::pair<IdentifierInfo *, MacroInfo *>> waiting;
  bool hasBegun = false;
  bool isInUserCode = false;
};

} // namespace

void defineForUserCode(Preprocessor &preprocessor, llvm::ArrayRef<std::string> definitions) {
  preprocessor.addPPCallbacks(std::make_unique<Swapper>(preprocessor, definitions));
}

} // namespace cuconst
