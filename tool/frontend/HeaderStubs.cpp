#include "tool/frontend/HeaderStubs.h"

#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace cuconst {

static bool isAlgorithm(llvm::StringRef name) {
  static constexpr llvm::StringLiteral Algorithms =
      "adjacent_difference assign_value binary_search copy copy_if count equal extrema fill find "
      "for_each gather generate get_value inner_product iter_swap logical merge mismatch partition "
      "reduce reduce_by_key remove replace reverse scan scan_by_key scatter sequence "
      "set_operations sort swap_ranges tabulate transform transform_reduce transform_scan "
      "uninitialized_copy uninitialized_fill unique unique_by_key";
  return name.consume_back(".h") && llvm::is_contained(llvm::split(Algorithms, ' '), name);
}

static bool isHalfPrecision(llvm::StringRef path) {
  return path.ends_with("/cuda_fp16.hpp") || path.ends_with("/cuda_bf16.hpp");
}

bool isBackend(llvm::StringRef path) {
  const auto [folder, name] = path.rsplit('/');
  if (folder.ends_with("/cub"))
    return name == "util_device.cuh" || name == "util_debug.cuh";
  if (isHalfPrecision(path))
    return true;
  return (folder.ends_with("thrust/system/cuda/detail") ||
          folder.ends_with("thrust/system/detail/sequential")) &&
         isAlgorithm(name);
}

static std::string publicIncludes(llvm::StringRef text) {
  std::string kept = "#pragma once\n";
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    if (!(line = line.trim()).consume_front("#") ||
        !(line = line.ltrim()).consume_front("include <"))
      continue;
    const llvm::StringRef name = line.split('>').first;
    if (name.starts_with("thrust/") &&
        (!name.contains("/detail/") || isAlgorithm(name.rsplit('/').second)))
      kept += "#include <" + name.str() + ">\n";
  }
  return kept;
}

static std::string directives(llvm::StringRef text) {
  llvm::SmallVector<clang::dependency_directives_scan::Token> tokens;
  llvm::SmallVector<clang::dependency_directives_scan::Directive> found;
  if (clang::scanSourceForDependencyDirectives(text, tokens, found))
    return text.str();
  std::string kept;
  llvm::raw_string_ostream out(kept);
  clang::printDependencyDirectivesAsSource(
      text,
      llvm::to_vector(llvm::make_filter_range(
          found,
          [](const auto &each) {
            return each.Kind != clang::dependency_directives_scan::tokens_present_before_eof;
          })),
      out);
  return kept;
}

void stubBackend(llvm::StringRef path, std::string &text) {
  // Older toolkits define the half-precision types themselves there.
  if (llvm::StringRef(text).contains("struct __CUDA_ALIGN__"))
    return;
  std::string stub = isHalfPrecision(path) ? directives(text) : publicIncludes(text);
  if (stub.size() <= text.size())
    text = stub.append(text.size() - stub.size(), ' ');
}

bool isRandomTable(llvm::StringRef path) { return path.ends_with("/curand_precalc.h"); }

void stubRandomTable(std::string &text) {
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (line.contains("UL") && line.find_first_not_of("0123456789UL, \r") == llvm::StringRef::npos)
      std::fill_n(text.begin() + (line.data() - text.data()), line.size(), ' ');
}

} // namespace cuconst
