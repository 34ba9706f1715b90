// Adds to a unit's command what the user's options, the environment and the machine say.
#pragma once

#include "tool/project/Project.h"

namespace cuconst {

class Completion {
public:
  Completion(const Settings &settings, IncludeScanner &includeScanner)
      : settings(settings), includeScanner(includeScanner) {}

  /// Adds the user's own flags, and finds the toolkit and the C++ library.
  llvm::Error complete(Input &input);
  /// Also finds the headers that are named as only Windows allows: "..\\Mesh.H" for ../mesh.h.
  IncludeClosure scanInAnyCase(Command &command);
  /// Fills `missingHeaders` and `replacedHeaders`, once the unit has its include closure.
  void findMissingHeaders(Input &input);

  /// The toolkit of the project's nvcc, for the commands that name none.
  std::vector<std::string> toolkitOfProject;
  Installation installation;

private:
  std::string replacementFor(llvm::StringRef missing, const Command &command);
  const Settings &settings;
  IncludeScanner &includeScanner;
};

/// The flags that nvcc takes from NVCC_PREPEND_FLAGS or NVCC_APPEND_FLAGS.
std::vector<std::string> flagsInVariable(const char *name);

/// A link has the language of its own name, and quoted includes start from its own folder.
void takeNameOfLink(const std::string &link, Command &command);

} // namespace cuconst
