// The language server. It holds the buffers and the latest snapshot; each analysis is a Task.
#pragma once

#include "tool/configuration/Settings.h"

namespace cuconst {

/// Reads the options and the configuration anew, from the current folder.
using SettingsReader = std::function<llvm::Expected<Settings>()>;

/// Serves standard input and output until the editor leaves, and returns whether it said so first.
/// It moves to the editor's root folder, so nothing may have called `currentFolder()` before.
bool serve(SettingsReader readSettings);

} // namespace cuconst
