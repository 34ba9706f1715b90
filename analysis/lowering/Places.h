// The module's strings and source positions.
#pragma once

#include "analysis/lowering/Traits.h"

namespace cuconst::lowering {

class Places {
public:
  Places(const clang::ASTContext &context, Module &module)
      : context(context), sources(context.getSourceManager()), module(module) {}

  StringId string(llvm::StringRef text);
  PlaceId at(clang::SourceLocation location);
  /// A place with a spelling. Fixes may replace `editable`, if that is valid and written out in the
  /// same file with no directive inside.
  PlaceId spelled(clang::SourceLocation location, clang::CharSourceRange editable,
                  Spelling spelling = {});
  /// Empty unless the range is written out in a file.
  llvm::StringRef textOf(clang::SourceRange range) const;

private:
  Place position(clang::SourceLocation location);
  void addMacroLine(Place &place, clang::SourceLocation line);

  const clang::ASTContext &context;
  const clang::SourceManager &sources;
  Module &module;
  llvm::StringMap<StringId> strings;
  llvm::DenseMap<clang::FileID, Id<Path>> files;
  llvm::DenseMap<clang::SourceLocation, PlaceId> places;
};

bool holdsDirective(llvm::StringRef text);

} // namespace cuconst::lowering
