add_layer(formats ON edit USES nlohmann_json::nlohmann_json PNG::PNG GIF::GIF JPEG::JPEG imported::libexif)
