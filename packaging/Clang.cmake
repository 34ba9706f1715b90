# Defines cuconst-llvm, for Clang and LLVM; CUCONST_RUNTIME_FLAGS, for linking a program; and
# CUCONST_CLANG_HEADERS, the files of CUCONST_CLANG_HEADER_FOLDER that are built into the linter.
option(CUCONST_STATIC "Link Clang and its libraries in" ON)

if(CUCONST_STATIC)
  # A build for this machine takes the machine's zlib, with its updates. One for the packages, which
  # has the licences at hand, bundles it.
  if(CUCONST_LICENCES)
    find_library(ZLIB_LIBRARY libz.a REQUIRED)
  endif()
  find_library(CUCONST_ZSTD libzstd.a REQUIRED)
endif()
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

add_library(cuconst-llvm INTERFACE)
target_include_directories(cuconst-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

if(CUCONST_STATIC)
  # LLVM asks for the shared library by this name, and its search for it has no static setting.
  set_target_properties(zstd::libzstd_shared PROPERTIES IMPORTED_LOCATION "${CUCONST_ZSTD}")
  set(archives Index Tooling ToolingCore Rewrite Frontend Driver Options Parse Serialization Sema APINotes
    AnalysisLifetimeSafety Analysis Edit ASTMatchers AST Lex Basic Support)
  list(TRANSFORM archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
  llvm_map_components_to_libnames(components symbolize frontendhlsl frontendopenmp option plugins profiledata supportlsp windowsdriver)
  target_link_libraries(cuconst-llvm INTERFACE -Wl,--start-group ${archives} -Wl,--end-group ${components})
  target_link_options(cuconst-llvm INTERFACE LINKER:--gc-sections,--as-needed)
  set(CUCONST_RUNTIME_FLAGS -static-libstdc++ -static-libgcc)
else()
  find_library(CLANG_CPP clang-cpp REQUIRED HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)
  target_link_libraries(cuconst-llvm INTERFACE "${CLANG_CPP}" LLVM)
  set(CMAKE_INSTALL_RPATH "${LLVM_LIBRARY_DIR}")
endif()

find_path(CUCONST_CLANG_HEADER_FOLDER __clang_cuda_builtin_vars.h REQUIRED NO_DEFAULT_PATH
  PATHS "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include")
file(GLOB_RECURSE CUCONST_CLANG_HEADERS RELATIVE "${CUCONST_CLANG_HEADER_FOLDER}"
  "${CUCONST_CLANG_HEADER_FOLDER}/*")
# Two thirds of them serve other processors and languages.
list(FILTER CUCONST_CLANG_HEADERS EXCLUDE REGEX
  "^(altivec|andes|hexagon|hlsl|htm|hvx|lasx|lsx|msa|opencl|ppc|riscv|s390|sifive|vecintrin|velintrin|wasm|zos)")
# This one adds overloads of std::min and std::max that nvcc lacks. Among shared headers they would
# be chosen in units that do not include <algorithm>, which must then be parsed again.
list(REMOVE_ITEM CUCONST_CLANG_HEADERS cuda_wrappers/algorithm)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  list(FILTER CUCONST_CLANG_HEADERS EXCLUDE REGEX "^arm")
endif()
