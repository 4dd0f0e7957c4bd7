# For `FetchContent` and `add_subdirectory`. Builds the library with cargo, and gives the targets that
# the SDK's `find_package` does. Each brings the C and the C++ headers.
#
#   lockstride::static
#   lockstride::shared   ship the library beside your program
#
# docs/c.md lists the options.

cmake_minimum_required(VERSION 3.16...3.31)

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/Cargo.toml" versions REGEX "^(rust-)?version = ")
string(REGEX REPLACE "^version = \"([0-9.]+).*" "\\1" version "${versions}")
string(REGEX REPLACE ".*rust-version = \"([0-9.]+).*" "\\1" oldest_rust "${versions}")
project(lockstride VERSION ${version} LANGUAGES C)

include(bindings/c/cmake/rust-target.cmake)
include(bindings/c/cmake/rust-toolchain.cmake)

# Every configuration gets the optimised library. Its results are the same, and a debug build is too
# slow to roll back.
set(LOCKSTRIDE_CARGO_PROFILE release CACHE STRING "Cargo's profile: release, or dev to debug Lockstride")
set(LOCKSTRIDE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(LOCKSTRIDE_RUST_TARGET "" CACHE STRING "Rust's target, if not the one that suits the C compiler")
option(LOCKSTRIDE_RELAY "Build invitations and the relay, for players behind home routers" ON)

lockstride_find_rust(rust_host ${oldest_rust})
set(targets ${LOCKSTRIDE_RUST_TARGET})
if(NOT targets)
  lockstride_rust_targets(targets ${rust_host})
endif()
foreach(target IN LISTS targets)
  lockstride_system_libraries(system_libraries ${target})
endforeach()
list(GET targets 0 first_target)
lockstride_library_names(static shared imports ${first_target})

# Cargo leaves out link-time optimisation if it also makes the manifest's `rlib`.
set(crate_types staticlib)
if(shared)
  set(crate_types cdylib,staticlib)
endif()
set(profile_folder ${LOCKSTRIDE_CARGO_PROFILE})
if(profile_folder STREQUAL "dev")
  set(profile_folder debug)
endif()
# Make names its job server in these without passing it on, and cargo would warn.
set(environment --unset=MAKEFLAGS --unset=MFLAGS)
if(CMAKE_OSX_DEPLOYMENT_TARGET AND CMAKE_SYSTEM_NAME STREQUAL "Darwin")
  list(APPEND environment MACOSX_DEPLOYMENT_TARGET=${CMAKE_OSX_DEPLOYMENT_TARGET})
elseif(CMAKE_OSX_DEPLOYMENT_TARGET AND CMAKE_SYSTEM_NAME STREQUAL "iOS")
  list(APPEND environment IPHONEOS_DEPLOYMENT_TARGET=${CMAKE_OSX_DEPLOYMENT_TARGET})
endif()

set(features "")
if(NOT LOCKSTRIDE_RELAY)
  set(features --no-default-features)
endif()

set(commands "")
foreach(target IN LISTS targets)
  lockstride_rustc_flags(flags ${target} ${rust_host})
  list(APPEND commands COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${LOCKSTRIDE_CARGO}" rustc
    --locked --profile ${LOCKSTRIDE_CARGO_PROFILE} --package lockstride-ffi --lib ${features}
    --crate-type ${crate_types} --target ${target} --target-dir "${LOCKSTRIDE_CARGO_TARGET_DIR}"
    -- ${flags})
endforeach()

# A copy changes only when its bytes do, so programs are not linked again for nothing.
set(output "${PROJECT_BINARY_DIR}/lib")
set(libraries "")
list(APPEND commands COMMAND "${CMAKE_COMMAND}" -E make_directory "${output}")
foreach(name IN ITEMS ${static} ${shared} ${imports})
  set(built "")
  foreach(target IN LISTS targets)
    list(APPEND built "${LOCKSTRIDE_CARGO_TARGET_DIR}/${target}/${profile_folder}/${name}")
  endforeach()
  if(NOT targets STREQUAL first_target)
    list(APPEND commands COMMAND lipo -create ${built} -output "${output}/${name}.universal")
    set(built "${output}/${name}.universal")
  endif()
  list(APPEND commands COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${built}" "${output}/${name}")
  list(APPEND libraries "${output}/${name}")
endforeach()

# This runs in every build, since only cargo knows whether a source has changed.
add_custom_target(lockstride_cargo ALL ${commands}
  BYPRODUCTS ${libraries}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building Lockstride with cargo"
  USES_TERMINAL VERBATIM)

set(headers "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/bindings/cpp/include")

add_library(lockstride::static STATIC IMPORTED GLOBAL)
add_dependencies(lockstride::static lockstride_cargo)
set_target_properties(lockstride::static PROPERTIES
  IMPORTED_LOCATION "${output}/${static}"
  INTERFACE_INCLUDE_DIRECTORIES "${headers}"
  INTERFACE_LINK_LIBRARIES "${system_libraries}")

if(shared)
  add_library(lockstride::shared SHARED IMPORTED GLOBAL)
  add_dependencies(lockstride::shared lockstride_cargo)
  set_target_properties(lockstride::shared PROPERTIES
    IMPORTED_LOCATION "${output}/${shared}"
    INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  # ffi/build.rs gives the library these names.
  if(imports)
    set_property(TARGET lockstride::shared PROPERTY IMPORTED_IMPLIB "${output}/${imports}")
  elseif(APPLE)
    set_property(TARGET lockstride::shared PROPERTY IMPORTED_SONAME "@rpath/${shared}")
  elseif(first_target MATCHES "-linux-")
    set_property(TARGET lockstride::shared PROPERTY IMPORTED_SONAME "${shared}")
  else()
    set_property(TARGET lockstride::shared PROPERTY IMPORTED_NO_SONAME TRUE)
  endif()
endif()
