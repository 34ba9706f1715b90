#include "analysis/lowering/Places.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuconst::lowering {

static constexpr unsigned MaxMacroLevels = 4;

StringId Places::string(StringRef text) {
  if (text.empty())
    return None;
  StringId &known = strings[text];
  if (!known)
    known = module.strings.add(text.str());
  return known;
}

Place Places::position(SourceLocation location) {
  const auto [file, offset] = sources.getDecomposedLoc(location);
  const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry)
    return {};
  Id<Path> &known = files[file];
  if (!known)
    known = module.files.add({sources.getFileManager().getCanonicalName(*entry).str()});
  Place result{known, sources.getLineNumber(file, offset), sources.getColumnNumber(file, offset)};
  constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";
  if (result.line == 1 && sources.getBufferData(file).starts_with(ByteOrderMark))
    result.column -= ByteOrderMark.size();
  return result;
}

void Places::addMacroLine(Place &place, SourceLocation line) {
  if (sources.isInSystemHeader(line))
    return;
  Place added = position(line);
  if (!added.line || (added.file == place.file && added.line == place.line))
    return;
  added.macro = place.macro;
  place.macro = module.places.add(added);
}

PlaceId Places::at(SourceLocation location) {
  if (location.isInvalid())
    return None;
  if (const PlaceId known = places.lookup(location))
    return known;
  Place result = position(sources.getFileLoc(location));
  if (!result.line)
    return None;
  if (location.isMacroID()) {
    SourceLocation level = location;
    for (unsigned depth = 0; level.isMacroID() && depth < MaxMacroLevels; ++depth) {
      addMacroLine(result, sources.getSpellingLoc(level));
      level = sources.getImmediateExpansionRange(level).getBegin();
    }
    addMacroLine(result, sources.getExpansionLoc(location));
  }
  return places[location] = module.places.add(result);
}

bool holdsDirective(StringRef text) {
  return llvm::any_of(llvm::split(text, '\n'),
                      [](StringRef line) { return line.ltrim().starts_with("#"); });
}

PlaceId Places::spelled(SourceLocation location, CharSourceRange editable, Spelling spelling) {
  const PlaceId plain = at(location);
  if (!plain)
    return None;
  Place result = module.places[plain];
  const CharSourceRange range = Lexer::makeFileCharRange(editable, sources, context.getLangOpts());
  if (range.isValid() && files.lookup(sources.getFileID(range.getBegin())) == result.file)
    if (const StringRef text = Lexer::getSourceText(range, sources, context.getLangOpts());
        !holdsDirective(text)) {
      spelling.offset = sources.getFileOffset(range.getBegin());
      spelling.length = text.size();
    }
  result.spelling = module.spellings.add(std::move(spelling));
  return module.places.add(result);
}

StringRef Places::textOf(SourceRange range) const {
  return Lexer::getSourceText(CharSourceRange::getTokenRange(range), sources,
                              context.getLangOpts());
}

} // namespace cuconst::lowering
