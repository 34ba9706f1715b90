// Reads the command line.
#pragma once

#include "tool/configuration/Settings.h"

namespace cuconst {

/// Also reads the configuration file, over which the command line wins.
llvm::Expected<Settings> parseOptions(llvm::ArrayRef<const char *> arguments);
/// For --lsp, `parseOptions` looks at no file: the editor has yet to say where the project is, and
/// the configuration may change. The server calls this for each analysis.
llvm::Expected<Settings> parseServerOptions(llvm::ArrayRef<const char *> arguments);
void printHelp(llvm::raw_ostream &out);
void printVersion(llvm::raw_ostream &out);

} // namespace cuconst
