# The libraries that the layers use, as they are installed. app/platform/web/libraries.cmake builds the same targets.

# Other packages ask for the flag too. Unless it is chosen from the start, configuring again changes every command.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt 10 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(CLI11 2.3 REQUIRED)
find_path(PITCHLAB_UTFCPP utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
import_library(uchardet uchardet.h uchardet)
# Where GNU libiconv is installed, its header hides that of the C library.
find_library(PITCHLAB_ICONV iconv)

find_package(ZLIB REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(GIF 5 REQUIRED)
find_package(JPEG REQUIRED)
import_library(libexif libexif/exif-data.h exif)
import_library(plutovg plutovg.h plutovg)

find_package(glad REQUIRED)
find_package(imgui REQUIRED)
find_package(glfw3 3.4 REQUIRED)
import_library(xcb xcb/xcb.h xcb)
