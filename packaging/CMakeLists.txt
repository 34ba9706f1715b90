include(CMakePackageConfigHelpers)

set(config_folder "${CMAKE_INSTALL_DATADIR}/cmake/cuconst-lint")
configure_package_config_file(cuconst-lint-config.cmake.in cuconst-lint-config.cmake
  INSTALL_DESTINATION "${config_folder}" PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(cuconst-lint-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(TARGETS cuconst-lint)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/cuconst-lint-config.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/cuconst-lint-config-version.cmake" DESTINATION "${config_folder}")
install(FILES cuconst-lint.bash RENAME cuconst-lint
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES ../README.md ../NOTICES.md TYPE DOC)
install(DIRECTORY ../docs ../runtime-checks TYPE DOC USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

set(CUCONST_LICENCES "" CACHE PATH "A folder with the licences of the libraries that are linked in")
if(CUCONST_LICENCES)
  install(DIRECTORY "${CUCONST_LICENCES}/" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licences")
endif()

# packages.py adds what it reads off the built program.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/package.json" CONTENT [[
{"version": "@PROJECT_VERSION@", "summary": "@PROJECT_DESCRIPTION@",
 "processor": "@CMAKE_SYSTEM_PROCESSOR@", "objdump": "@LLVM_TOOLS_BINARY_DIR@/llvm-objdump"}
]] @ONLY)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_SYSTEM_NAME "linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "cuconst-lint")
set(CPACK_PACKAGE_DESCRIPTION "Reads any project that nvcc builds, and needs no GPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
include(CPack)
