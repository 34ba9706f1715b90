// A check's manual page, from its own text, its lessons and their record.
#pragma once

#include "analysis/findings/Check.h"

#include "llvm/Support/Error.h"

namespace cuconst {

/// Markdown that also reads well in a terminal.
std::string explain(const Check &check);
/// The page of "check", or the part of it on "check/lesson".
llvm::Expected<std::string> explainTopic(llvm::StringRef topic);
/// Writes the files of "check/lesson" into a new folder here, and returns what to do with them.
llvm::Expected<std::string> writeLesson(llvm::StringRef path);

} // namespace cuconst
