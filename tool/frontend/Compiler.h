// Sets Clang up to parse, and sorts the errors that matter from those that nvcc would not give.
#pragma once

#include "analysis/ir/Code.h"
#include "tool/frontend/Disk.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"

namespace cuconst {

struct ParseError {
  clang::SourceLocation location;
  Location where;
  std::string message;
  /// Of the function or initialiser that it lies in; Both elsewhere.
  Side side = Side::Both;
  /// More declarations in system headers could not cure it.
  bool isUsersOwn = false;
  bool isMissingHeader = false;
};

class Compiler : clang::DiagnosticConsumer {
public:
  Compiler(llvm::IntrusiveRefCntPtr<Disk> disk, llvm::ArrayRef<std::string> arguments,
           const std::string &file);

  /// False if Clang refused the arguments.
  bool isReady() const { return instance != nullptr; }

  const llvm::IntrusiveRefCntPtr<Disk> disk;
  std::vector<ParseError> errors;
  /// An error came from telling host functions and device functions apart more strictly than nvcc.
  bool mindsSides = false;
  /// Is told each place that an error or one of its notes points to, if it is set.
  std::function<void(clang::SourceLocation)> onBlame;
  std::unique_ptr<clang::CompilerInstance> instance;

private:
  void addError(clang::SourceLocation location, std::string message);
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;
  bool counts(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic) const;

  /// The notes that come now belong to one of `errors`.
  bool isInError = false;
};

} // namespace cuconst
