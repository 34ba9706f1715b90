// Reads the command line.
#pragma once

#include "tool/project/Settings.h"

namespace cuconst {

/// Also reads the configuration file, over which the command line wins.
llvm::Expected<Settings> parseOptions(llvm::ArrayRef<const char *> arguments);
void printHelp(llvm::raw_ostream &out);
void printVersion(llvm::raw_ostream &out);

} // namespace cuconst
