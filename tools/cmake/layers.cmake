# add_layer(NAME [ON LAYER...] [USES LIBRARY...] [EXCEPT FOLDER...])
#
# Makes the sources in the current folder, and below it, the library pitchlab_NAME. They may include the layers that
# they stand ON, and whatever those may include; tests/scripts/test_layers.py reads these calls and holds them to it.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ON;USES;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
  foreach(folder IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "^${folder}")
  endforeach()
  list(TRANSFORM arg_ON PREPEND pitchlab_)
  add_library(pitchlab_${name} STATIC ${sources})
  target_include_directories(pitchlab_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(pitchlab_${name} PUBLIC ${arg_ON} PRIVATE ${arg_USES})
endfunction()

# import_library(NAME HEADER LIBRARY): makes imported::NAME of a library that brings no CMake package.
function(import_library name header library)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name} REQUIRED)
  find_library(${name}_LIBRARY ${library} REQUIRED)
  add_library(imported::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(imported::${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

# embed_files(TARGET FUNCTION FILE...): defines `std::string_view pitchlab::FUNCTION(std::string_view path)` in the
# target. A file goes by its path from the project's root, or by its name alone if it is given as an absolute path.
function(embed_files target function)
  set(paths "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    list(APPEND paths ${file})
  endforeach()
  set(script ${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${ARGN}" -DFUNCTION=${function} -DOUTPUT=${output} -P ${script}
    DEPENDS ${paths} ${script}
    VERBATIM)
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -w)
  target_sources(${target} PRIVATE ${output})
endfunction()

# embed_lesson_kernels(TARGET): for a build without CUDA. Defines embeddedKernels() in the target.
function(embed_lesson_kernels target)
  set(PITCHLAB_LESSON_KERNELS "" CACHE FILEPATH "The lesson-kernels.json that a build with CUDA has made")
  if(NOT EXISTS "${PITCHLAB_LESSON_KERNELS}")
    message(FATAL_ERROR "Without CUDA, PITCHLAB_LESSON_KERNELS must name the lesson-kernels.json of a build with CUDA.")
  endif()
  configure_file(${PITCHLAB_LESSON_KERNELS} lesson-kernels.json COPYONLY)
  embed_files(${target} embeddedKernels ${CMAKE_CURRENT_BINARY_DIR}/lesson-kernels.json)
endfunction()
