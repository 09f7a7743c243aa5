import_library(libdwarf libdwarf.h dwarf)
import_library(libelf gelf.h elf)

add_layer(recorder ON cuda process USES imported::libdwarf imported::libelf EXCEPT runtime/)
set_source_files_properties(build/toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  "PITCHLAB_BUILD_NVCC=\"${CMAKE_CUDA_COMPILER}\";PITCHLAB_BUILD_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
set(PITCHLAB_LIBRARY_HEADERS "" CACHE PATH "The headers of CUDA's libraries for users' programs, if nvcc lacks them")
set_source_files_properties(build/compiling.cpp PROPERTIES COMPILE_DEFINITIONS
  "PITCHLAB_LIBRARY_HEADERS=\"${PITCHLAB_LIBRARY_HEADERS}\"")

# Pitchlab's own headers for users' programs, and a list of them.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/assets/headers/*)
file(CONFIGURE OUTPUT headers.txt CONTENT "${headers}")
embed_files(pitchlab_recorder embeddedHeader ${headers} ${CMAKE_CURRENT_BINARY_DIR}/headers.txt)

add_subdirectory(runtime)
embed_files(pitchlab_recorder embeddedRuntime ${CMAKE_CURRENT_BINARY_DIR}/runtime/libpitchlab_runtime.a)
