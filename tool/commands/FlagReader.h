// What the readers of nvcc's flags and of a host compiler's flags share.
#pragma once

#include "tool/commands/Flags.h"

namespace cuconst {

class FlagReader {
public:
  FlagReader(llvm::StringRef folder, Command &command) : folder(folder), command(command) {}

  void read(llvm::ArrayRef<std::string> words, bool areForNvcc);
  void readFile(llvm::StringRef name, bool isForNvcc);
  /// Each of these takes one flag, with its value, off the front of `words`.
  void readNvccFlag(llvm::ArrayRef<std::string> &words);
  void readHostFlag(llvm::ArrayRef<std::string> &words);

  void addFolder(std::vector<std::string> &folders, llvm::StringRef name) const;
  void addPreInclude(llvm::StringRef name);
  void addArchitectures(llvm::StringRef names);
  void replaceArchitectures(llvm::StringRef names);
  void readGpuOptions(llvm::StringRef list);
  void setOutput(llvm::StringRef name);
  void setLanguage(llvm::StringRef name);
  void fail(std::string message);

  llvm::StringRef folder;
  Command &command;
  /// What nvcc hands to the host compiler.
  std::vector<std::string> forwarded;
  std::string problem;

private:
  std::vector<std::string> openFiles;
  unsigned filesRead = 0;
};

} // namespace cuconst
