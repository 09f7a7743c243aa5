# What the layers declare and leave to the platform. Each file joins its layer.
target_sources(pitchlab_base PRIVATE system/memory.cpp)
target_sources(pitchlab_render PRIVATE system/texel_storage.cpp)

# The other parts of `system` call the page, and so stand in this layer. Objects are linked whatever their order.
add_layer(web ON ui cli race USES imported::minizip EXCEPT main.cpp command_line_main.cpp system/)
embed_lesson_kernels(pitchlab_web)
add_library(pitchlab_web_system OBJECT system/font_files.cpp system/tasks.cpp system/vector_canvas.cpp)
target_link_libraries(pitchlab_web_system PUBLIC pitchlab_web)
target_link_options(pitchlab_web_system INTERFACE --js-library=${CMAKE_CURRENT_SOURCE_DIR}/host.js
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sINITIAL_MEMORY=64MB -sSTACK_SIZE=8MB -sDYNAMIC_EXECUTION=0)
set_target_properties(pitchlab_web_system PROPERTIES
  UNITY_BUILD OFF INTERFACE_LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/host.js)

add_executable(pitchlab_page main.cpp)
target_link_libraries(pitchlab_page PRIVATE pitchlab_web_system)
target_link_options(pitchlab_page PRIVATE -O2 --no-entry -sENVIRONMENT=web -sEXPORT_ES6 -sMIN_WEBGL_VERSION=2
  -sMAX_WEBGL_VERSION=2 -sFORCE_FILESYSTEM -sEXPORTED_RUNTIME_METHODS=FS,HEAPU8,stackSave,stackRestore)

# For tools/pitchlab-wasm.
add_executable(pitchlab_node EXCLUDE_FROM_ALL command_line_main.cpp)
target_compile_definitions(pitchlab_node PRIVATE PITCHLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(pitchlab_node PRIVATE pitchlab_web_system)
target_link_options(pitchlab_node PRIVATE -O1 -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME
  --pre-js=${CMAKE_CURRENT_SOURCE_DIR}/node_environment.js -sEXPORTED_RUNTIME_METHODS=ENV)

# For tests/web/engine_test.py.
add_executable(pitchlab_digests EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tests/web/browser_digests.cpp)
target_link_libraries(pitchlab_digests PRIVATE pitchlab_web_system)
target_link_options(pitchlab_digests PRIVATE -O1 -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME)

# For `./bench web`. It is linked as the page is.
add_executable(pitchlab_blur EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/benchmarks/web/blur.cpp)
target_link_libraries(pitchlab_blur PRIVATE pitchlab_web_system)
target_link_options(pitchlab_blur PRIVATE -O2 -sENVIRONMENT=web -sEXPORT_ES6)

include(site.cmake)
