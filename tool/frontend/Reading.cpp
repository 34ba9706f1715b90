#include "tool/frontend/Reading.h"

#include "tool/frontend/Compiler.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cuconst {

bool ReadFile::skips(uint32_t offset) const {
  const auto range =
      llvm::partition_point(skipped, [&](const Range &each) { return each.end <= offset; });
  return range != skipped.end() && range->begin <= offset;
}

bool Reading::skips(FileID file, uint32_t offset) const {
  const auto index = indices.find(file);
  return index != indices.end() && files[index->second].skips(offset);
}

void Reading::log(const Token &token) {
  if (isInUserFile && token.is(tok::identifier))
    names.push_back({token.getLocation(), token.getIdentifierInfo()});
}

namespace {

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &preprocessor, Reading &reading)
      : sources(preprocessor.getSourceManager()),
        keyword(preprocessor.getIdentifierInfo("__constant__")), reading(reading) {}

  void FileChanged(SourceLocation location, FileChangeReason reason,
                   SrcMgr::CharacteristicKind kind, FileID) override {
    const FileID file = sources.getFileID(location);
    const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
    reading.isInUserFile = entry && !SrcMgr::isSystem(kind);
    if (reading.isInUserFile && reason == EnterFile &&
        indices.try_emplace(file, reading.files.size()).second)
      reading.files.push_back({{sources.getFileManager().getCanonicalName(*entry).str()}});
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation closing) override {
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    if (const auto index = indices.find(file); index != indices.end())
      reading.files[index->second].skipped.push_back({begin, sources.getFileOffset(closing)});
  }

  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    hasSeenSymbol |= reading.isInUserFile && name.getIdentifierInfo() == keyword;
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef name, bool isAngled,
                          CharSourceRange range, OptionalFileEntryRef file, StringRef, StringRef,
                          const clang::Module *, bool, SrcMgr::CharacteristicKind) override {
    if (!file)
      reading.unfound.push_back(
          {name.str(), locationOf(sources, range.getBegin()), isAngled, hasSeenSymbol});
  }

private:
  SourceManager &sources;
  const IdentifierInfo *keyword;
  Reading &reading;
  std::map<FileID, size_t> &indices = reading.indices;
  bool hasSeenSymbol = false;
};

} // namespace

void watchReading(Preprocessor &preprocessor, Reading &reading) {
  preprocessor.addPPCallbacks(std::make_unique<Watcher>(preprocessor, reading));
}

} // namespace cuconst
