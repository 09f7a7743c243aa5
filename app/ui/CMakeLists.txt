add_layer(ui ON sharing render USES nlohmann_json::nlohmann_json)
target_link_libraries(pitchlab_ui PUBLIC imgui::imgui)
target_compile_definitions(pitchlab_ui PUBLIC IMGUI_DEFINE_MATH_OPERATORS)
# Small batches keep a change to one panel quick to rebuild.
set_target_properties(pitchlab_ui PROPERTIES UNITY_BUILD_BATCH_SIZE 4)
