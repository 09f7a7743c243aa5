add_layer(lesson ON figure)
# A lesson has limits, whose header reads and writes JSON.
target_link_libraries(pitchlab_lesson PUBLIC nlohmann_json::nlohmann_json)
