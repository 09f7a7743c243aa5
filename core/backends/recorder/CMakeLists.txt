import_library(libdwarf libdwarf.h dwarf)
import_library(libelf gelf.h elf)
# It comes with libelf.
import_library(libzstd zstd.h zstd)

add_layer(recorder ON cuda process USES imported::libdwarf imported::libelf imported::libzstd EXCEPT runtime/)
set(PITCHLAB_LIBRARY_HEADERS "" CACHE PATH "The headers of CUDA's libraries for users' programs, if nvcc lacks them")
set_property(SOURCE build/toolchain.cpp PROPERTY COMPILE_DEFINITIONS
  PITCHLAB_BUILD_NVCC="${CMAKE_CUDA_COMPILER}" PITCHLAB_BUILD_COMPILER="${CMAKE_CXX_COMPILER}"
  PITCHLAB_LIBRARY_HEADERS="${PITCHLAB_LIBRARY_HEADERS}" PITCHLAB_NVRTC_FOLDER="${CUDAToolkit_LIBRARY_DIR}")

# Pitchlab's own headers for users' programs, and a list of them.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/assets/headers/*)
file(CONFIGURE OUTPUT headers.txt CONTENT "${headers}")
embed_files(pitchlab_recorder embeddedHeader ${headers} ${CMAKE_CURRENT_BINARY_DIR}/headers.txt)

add_subdirectory(runtime)
# The functions of CUDA's libraries, as far as those or their stubs are at hand.
file(GLOB libraries ${CUDAToolkit_LIBRARY_DIR}/libcudart.so ${CUDAToolkit_LIBRARY_DIR}/stubs/libcu*.so
  ${PITCHLAB_LIBRARY_HEADERS}/../lib/stubs/libcu*.so)
execute_process(COMMAND ${CMAKE_NM} --dynamic --defined-only ${libraries} OUTPUT_VARIABLE symbols)
string(REGEX MATCHALL " T cu[A-Za-z0-9_]+" functions "${symbols}")
list(TRANSFORM functions REPLACE " T " "")
file(CONFIGURE OUTPUT cuda-functions.txt CONTENT "${functions}")
embed_files(pitchlab_recorder embeddedRuntime ${CMAKE_CURRENT_BINARY_DIR}/runtime/libpitchlab_runtime.a
  ${CMAKE_CURRENT_BINARY_DIR}/cuda-functions.txt)
