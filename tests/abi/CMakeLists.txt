# Programs that use an installed libcortext. The script beside this file builds and runs them.
cmake_minimum_required(VERSION 3.20)
project(abi C CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(cortext 2 REQUIRED)
find_package(Threads REQUIRED)
add_compile_options(-Wall -Wextra -Werror)
enable_testing()

foreach(source calls.c legacy.c leaks.c threads.cpp)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} cortext::cortext Threads::Threads)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# This one loads the library itself.
add_executable(host host.c)
target_include_directories(host PRIVATE $<TARGET_PROPERTY:cortext::cortext,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(host ${CMAKE_DL_LIBS} Threads::Threads)
add_test(NAME host COMMAND host $<TARGET_FILE:cortext::cortext>)

set_tests_properties(calls legacy leaks threads host PROPERTIES TIMEOUT 300)
# glibc counts the freed blocks that each thread caches as still in use.
set_tests_properties(leaks PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
