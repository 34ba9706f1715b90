# The library that --run injects into a program. It needs neither LLVM nor the toolkit to build.
add_library(cuconst-recorder MODULE Callbacks.cpp Log.cpp Recorder.cpp)
target_include_directories(cuconst-recorder PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(cuconst-recorder PRIVATE -Wall -Wextra -Wno-missing-field-initializers
  -fno-exceptions -fno-sanitize=all -fvisibility=hidden -ffunction-sections
  $<$<BOOL:${CUCONST_WERROR}>:-Werror>)
target_link_options(cuconst-recorder PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc -s
  LINKER:--exclude-libs,ALL,--gc-sections)
target_link_libraries(cuconst-recorder PRIVATE ${CMAKE_DL_LIBS} pthread)
