# Defines cuconst-llvm, for Clang and LLVM, and CUCONST_DEBIAN_LIBRARIES, for what it needs at run time.
# Loading their shared libraries takes longer than a run over a small, unchanged project. So their
# archives are linked in, where the machine has them and the libraries that they need.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
option(CUCONST_STATIC "Link Clang statically if its archives are installed" ON)

add_library(cuconst-llvm INTERFACE)
target_include_directories(cuconst-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

set(archives Index Tooling ToolingCore Rewrite Frontend Driver Options Parse Serialization Sema APINotes
  AnalysisLifetimeSafety Analysis Edit ASTMatchers AST Lex Basic Support)
list(TRANSFORM archives REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
list(GET archives 0 first)

if(CUCONST_STATIC AND EXISTS "${first}" AND TARGET ZLIB::ZLIB AND TARGET zstd::libzstd_shared)
  llvm_map_components_to_libnames(components frontendhlsl frontendopenmp option plugins profiledata windowsdriver)
  target_link_libraries(cuconst-llvm INTERFACE -Wl,--start-group ${archives} -Wl,--end-group ${components})
  target_link_options(cuconst-llvm INTERFACE LINKER:--gc-sections,--as-needed -static-libstdc++)
  set(CUCONST_DEBIAN_LIBRARIES "zlib1g, libzstd1")
else()
  message(STATUS "Linking Clang's shared library; each run starts about 25 ms later than with its archives")
  find_library(CLANG_CPP clang-cpp REQUIRED HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)
  target_link_libraries(cuconst-llvm INTERFACE "${CLANG_CPP}" LLVM)
  set(CUCONST_DEBIAN_LIBRARIES "libclang-cpp22, libllvm22")
  set(CUCONST_LIBRARY_PATH "${LLVM_LIBRARY_DIR}")
endif()
