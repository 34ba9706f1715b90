cuconst_folder(tool/files)
cuconst_folder(tool/cache USES files)
cuconst_folder(tool/project USES cache checks)
cuconst_folder(tool/frontend WITH_CLANG USES project lowering)
cuconst_folder(tool/workspace USES frontend)
cuconst_folder(tool/report USES workspace)
cuconst_folder(tool/cli USES report)

configure_file(files/Built.h.in files/Built.h)

file(GLOB embedded RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS frontend/headers/*.h
  frontend/headers/*/*.h report/*.css
  "${PROJECT_SOURCE_DIR}/runtime-checks/*/*/*.cu*" "${PROJECT_SOURCE_DIR}/runtime-checks/record.json")
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT Embedded.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${embedded}" -DOUTPUT=Embedded.cpp
          -P "${CMAKE_CURRENT_SOURCE_DIR}/files/Embed.cmake"
  DEPENDS files/Embed.cmake ${embedded_paths} VERBATIM)
target_sources(cuconst-files PRIVATE Embedded.cpp)

add_custom_command(OUTPUT Options.inc
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen" -gen-opt-parser-defs -I "${LLVM_INCLUDE_DIR}"
          "${CMAKE_CURRENT_SOURCE_DIR}/cli/Options.td" -o Options.inc
  DEPENDS cli/Options.td VERBATIM)
target_sources(cuconst-cli PRIVATE Options.inc)

add_executable(cuconst-lint cli/main.cpp)
target_link_libraries(cuconst-lint PRIVATE cuconst-cli)
# The cache tells one build from another by this.
target_link_options(cuconst-lint PRIVATE LINKER:--build-id=sha1)
# CMake would pad the search path of the built program with empty entries, and to the loader those
# mean the current folder.
set_target_properties(cuconst-lint PROPERTIES
  INSTALL_RPATH "${CUCONST_LIBRARY_PATH}" BUILD_WITH_INSTALL_RPATH ON)

if(CUCONST_TUNE)
  target_link_options(cuconst-lint PRIVATE LINKER:--emit-relocs)
  add_custom_command(TARGET cuconst-lint POST_BUILD
    COMMAND "${PROJECT_SOURCE_DIR}/packaging/tune.sh" "${LLVM_TOOLS_BINARY_DIR}" $<TARGET_FILE:cuconst-lint>
            "${PROJECT_SOURCE_DIR}/runtime-checks" "${PROJECT_SOURCE_DIR}/test/checks"
    VERBATIM)
endif()
