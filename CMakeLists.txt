# Builds libcortext with `make lib`, and installs it with its header, a CMake
# package and a pkg-config file. docs/c.md shows how to link it.
cmake_minimum_required(VERSION 3.20)

file(STRINGS ffi/cortext.h version REGEX "^#define CORTEXT_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(cortext VERSION ${version} LANGUAGES C)

include(GNUInstallDirs)
if(WIN32)
  message(FATAL_ERROR "On Windows, use the archive of `make dist`, which has the CMake package")
endif()
find_program(GO go REQUIRED)
find_program(MAKE NAMES gmake make REQUIRED)

set(built ${PROJECT_BINARY_DIR}/lib)
set(library libcortext${CMAKE_SHARED_LIBRARY_SUFFIX})
set(soname ${library}.1)
if(APPLE)
  set(soname @rpath/${library})
endif()
add_custom_target(cortext_build ALL
  COMMAND ${MAKE} -C ${PROJECT_SOURCE_DIR} lib LIBDIR=${built}
  BYPRODUCTS ${built}/${library}
  USES_TERMINAL VERBATIM)

# Programs for 1.x include <cortext/capi.h>.
set(headers ${PROJECT_BINARY_DIR}/include)
configure_file(ffi/cortext.h ${headers}/cortext.h COPYONLY)
file(CONFIGURE OUTPUT ${headers}/cortext/capi.h CONTENT "#include \"../cortext.h\"\n")

# For a project that has this one as a subdirectory.
add_library(cortext::cortext SHARED IMPORTED GLOBAL)
set_target_properties(cortext::cortext PROPERTIES
  IMPORTED_LOCATION ${built}/${library} IMPORTED_SONAME ${soname} INTERFACE_INCLUDE_DIRECTORIES ${headers})
add_dependencies(cortext::cortext cortext_build)

# The package and the pkg-config file find the prefix from where they lie, so it may be moved.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(name cortext.pc cortextConfig.cmake cortextConfigVersion.cmake)
  configure_file(ffi/${name}.in ${name} @ONLY)
endforeach()

install(DIRECTORY ${built}/ TYPE LIB FILES_MATCHING PATTERN "libcortext.*")
install(DIRECTORY ${headers}/ TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/cortextConfig.cmake ${PROJECT_BINARY_DIR}/cortextConfigVersion.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cortext)
install(FILES ${PROJECT_BINARY_DIR}/cortext.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES LICENSE ${built}/THIRD-PARTY-NOTICES TYPE DOC)
