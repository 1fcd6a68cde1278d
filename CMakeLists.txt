# Builds the library with cargo, for FetchContent and add_subdirectory. It gives the same targets as
# find_package(kdpp): kdpp::kdpp, kdpp::static and kdpp::headers.
cmake_minimum_required(VERSION 3.16)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "Building here would overwrite kdpp's Makefile. "
    "Delete CMakeCache.txt and CMakeFiles, and run: cmake -B target/cmake")
endif()

file(STRINGS Cargo.toml kdpp_version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" kdpp_version "${kdpp_version}")
project(kdpp VERSION ${kdpp_version} LANGUAGES NONE)

find_program(KDPP_CARGO cargo HINTS ENV CARGO_HOME "$ENV{HOME}/.cargo" PATH_SUFFIXES bin)
if(NOT KDPP_CARGO)
  message(FATAL_ERROR "Building kdpp needs cargo: install Rust, or set KDPP_CARGO to its path.")
endif()
if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "kdpp builds only for this machine here. To cross-compile it, run cargo with --target.")
endif()

set(kdpp_target_dir "${PROJECT_BINARY_DIR}/cargo")
if(NOT "$ENV{CARGO_TARGET_DIR}" STREQUAL "")
  get_filename_component(kdpp_target_dir "$ENV{CARGO_TARGET_DIR}" ABSOLUTE BASE_DIR "${CMAKE_BINARY_DIR}")
endif()
set(KDPP_CARGO_TARGET_DIR "${kdpp_target_dir}" CACHE PATH "Where cargo builds kdpp")

set(kdpp_LIBRARY_DIR "${KDPP_CARGO_TARGET_DIR}/release")
set(kdpp_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include")
include(bindings/cpp/package/kdpp-targets.cmake)

# Optimised in every configuration: nobody wants to wait for a debug build's draws.
add_custom_target(kdpp_cargo ALL
  COMMAND "${KDPP_CARGO}" build --release --locked --lib --target-dir "${KDPP_CARGO_TARGET_DIR}"
  BYPRODUCTS "${kdpp_SHARED_LIBRARY}" "${kdpp_STATIC_LIBRARY}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)
foreach(kdpp_target kdpp::kdpp kdpp::static)
  add_dependencies(${kdpp_target} kdpp_cargo)
endforeach()

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" kdpp_top_level)
option(KDPP_INSTALL "Have `cmake --install` install what `make install` does" ${kdpp_top_level})
if(KDPP_INSTALL)
  install(CODE "
    execute_process(
      COMMAND \"${CMAKE_COMMAND}\" -E env \"PREFIX=\${CMAKE_INSTALL_PREFIX}\"
        \"LIBDIR=${CMAKE_INSTALL_LIBDIR}\" \"INCLUDEDIR=${CMAKE_INSTALL_INCLUDEDIR}\"
        \"${PROJECT_SOURCE_DIR}/bindings/cpp/package/install.sh\" \"${kdpp_LIBRARY_DIR}\"
      RESULT_VARIABLE kdpp_failed)
    if(kdpp_failed)
      message(FATAL_ERROR \"kdpp could not be installed.\")
    endif()")
endif()
