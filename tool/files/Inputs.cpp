#include "tool/files/Inputs.h"

namespace cuconst {

static llvm::StringSet<> inputs;

void noteInput(llvm::StringRef path) { inputs.insert(path); }

const llvm::StringSet<> &notedInputs() { return inputs; }

} // namespace cuconst
