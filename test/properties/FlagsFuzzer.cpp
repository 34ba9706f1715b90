// Feeds arbitrary command lines to the readers of flags, and arbitrary sources to joinChevrons.
#include "tool/commands/Flags.h"
#include "tool/frontend/Chevrons.h"

#include <algorithm>

using namespace cuconst;

static void require(bool holds) {
  if (!holds)
    std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  const std::string input(data, size);
  // An absolute path could name an options file that belongs to this machine.
  std::string line = input;
  llvm::erase(line, '/');
  const std::vector<std::string> words = splitCommand(line);
  for (const bool isNvcc : {true, false}) {
    Command command;
    llvm::consumeError(addFlags(takeCompiler(words, command), "/nowhere", isNvcc, command));
    // Nothing reaches Clang that could load a plugin or write a file.
    for (const std::string &macro : command.macros)
      require(macro.starts_with("-D") || macro.starts_with("-U"));
    for (const std::string &flag : command.dialect)
      require(!flag.starts_with("-fplugin") && !flag.starts_with("-X") && !flag.starts_with("-o") &&
              !flag.starts_with("-M"));
    for (const std::string &folder : command.includeFolders)
      require(folder.starts_with('/'));
  }
  std::string joined = input;
  joinChevrons(joined);
  require(std::ranges::is_permutation(joined, input));
  return 0;
}
