cuconst_folder(tool/files)
cuconst_folder(tool/cache USES files)
cuconst_folder(tool/index USES cache ir)
cuconst_folder(tool/commands USES index link)
cuconst_folder(tool/configuration USES commands checks)
cuconst_folder(tool/buildfiles USES commands)
cuconst_folder(tool/project USES configuration buildfiles)
cuconst_folder(tool/frontend WITH_CLANG USES project lowering)
cuconst_folder(tool/run USES configuration)
cuconst_folder(tool/workspace USES frontend run)
cuconst_folder(tool/report USES workspace)
cuconst_folder(tool/lsp USES report)
cuconst_folder(tool/cli USES lsp)

# The functions of Clang that frontend/Leniency.cpp stands in for.
set(conversion _ZN5clang4Sema32BuildConvertedConstantExpressionEPNS_4ExprENS_8QualTypeENS_7CCEKindEPNS_9NamedDeclE)
set(check _ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE)
set_source_files_properties(frontend/Leniency.cpp PROPERTIES COMPILE_DEFINITIONS
  "CUCONST_CONVERSION=\"${conversion}\";CUCONST_INITIALISER_CHECK=\"${check}\"")
target_link_options(cuconst-frontend INTERFACE
  LINKER:--wrap=${conversion},--wrap=${check},--undefined=__wrap_${check})

# The linter carries the recorder inside itself, so every package has it.
set(recorder "${PROJECT_BINARY_DIR}/recorder/libcuconst-recorder.so")
set_source_files_properties(run/Execution.cpp PROPERTIES OBJECT_DEPENDS "${recorder}"
  COMPILE_DEFINITIONS "CUCONST_RECORDER=\"${recorder}\"")
add_dependencies(cuconst-run cuconst-recorder)

configure_file(files/Built.h.in files/Built.h)

# cuconst_embed(FUNCTION ROOT FILE...) defines a function of Embedded.h that gives these files.
function(cuconst_embed function root)
  set(paths ${ARGN})
  list(TRANSFORM paths PREPEND "${root}/")
  add_custom_command(OUTPUT ${function}.cpp
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DFILES=${ARGN}" -DFUNCTION=${function}
            -P "${CMAKE_CURRENT_SOURCE_DIR}/files/Embed.cmake"
    DEPENDS files/Embed.cmake ${paths} VERBATIM)
  target_sources(cuconst-files PRIVATE ${function}.cpp)
endfunction()

file(GLOB embedded RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS frontend/headers/*.h
  frontend/headers/*/*.h report/*.css "${PROJECT_SOURCE_DIR}/runtime-checks/lesson.h"
  "${PROJECT_SOURCE_DIR}/runtime-checks/*/*/*.cu*" "${PROJECT_SOURCE_DIR}/runtime-checks/record.json"
  "${PROJECT_SOURCE_DIR}/runtime-checks/README.md" "${PROJECT_SOURCE_DIR}/docs/symptoms.md")
cuconst_embed(embeddedFiles "${PROJECT_SOURCE_DIR}" ${embedded})
cuconst_embed(clangHeaders "${CUCONST_CLANG_HEADER_FOLDER}" ${CUCONST_CLANG_HEADERS})

add_custom_command(OUTPUT Options.inc
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen" -gen-opt-parser-defs -I "${LLVM_INCLUDE_DIR}"
          "${CMAKE_CURRENT_SOURCE_DIR}/cli/Options.td" -o Options.inc
  DEPENDS cli/Options.td VERBATIM)
target_sources(cuconst-cli PRIVATE Options.inc)

add_executable(cuconst-lint cli/main.cpp)
target_link_libraries(cuconst-lint PRIVATE cuconst-cli)
# The cache tells one build from another by this.
target_link_options(cuconst-lint PRIVATE LINKER:--build-id=sha1 ${CUCONST_RUNTIME_FLAGS})

if(CUCONST_TUNE)
  find_program(CUCONST_BOLT NAMES llvm-bolt-22 llvm-bolt HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
  target_link_options(cuconst-lint PRIVATE LINKER:--emit-relocs)
  add_custom_command(TARGET cuconst-lint POST_BUILD
    COMMAND "${PROJECT_SOURCE_DIR}/packaging/tune.sh" "${CUCONST_BOLT}" $<TARGET_FILE:cuconst-lint>
            "${PROJECT_SOURCE_DIR}/runtime-checks" "${PROJECT_SOURCE_DIR}/test/checks"
    VERBATIM)
endif()
