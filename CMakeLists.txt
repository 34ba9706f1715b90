cmake_minimum_required(VERSION 3.20)
project(cuconst-lint VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Finds misuse of CUDA __constant__ memory")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
option(CUCONST_TUNE "Lay the code out with BOLT; needs bolt-22 and the headers of a CUDA Toolkit" OFF)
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

# Sources that see Clang's AST are slow to compile, and share a precompiled header of their own.
function(cuconst_library name)
  cmake_parse_arguments(ARG "" "" "GLOB;EXCEPT;PRECOMPILE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_GLOB})
  list(REMOVE_ITEM sources ${ARG_EXCEPT} "")
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC cuconst-base)
  target_precompile_headers(${name} PRIVATE ${ARG_PRECOMPILE}
    <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h>
    <llvm/Support/FormatVariadic.h> <deque> <map> <set>)
endfunction()

add_subdirectory(checks)
add_subdirectory(tool)
add_subdirectory(packaging)
add_subdirectory(test)
