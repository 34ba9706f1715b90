add_custom_command(OUTPUT Options.inc
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen" -gen-opt-parser-defs -I "${LLVM_INCLUDE_DIR}"
          "${CMAKE_CURRENT_SOURCE_DIR}/Options.td" -o Options.inc
  DEPENDS Options.td VERBATIM)

file(GLOB embedded RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS frontend/headers/*.h report/*.css
  "${PROJECT_SOURCE_DIR}/runtime-checks/*/*/*.cu*" "${PROJECT_SOURCE_DIR}/runtime-checks/record.json")
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT Embedded.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${embedded}" -DOUTPUT=Embedded.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake"
  DEPENDS Embed.cmake ${embedded_paths} VERBATIM)

file(GLOB clang_sources frontend/Architecture.cpp frontend/Compiler.cpp frontend/Functors.cpp
  frontend/HeaderAudit.cpp frontend/MergedSides.cpp frontend/Parse.cpp frontend/SharedHeaders.cpp frontend/UserMacros.cpp)
cuconst_library(cuconst-clang GLOB ${clang_sources}
  PRECOMPILE <clang/Frontend/CompilerInstance.h> <clang/Sema/Sema.h>)
cuconst_library(cuconst-tool GLOB [A-Z]*.cpp cache/*.cpp input/*.cpp frontend/*.cpp report/*.cpp EXCEPT ${clang_sources}
  PRECOMPILE <llvm/Support/FileSystem.h> <llvm/Support/JSON.h>)
target_sources(cuconst-tool PRIVATE Options.inc Embedded.cpp)
target_compile_definitions(cuconst-tool PRIVATE CUCONST_VERSION="${PROJECT_VERSION}"
  CUCONST_LLVM_LIBRARIES="${LLVM_LIBRARY_DIR}" CUCONST_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")

add_executable(cuconst-lint main.cpp)
target_link_libraries(cuconst-lint PRIVATE cuconst-tool cuconst-clang cuconst-checks cuconst-lowering ${CMAKE_DL_LIBS})
# The cache tells one build from another by this.
target_link_options(cuconst-lint PRIVATE LINKER:--build-id=sha1)
set_target_properties(cuconst-lint PROPERTIES INSTALL_RPATH "${LLVM_LIBRARY_DIR}")

if(CUCONST_TUNE)
  target_link_options(cuconst-lint PRIVATE LINKER:--emit-relocs)
  add_custom_command(TARGET cuconst-lint POST_BUILD
    COMMAND "${PROJECT_SOURCE_DIR}/packaging/tune.sh" "${LLVM_TOOLS_BINARY_DIR}" $<TARGET_FILE:cuconst-lint>
            "${PROJECT_SOURCE_DIR}/runtime-checks" "${PROJECT_SOURCE_DIR}/test/checks"
    VERBATIM)
endif()
