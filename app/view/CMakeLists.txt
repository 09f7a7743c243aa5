add_layer(view ON analysis USES nlohmann_json::nlohmann_json)
