// The module's strings and source positions.
#include "analysis/lowering/ModuleBuilder.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuconst {

Id ModuleBuilder::string(llvm::StringRef text) {
  if (text.empty())
    return 0;
  const auto [entry, isNew] = strings.try_emplace(text, module.strings.size());
  if (isNew)
    module.strings.push_back(text.str());
  return entry->second;
}

Place ModuleBuilder::position(SourceLocation location) {
  const auto [file, offset] = sources.getDecomposedLoc(location);
  const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry)
    return {};
  const auto [known, isNew] = files.try_emplace(file, module.files.size());
  if (isNew)
    module.files.push_back({sources.getFileManager().getCanonicalName(*entry).str()});
  Place result{known->second, sources.getLineNumber(file, offset),
               sources.getColumnNumber(file, offset)};
  if (result.line == 1 && sources.getBufferData(file).starts_with("\xEF\xBB\xBF"))
    result.column -= 3;
  return result;
}

Id ModuleBuilder::place(SourceLocation location) {
  if (location.isInvalid())
    return 0;
  if (const Id known = places.lookup(location))
    return known;
  Place result = position(sources.getFileLoc(location));
  if (!result.line)
    return 0;
  if (location.isMacroID()) {
    const auto addMacroLine = [&](SourceLocation spelled) {
      if (sources.isInSystemHeader(spelled))
        return;
      Place line = position(spelled);
      if (!line.line || (line.file == result.file && line.line == result.line))
        return;
      line.macro = std::exchange(result.macro, module.places.size());
      module.places.push_back(line);
    };
    SourceLocation level = location;
    for (unsigned depth = 0; level.isMacroID() && depth < 4; ++depth) {
      addMacroLine(sources.getSpellingLoc(level));
      level = sources.getImmediateExpansionRange(level).getBegin();
    }
    addMacroLine(sources.getExpansionLoc(location));
  }
  module.places.push_back(result);
  return places[location] = module.places.size() - 1;
}

Id ModuleBuilder::editablePlace(CharSourceRange range) {
  const Id plain = place(range.getBegin());
  if (!plain)
    return 0;
  Place result = module.places[plain];
  const CharSourceRange spelled = Lexer::makeFileCharRange(range, sources, context.getLangOpts());
  if (spelled.isValid() && files.lookup(sources.getFileID(spelled.getBegin())) == result.file) {
    result.offset = sources.getFileOffset(spelled.getBegin());
    result.length = sources.getFileOffset(spelled.getEnd()) - result.offset;
  }
  module.places.push_back(result);
  return module.places.size() - 1;
}

llvm::StringRef ModuleBuilder::textOf(SourceRange range) const {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(range), sources,
                              context.getLangOpts());
}

bool ModuleBuilder::isSystem(const Decl &declaration) const {
  return declaration.isFromASTFile() || declaration.getLocation().isInvalid() ||
         sources.isInSystemHeader(declaration.getLocation());
}

bool ModuleBuilder::liesIn(SourceLocation error, SourceRange range) const {
  if (error.isInvalid() || range.isInvalid())
    return false;
  const CharSourceRange whole = sources.getExpansionRange(range);
  const auto [file, begin] = sources.getDecomposedLoc(whole.getBegin());
  const auto [lastFile, end] = sources.getDecomposedLoc(whole.getEnd());
  // An error in a file that the range includes counts at the #include.
  FileIDAndOffset at = sources.getDecomposedExpansionLoc(error);
  while (at.first.isValid() && at.first != file)
    at = sources.getDecomposedIncludedLoc(at.first);
  return at.first == file && at.second >= begin && (at.second <= end || lastFile != file);
}

bool ModuleBuilder::hasErrorIn(SourceRange range) const {
  return llvm::any_of(unit.errors, [&](SourceLocation error) { return liesIn(error, range); });
}

} // namespace cuconst
