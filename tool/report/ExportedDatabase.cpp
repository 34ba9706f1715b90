#include "tool/report/ExportedDatabase.h"

#include "tool/files/Files.h"
#include "tool/files/Json.h"
#include "tool/files/Writing.h"
#include "tool/frontend/Arguments.h"

#include "llvm/Support/FileSystem.h"

namespace cuconst {

/// System headers would see these, and ask for the built-in functions of nvcc or GCC.
static constexpr std::array OnlyForUserCode{"__NVCC_", "__CUDACC__", "__CUDACC_RDC__",
                                            "__CUDACC_DEVICE_ATOMIC", "__GNU"};

llvm::Error exportDatabase(const Project &project, const std::string &path) {
  const std::string folder = joinPath(folderOf(path), "cuconst-include");
  if (const std::error_code error = llvm::sys::fs::create_directories(folder))
    return failure("cannot create {0}: {1}", relativePath(folder), error.message());
  for (const auto &[name, contents] : standInHeaders())
    if (llvm::Error error = writeFile(joinPath(folder, name), contents))
      return error;
  llvm::json::Array entries;
  for (const Input &input : project.inputs) {
    const Arguments arguments = argumentsFor(input, folder);
    std::vector<std::string> words{input.command.language == Language::C ? "clang" : "clang++"};
    llvm::append_range(words, arguments.shared);
    if (input.command.build.isCuda)
      llvm::append_values(words, "-include", joinPath(folder, PreludeName));
    llvm::append_range(words, arguments.own);

    for (const std::string &macro : arguments.nvccMacros)
      if (llvm::StringRef(macro).contains('=') &&
          llvm::none_of(OnlyForUserCode,
                        [&](const char *start) { return macro.starts_with(start); }))
        words.push_back("-D" + macro);
    llvm::append_values(words, "-c", input.file());
    entries.push_back(
        llvm::json::Object{{"directory", validText(input.command.folder)},
                           {"file", validText(input.file())},
                           {"arguments", llvm::json::Array(llvm::map_range(words, validText))}});
  }
  return writeFile(path, llvm::formatv("{0:2}\n", llvm::json::Value(std::move(entries))).str());
}

} // namespace cuconst
