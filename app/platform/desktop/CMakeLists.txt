# What the layers declare and leave to the platform. Each file joins its layer, so that any program can link that alone.
target_sources(pitchlab_base PRIVATE system/free_memory.cpp system/turns.cpp system/zeroed_array.cpp)
target_link_libraries(pitchlab_base PRIVATE Threads::Threads)
target_sources(pitchlab_document PRIVATE system/worker.cpp)
target_sources(pitchlab_view PRIVATE system/font_files.cpp)
target_sources(pitchlab_figure PRIVATE system/vector_canvas.cpp)
target_link_libraries(pitchlab_figure PRIVATE imported::plutovg)
target_sources(pitchlab_render PRIVATE system/texel_storage.cpp)
target_link_libraries(pitchlab_render PUBLIC glad::glad)

# A place to look for fonts at run time, besides the system's folders.
find_path(PITCHLAB_FONT_DIR DejaVuSans.ttf PATH_SUFFIXES fonts share/fonts share/fonts/truetype/dejavu)
set_source_files_properties(system/font_files.cpp TARGET_DIRECTORY pitchlab_view
  PROPERTIES COMPILE_DEFINITIONS PITCHLAB_FONT_DIR="${PITCHLAB_FONT_DIR}")

if(PITCHLAB_CUDA)
  import_library(egl EGL/egl.h EGL)
  add_layer(desktop ON ui cli process race cuda nvrtc recorder USES imported::egl imported::xcb
    EXCEPT main.cpp system/ model_only/ cuda/compile_lessons_main.cpp)

  add_executable(pitchlab_compile_lessons cuda/compile_lessons_main.cpp)
  target_link_libraries(pitchlab_compile_lessons PRIVATE pitchlab_sharing pitchlab_nvrtc)
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/lesson-kernels.json
    COMMAND pitchlab_compile_lessons ${PROJECT_BINARY_DIR}/lesson-kernels.json
    DEPENDS pitchlab_compile_lessons
    VERBATIM)
  add_custom_target(pitchlab_lesson_kernels ALL DEPENDS ${PROJECT_BINARY_DIR}/lesson-kernels.json)
else()
  add_layer(desktop ON ui cli process race USES imported::xcb EXCEPT main.cpp system/ cuda/)
  embed_lesson_kernels(pitchlab_desktop)
endif()
target_link_libraries(pitchlab_desktop PUBLIC glfw PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(pitchlab_desktop PUBLIC GLFW_INCLUDE_NONE)

add_executable(pitchlab main.cpp)
target_compile_definitions(pitchlab PRIVATE PITCHLAB_VERSION="${PROJECT_VERSION}"
  PITCHLAB_BUILT_SITE="${PROJECT_SOURCE_DIR}/build-web/site")
target_link_libraries(pitchlab PRIVATE pitchlab_desktop)
# `pitchlab nvcc` as one word, for build systems that take a compiler's path.
file(CREATE_LINK pitchlab ${PROJECT_BINARY_DIR}/pitchlab-nvcc SYMBOLIC)
