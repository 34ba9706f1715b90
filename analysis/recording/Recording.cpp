#include "analysis/recording/Recording.h"

#include <fstream>

namespace cuconst {

llvm::StringRef Fields::word() {
  const auto [first, others] = rest.split(' ');
  rest = others;
  return first;
}

int64_t Fields::number() {
  const llvm::StringRef digits = word();
  int64_t value = 0;
  // A size may be any 64-bit number.
  if (uint64_t large = 0; digits.getAsInteger(10, value) && !digits.getAsInteger(10, large))
    return INT64_MAX;
  return value;
}

void forEachLine(const std::string &path, llvm::function_ref<void(Fields)> visit) {
  std::ifstream file(path);
  // The file ends in zeros, and perhaps in a line that a crash has cut short.
  for (std::string line; std::getline(file, line) && !file.eof();)
    visit(Fields(line));
}

} // namespace cuconst
