// Finds the symbols, kernels and calls of a program that a recording names.
#pragma once

#include "analysis/link/Program.h"
#include "analysis/recording/Recording.h"

namespace cuconst {

class SourceIndex {
public:
  SourceIndex(const Program &program, const Recording &recording);

  /// These give all that the mangled name may mean, given the stack of the call.
  const std::vector<const Symbol *> &symbolsNamed(llvm::StringRef mangled, uint64_t stack);
  const std::vector<FunctionRef> &kernelsNamed(llvm::StringRef mangled, uint64_t stack);
  /// The innermost call on the stack that the program's code has; blank if there is none.
  Site siteOf(uint64_t stack, bool isLaunch);

private:
  /// Of things with one name in several units, keeps those of the innermost unit on the stack.
  template <class Thing> void keepNearest(std::vector<Thing> &things, uint64_t stack) const;

  const Program &program;
  const Recording &recording;
  /// By line: its calls, with a launch or a call of CUDA first.
  std::map<Line, std::vector<std::pair<Site, bool>>> calls;
  std::map<std::pair<std::string, uint64_t>, std::vector<const Symbol *>> symbols;
  std::map<std::pair<std::string, uint64_t>, std::vector<FunctionRef>> kernels;
};

/// "ns::blur<3>" for the mangled name of that kernel.
std::string readableName(llvm::StringRef mangled);

} // namespace cuconst
