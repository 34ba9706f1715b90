set(CUCONST_TEST_INPUTS "${PROJECT_BINARY_DIR}" CACHE PATH "The folder that holds cuda-12, cuda-newest and sarif")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Installing the linter does not need GoogleTest.
find_package(GTest CONFIG QUIET)
if(GTest_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
  add_executable(unit-tests EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(unit-tests PRIVATE cuconst-results GTest::gtest_main)
  # conda-forge's GoogleTest is a shared library, with a newer C++ library beside it.
  target_link_options(unit-tests PRIVATE LINKER:--allow-shlib-undefined)
  set_target_properties(unit-tests PROPERTIES INSTALL_RPATH "$<TARGET_FILE_DIR:GTest::gtest>")
  set_property(TARGET unit-tests APPEND PROPERTY INSTALL_RPATH ${CMAKE_INSTALL_RPATH})
endif()

# libFuzzer comes with Clang. The readers of flags are compiled again, to be instrumented.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(flags-fuzzer EXCLUDE_FROM_ALL properties/FlagsFuzzer.cpp ../tool/files/Files.cpp ../tool/files/Inputs.cpp
    ../tool/commands/Flags.cpp ../tool/commands/HostFlags.cpp ../tool/commands/NvccFlags.cpp ../tool/frontend/Chevrons.cpp)
  target_link_libraries(flags-fuzzer PRIVATE cuconst-base)
  target_compile_options(flags-fuzzer PRIVATE -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_link_options(flags-fuzzer PRIVATE -fsanitize=fuzzer,address,undefined ${CUCONST_RUNTIME_FLAGS})
endif()

add_executable(cuda-stand-in EXCLUDE_FROM_ALL tool/run/StandIn.cpp)
target_include_directories(cuda-stand-in PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(cuda-stand-in PRIVATE -g -fno-sanitize=all)
target_link_options(cuda-stand-in PRIVATE -fno-sanitize=all ${CUCONST_RUNTIME_FLAGS})
target_link_libraries(cuda-stand-in PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(cuda-stand-in PROPERTIES ENABLE_EXPORTS ON)
