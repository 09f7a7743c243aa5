add_layer(figure ON view document USES nlohmann_json::nlohmann_json)
