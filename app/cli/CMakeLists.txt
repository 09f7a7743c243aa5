add_layer(cli ON sharing USES nlohmann_json::nlohmann_json CLI11::CLI11)
