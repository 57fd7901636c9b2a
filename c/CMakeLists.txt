cmake_minimum_required(VERSION 3.21)
file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(slideroll VERSION ${version} LANGUAGES C)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(SLIDEROLL_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(static_name "${CMAKE_STATIC_LIBRARY_PREFIX}slideroll${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared_name "${CMAKE_SHARED_LIBRARY_PREFIX}slideroll${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(libraries "${SLIDEROLL_TARGET_DIR}/release/${static_name}" "${SLIDEROLL_TARGET_DIR}/release/${shared_name}")
add_custom_target(slideroll_cargo ALL
    COMMAND "${CARGO}" build --release --locked --target-dir "${SLIDEROLL_TARGET_DIR}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" BYPRODUCTS ${libraries} USES_TERMINAL VERBATIM)

# One template gives the targets, here and once installed.
set(library_dir "${SLIDEROLL_TARGET_DIR}/release")
set(include_dir "${PROJECT_SOURCE_DIR}/include")
configure_file(cmake/slideroll-config.cmake.in targets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/targets.cmake")
add_dependencies(slideroll::static slideroll_cargo)
add_dependencies(slideroll::shared slideroll_cargo)

# Paths are relative to the installed files, so that `cmake --install --prefix` works.
file(RELATIVE_PATH library_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(library_dir "\${CMAKE_CURRENT_LIST_DIR}/../..")
set(include_dir "${library_dir}/${library_to_include}")
configure_file(cmake/slideroll-config.cmake.in installed/slideroll-config.cmake @ONLY)
write_basic_package_version_file(installed/slideroll-config-version.cmake COMPATIBILITY AnyNewerVersion)
configure_file(cmake/slideroll.pc.in slideroll.pc @ONLY)
install(FILES include/slideroll.h TYPE INCLUDE)
install(FILES ${libraries} TYPE LIB)
install(DIRECTORY "${PROJECT_BINARY_DIR}/installed/" DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/slideroll")
install(FILES "${PROJECT_BINARY_DIR}/slideroll.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
