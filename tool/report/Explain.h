// A check's manual page, from its own text, its lessons and their record.
#pragma once

#include "analysis/findings/Check.h"

#include "llvm/Support/Error.h"

namespace cuconst {

/// A short page shows a check's first lesson and names the others.
enum class Detail : uint8_t { Short, Whole };

/// Markdown that also reads well in a terminal.
std::string explain(const Check &check, Detail detail);
/// The topic is a check, "check/lesson", a kind of gap, a symptom, or "course".
llvm::Expected<std::string> explainTopic(llvm::StringRef topic, Detail detail);
/// Writes the files of "check/lesson" into a new folder here, and returns what to do with them.
llvm::Expected<std::string> writeLesson(llvm::StringRef path);

} // namespace cuconst
