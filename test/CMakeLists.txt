configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# libFuzzer comes with Clang. The readers of flags are compiled again, to be instrumented.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(flags-fuzzer EXCLUDE_FROM_ALL properties/FlagsFuzzer.cpp ../tool/files/Files.cpp
    ../tool/project/Flags.cpp ../tool/project/HostFlags.cpp ../tool/project/NvccFlags.cpp ../tool/frontend/Chevrons.cpp)
  target_link_libraries(flags-fuzzer PRIVATE cuconst-base)
  target_compile_options(flags-fuzzer PRIVATE -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_link_options(flags-fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
endif()
