#include "tool/frontend/Architecture.h"
#include "tool/index/LexicalIndex.h"

using namespace clang;

namespace cuconst {
namespace {

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &preprocessor, bool &isTested)
      : preprocessor(preprocessor), isTested(isTested) {}

  void Ifdef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }
  void Ifndef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }
  void Defined(const Token &name, const MacroDefinition &, SourceRange) override { test(name); }
  void If(SourceLocation at, SourceRange, ConditionValueKind) override { test(at); }
  void Elif(SourceLocation at, SourceRange, ConditionValueKind, SourceLocation) override {
    test(at);
  }

private:
  const SourceManager &sources() const { return preprocessor.getSourceManager(); }
  void test(const Token &name) {
    if (namesArchitecture(name.getIdentifierInfo()->getName()) &&
        !sources().isInSystemHeader(name.getLocation()))
      isTested = true;
  }
  /// An undefined name in a condition, perhaps from another macro, reaches no callback.
  void test(SourceLocation at) {
    if (isTested || sources().isInSystemHeader(at))
      return;
    const StringRef rest =
        sources().getBufferData(sources().getFileID(at)).substr(sources().getFileOffset(at));
    size_t end = rest.find('\n');
    while (end != StringRef::npos && rest.take_front(end).rtrim('\r').ends_with("\\"))
      end = rest.find('\n', end + 1);
    isTested = namesArchitecture(rest.take_front(end));
  }
  void MacroExpands(const Token &name, const MacroDefinition &macro, SourceRange,
                    const MacroArgs *) override {
    if (preprocessor.isParsingIfOrElifDirective() &&
        !sources().isInSystemHeader(name.getLocation()))
      for (const Token &token : macro.getMacroInfo()->tokens())
        isTested |=
            token.is(tok::identifier) && namesArchitecture(token.getIdentifierInfo()->getName());
  }

  Preprocessor &preprocessor;
  bool &isTested;
};

} // namespace

void watchForArchitecture(Preprocessor &preprocessor, bool &isTested) {
  preprocessor.addPPCallbacks(std::make_unique<Watcher>(preprocessor, isTested));
}

} // namespace cuconst
