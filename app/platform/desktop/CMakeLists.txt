find_package(glfw3 3.4 REQUIRED GLOBAL)
import_library(xcb xcb/xcb.h xcb)

if(PITCHLAB_CUDA)
  import_library(egl EGL/egl.h EGL)
  add_layer(desktop ON ui cli process race precompiled cuda nvrtc recorder USES imported::egl imported::xcb
    EXCEPT main.cpp model_only/ cuda/compile_lessons_main.cpp)

  add_executable(pitchlab_compile_lessons cuda/compile_lessons_main.cpp)
  target_link_libraries(pitchlab_compile_lessons PRIVATE pitchlab_lesson pitchlab_nvrtc pitchlab_precompiled)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/lesson-kernels.json
    COMMAND pitchlab_compile_lessons ${PROJECT_BINARY_DIR}/lesson-kernels.json
    DEPENDS pitchlab_compile_lessons
    VERBATIM)
  add_custom_target(pitchlab_lesson_kernels ALL DEPENDS ${PROJECT_BINARY_DIR}/lesson-kernels.json)
else()
  add_layer(desktop ON ui cli process race precompiled USES imported::xcb EXCEPT main.cpp cuda/)

  set(PITCHLAB_LESSON_KERNELS "" CACHE FILEPATH "The lesson-kernels.json that a build with CUDA has made")
  if(NOT EXISTS "${PITCHLAB_LESSON_KERNELS}")
    message(FATAL_ERROR "Without CUDA, PITCHLAB_LESSON_KERNELS must name the lesson-kernels.json of a build with CUDA.")
  endif()
  configure_file(${PITCHLAB_LESSON_KERNELS} lesson-kernels.json COPYONLY)
  embed_files(pitchlab_desktop embeddedKernels ${CMAKE_CURRENT_BINARY_DIR}/lesson-kernels.json)
endif()
target_link_libraries(pitchlab_desktop PUBLIC glfw PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(pitchlab_desktop PUBLIC GLFW_INCLUDE_NONE)

add_executable(pitchlab main.cpp)
target_compile_definitions(pitchlab PRIVATE PITCHLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(pitchlab PRIVATE pitchlab_desktop)
# `pitchlab nvcc` as one word, for build systems that take a compiler's path.
file(CREATE_LINK pitchlab ${PROJECT_BINARY_DIR}/pitchlab-nvcc SYMBOLIC)
