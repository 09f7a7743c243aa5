add_layer(base USES fmt::fmt FastFloat::fast_float nlohmann_json::nlohmann_json ZLIB::ZLIB imported::uchardet
  $<$<BOOL:${PITCHLAB_ICONV}>:${PITCHLAB_ICONV}>)
target_include_directories(pitchlab_base SYSTEM PRIVATE ${PITCHLAB_UTFCPP})

file(GLOB_RECURSE assets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/assets/*.json ${PROJECT_SOURCE_DIR}/assets/*.txt ${PROJECT_SOURCE_DIR}/assets/*.css
  ${PROJECT_SOURCE_DIR}/assets/*.js ${PROJECT_SOURCE_DIR}/assets/gallery/*.cu ${PROJECT_SOURCE_DIR}/shaders/*.glsl)
file(GLOB topics CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/assets/strings/en ${PROJECT_SOURCE_DIR}/assets/strings/en/*.json)
file(CONFIGURE OUTPUT topics.txt CONTENT "${topics}")
# The race shows its best kernel's source.
embed_files(pitchlab_base embeddedFile ${assets} ${CMAKE_CURRENT_BINARY_DIR}/topics.txt core/backends/cuda/race/tuned_copy.cu)
