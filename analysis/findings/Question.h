// The questions that are asked of every symbol, and the checks that answer each.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>

namespace cuconst {

enum class Question : uint8_t { Calls, Set, Fresh, Ordered, Bounds, Cost };
enum class Answer : uint8_t { Unknown, Holds, Fault };

/// In the order of the enumerators.
inline constexpr std::array<llvm::StringLiteral, 6> QuestionNames{"calls",   "set",    "fresh",
                                                                  "ordered", "bounds", "cost"};
inline constexpr std::array<llvm::StringLiteral, 3> AnswerNames{"unknown", "holds", "fault"};

inline llvm::StringRef nameOf(Question question) {
  return QuestionNames[static_cast<size_t>(question)];
}
inline llvm::StringRef nameOf(Answer answer) { return AnswerNames[static_cast<size_t>(answer)]; }

} // namespace cuconst
