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
  bool isUnknownName = false;
  /// It names, or points into, Thrust or a library that Thrust brings in.
  bool involvesLibrary = false;
  bool isMissingHeader = false;
  /// An #error: the code says that it cannot be built so.
  bool isRefusal = false;
};

/// Where the text stands in its file, outside all macros.
Location locationOf(const clang::SourceManager &sources, clang::SourceLocation location);

class Compiler : clang::DiagnosticConsumer {
public:
  Compiler(llvm::IntrusiveRefCntPtr<Disk> disk, llvm::ArrayRef<std::string> arguments,
           const std::string &file);

  /// False if Clang refused the arguments.
  bool isReady() const { return instance != nullptr; }

  /// Passes on each token that the parser takes, once there is a preprocessor.
  void watchTokens(std::function<void(const clang::Token &)> onToken);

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

  /// Clang is about to mark it as invalid, and we undo that at the next token.
  clang::Decl *forgiven = nullptr;
  /// The notes that come now belong to one of `errors`.
  bool isInError = false;
};

} // namespace cuconst
