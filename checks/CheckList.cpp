#include "checks/CheckList.h"

namespace cuconst {

// Each is defined in its own file.
#define CHECK(NAME) extern const Check NAME;
#include "checks/Checks.def"

llvm::ArrayRef<const Check *> allChecks() {
  static const std::vector<const Check *> checks{
#define CHECK(NAME) &(NAME),
#include "checks/Checks.def"
  };
  return checks;
}

const Check *findCheck(llvm::StringRef name) {
  const auto *found =
      llvm::find_if(allChecks(), [&](const Check *check) { return check->name == name; });
  return found == allChecks().end() ? nullptr : *found;
}

} // namespace cuconst
