cmake_minimum_required(VERSION 3.16)
project(match CXX)

set(LOCKSTRIDE_LINK shared CACHE STRING "shared or static")
find_package(lockstride 0.1 REQUIRED COMPONENTS ${LOCKSTRIDE_LINK})

add_executable(match match.cpp)
target_compile_features(match PRIVATE cxx_std_17)
target_link_libraries(match PRIVATE lockstride::${LOCKSTRIDE_LINK})

# Windows looks for a DLL beside the program.
if(WIN32 AND LOCKSTRIDE_LINK STREQUAL "shared")
  add_custom_command(TARGET match POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND} -E copy_if_different
    $<TARGET_FILE:lockstride::shared> $<TARGET_FILE_DIR:match>)
endif()

enable_testing()
add_test(NAME match COMMAND match)
