cmake_minimum_required(VERSION 3.21)
file(STRINGS Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(slideroll VERSION ${version} LANGUAGES C)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

find_program(CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(SLIDEROLL_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")

# The names that Rust gives the libraries, and the system's libraries that the static one needs.
set(static_name "${CMAKE_STATIC_LIBRARY_PREFIX}slideroll${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
    set(shared_name slideroll.dll)
    set(import_name "${CMAKE_STATIC_LIBRARY_PREFIX}slideroll.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    set(shared_destination "${CMAKE_INSTALL_BINDIR}")
    set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
    set(rpath_flag "")
else()
    set(shared_name "${CMAKE_SHARED_LIBRARY_PREFIX}slideroll${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(import_name "")
    set(shared_destination "${CMAKE_INSTALL_LIBDIR}")
    set(system_libraries ${CMAKE_DL_LIBS} m)
    # So that a program linked by pkg-config starts, whatever the prefix.
    set(rpath_flag "-Wl,-rpath,\${libdir}")
endif()
# As build.rs sets it.
set(soname "${shared_name}")
if(APPLE)
    set(soname "@rpath/${shared_name}")
endif()

set(built "${PROJECT_BINARY_DIR}/lib")
set(names ${static_name} ${shared_name} ${import_name})
list(TRANSFORM names PREPEND "${built}/" OUTPUT_VARIABLE libraries)
add_custom_target(slideroll_cargo ALL
    COMMAND "${CMAKE_COMMAND}" "-DCARGO=${CARGO}" "-DTARGET_DIR=${SLIDEROLL_TARGET_DIR}"
        "-DNAMES=${names}" "-DDESTINATION=${built}" -P cmake/build.cmake
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" BYPRODUCTS ${libraries} USES_TERMINAL VERBATIM)

# One template gives the targets, here and once installed.
set(library_dir "${built}")
set(shared_dir "${built}")
set(include_dir "${PROJECT_SOURCE_DIR}/include")
configure_file(cmake/slideroll-config.cmake.in targets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/targets.cmake")
add_dependencies(slideroll::static slideroll_cargo)
add_dependencies(slideroll::shared slideroll_cargo)

# Paths are relative to the installed files, so that `cmake --install --prefix` works.
file(RELATIVE_PATH library_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(library_dir "\${CMAKE_CURRENT_LIST_DIR}/../..")
set(shared_dir "${library_dir}")
if(WIN32)
    file(RELATIVE_PATH library_to_shared "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
    set(shared_dir "${library_dir}/${library_to_shared}")
endif()
set(include_dir "${library_dir}/${library_to_include}")
configure_file(cmake/slideroll-config.cmake.in installed/slideroll-config.cmake @ONLY)
write_basic_package_version_file(installed/slideroll-config-version.cmake COMPATIBILITY AnyNewerVersion)
list(JOIN system_libraries " -l" system_flags)
configure_file(cmake/slideroll.pc.in slideroll.pc @ONLY)
install(FILES include/slideroll.h TYPE INCLUDE)
list(REMOVE_ITEM libraries "${built}/${shared_name}")
install(FILES ${libraries} TYPE LIB)
install(FILES "${built}/${shared_name}" DESTINATION "${shared_destination}")
install(DIRECTORY "${PROJECT_BINARY_DIR}/installed/" DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/slideroll")
install(FILES "${PROJECT_BINARY_DIR}/slideroll.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
