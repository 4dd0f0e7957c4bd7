# The wrapper's tests. `cargo xtask test sdk` builds them against an unpacked SDK.
cmake_minimum_required(VERSION 3.19)
project(lockstride_tests CXX)
enable_testing()

foreach(request 999 0.0 0.0...<0.1 "COMPONENTS;nothing")
  find_package(lockstride ${request} QUIET)
  if(lockstride_FOUND)
    message(FATAL_ERROR "the SDK accepted a request for ${request}")
  endif()
endforeach()
find_package(lockstride 0.0...999 REQUIRED COMPONENTS shared static)

# Warnings in the wrapper's headers count too.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

function(add_program name standard)
  add_executable(${name} ${name}.cpp)
  set_property(TARGET ${name} PROPERTY CXX_STANDARD ${standard})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE lockstride::static)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

foreach(name arithmetic bodies controller materials joints messages mistakes network patches prediction profile queries rewind seats session triggers world)
  add_program(${name} 17 -fno-exceptions -fno-rtti)
endforeach()
add_program(exceptions 20)
target_sources(world PRIVATE namesake.cpp)
