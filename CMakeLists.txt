cmake_minimum_required(VERSION 3.20)
project(cuconst-lint VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Finds misuse of CUDA __constant__ memory")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# CMake would pad the search path of a program in the build folder with empty entries, and to the
# loader those mean the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
option(CUCONST_TUNE "Lay the code out with BOLT; needs it and the headers of a CUDA Toolkit" OFF)
option(CUCONST_SANITIZE "Build with assertions, AddressSanitizer and UBSan" OFF)
option(CUCONST_WERROR "Treat compiler warnings as errors" OFF)

include(packaging/Clang.cmake)
include(GNUInstallDirs)

# What every target shares.
add_library(cuconst-base INTERFACE)
target_include_directories(cuconst-base INTERFACE "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")
target_link_libraries(cuconst-base INTERFACE cuconst-llvm)
target_compile_options(cuconst-base INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions
  -Wno-deprecated-declarations # Clang warns inside the std::stable_sort of libstdc++ 12
  $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull> # GCC 12 warns inside Clang's ExternalASTSource.h
  # A package upgrade can give a header an older time, which the build tool does not notice.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>"
  $<$<BOOL:${CUCONST_WERROR}>:-Werror>)

if(CUCONST_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only")
  # LLVM's archives have no type information for the vptr check.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# Clang's headers are slow to compile, so the folders share two precompiled sets.
function(cuconst_precompile name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT "${PROJECT_BINARY_DIR}/${name}.cpp")
  target_link_libraries(${name} PRIVATE cuconst-base)
  target_precompile_headers(${name} PRIVATE ${ARGN}
    <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h>
    <llvm/Support/FormatVariadic.h> <deque> <map> <set> <variant>)
endfunction()
cuconst_precompile(cuconst-plain-headers <llvm/Support/FileSystem.h> <llvm/Support/JSON.h>)
cuconst_precompile(cuconst-clang-headers <clang/AST/StmtCXX.h> <clang/Frontend/CompilerInstance.h>
  <clang/Sema/Sema.h>)

# cuconst_folder(FOLDER [WITH_CLANG] [USES FOLDER...]) makes a library of the folder's sources.
function(cuconst_folder folder)
  cmake_parse_arguments(ARG "WITH_CLANG" "" "USES" ${ARGN})
  get_filename_component(name "${folder}" NAME)
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/[A-Z]*.cpp")
  add_library(cuconst-${name} STATIC ${sources})
  list(TRANSFORM ARG_USES PREPEND cuconst-)
  target_link_libraries(cuconst-${name} PUBLIC ${ARG_USES} cuconst-base)
  if(ARG_WITH_CLANG)
    target_precompile_headers(cuconst-${name} REUSE_FROM cuconst-clang-headers)
  else()
    target_precompile_headers(cuconst-${name} REUSE_FROM cuconst-plain-headers)
  endif()
endfunction()

add_subdirectory(recorder)
add_subdirectory(analysis)
cuconst_folder(checks USES sharing cost driver recording)
add_subdirectory(tool)
add_subdirectory(packaging)
add_subdirectory(test)
