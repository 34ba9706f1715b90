# Writes OUTPUT, which defines embeddedFiles() with the contents of FILES under ROOT.
set(rows "")
foreach(file IN LISTS FILES)
  file(READ "${ROOT}/${file}" contents)
  string(APPEND rows "    {\"${file}\", R\"embedded(${contents})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"tool/files/Embedded.h\"

llvm::ArrayRef<cuconst::EmbeddedFile> cuconst::embeddedFiles() {
  static constexpr EmbeddedFile Files[] = {
${rows}  };
  return Files;
}
")
