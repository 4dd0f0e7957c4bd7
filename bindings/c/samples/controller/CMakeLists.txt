cmake_minimum_required(VERSION 3.16)
project(controller C)

set(LOCKSTRIDE_LINK shared CACHE STRING "shared or static")
find_package(lockstride 0.1 REQUIRED COMPONENTS ${LOCKSTRIDE_LINK})

add_executable(controller controller.c)
target_compile_features(controller PRIVATE c_std_99)
target_link_libraries(controller PRIVATE lockstride::${LOCKSTRIDE_LINK})

# Windows looks for a DLL beside the program.
if(WIN32 AND LOCKSTRIDE_LINK STREQUAL "shared")
  add_custom_command(TARGET controller POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND} -E copy_if_different
    $<TARGET_FILE:lockstride::shared> $<TARGET_FILE_DIR:controller>)
endif()

enable_testing()
add_test(NAME controller COMMAND controller)
