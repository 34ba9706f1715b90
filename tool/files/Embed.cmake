# Writes FUNCTION.cpp, which defines that function with the contents of FILES under ROOT.
set(output "${FUNCTION}.cpp")
file(WRITE "${output}.new" "#include \"tool/files/Embedded.h\"

using namespace std::string_view_literals;

llvm::ArrayRef<cuconst::EmbeddedFile> cuconst::${FUNCTION}() {
  static constexpr EmbeddedFile Files[] = {
")
foreach(file IN LISTS FILES)
  file(READ "${ROOT}/${file}" contents)
  file(APPEND "${output}.new" "    {\"${file}\", R\"embedded(${contents})embedded\"sv},\n")
endforeach()
file(APPEND "${output}.new" "  };\n  return Files;\n}\n")
file(RENAME "${output}.new" "${output}")
