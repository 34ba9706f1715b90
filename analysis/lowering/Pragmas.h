// OpenMP's directives, read from the text so that they count with or without -fopenmp.
#pragma once

#include "analysis/lowering/Traits.h"

namespace cuconst::lowering {

enum class Construct : uint8_t {
  Other,
  /// Every thread of a new team runs the statement.
  Parallel,
  /// One thread of the team runs it.
  Single,
  /// One thread at a time runs it.
  Exclusive,
};

/// `omp_get_thread_num() == 0`, which says the same as `#pragma omp master`.
bool picksFirstThread(const clang::Expr &condition);
/// The same test of a variable that was given that number.
bool picksFirstThreadByLocal(const clang::Expr &condition);

class Pragmas {
public:
  using SkipTest = llvm::function_ref<bool(clang::FileID, uint32_t offset)>;
  Pragmas(const clang::ASTContext &context, SkipTest isSkipped)
      : context(context), isSkipped(isSkipped) {}

  /// One entry for each `#pragma` between the statement and the token before it, outermost first.
  llvm::ArrayRef<Construct> before(const clang::Stmt &statement);

private:
  void scan(clang::FileID file);

  const clang::ASTContext &context;
  const SkipTest isSkipped;
  llvm::DenseSet<clang::FileID> scanned;
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<Construct, 2>> byNextToken;
};

} // namespace cuconst::lowering
