# The libraries that the layers use, built from their sources, since no package has them as WebAssembly.
enable_language(C)
set(PITCHLAB_WEB_SOURCES "" CACHE PATH "Has a folder for each line of tools/packages/web-sources.txt, with its source")
set(PITCHLAB_WEB_HEADERS "" CACHE PATH "Has the folders CLI, fast_float, fmt, nlohmann and utf8, and utf8.h")
if(NOT EXISTS ${PITCHLAB_WEB_SOURCES}/imgui OR NOT EXISTS ${PITCHLAB_WEB_HEADERS}/nlohmann)
  message(FATAL_ERROR "Set PITCHLAB_WEB_SOURCES and PITCHLAB_WEB_HEADERS. docs/building.md says to what.")
endif()

# MEMORY64=2 compiles with pointers and size_t of 64 bits, as on the desktop, and then lowers the program to the 32-bit
# memory that every browser has. So no size, address or hash is ever cut short.
string(APPEND CMAKE_C_FLAGS " -sMEMORY64=2 -fwasm-exceptions -msimd128")
string(APPEND CMAKE_CXX_FLAGS " -sMEMORY64=2 -fwasm-exceptions -msimd128 -fexperimental-library")
add_link_options(-Wno-version-check)

function(add_header_library name)
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE ${PITCHLAB_WEB_HEADERS})
endfunction()

# add_source_library(NAME IN FOLDER SOURCES PATTERN... [EXCEPT REGEX] [HEADERS FOLDER...])
function(add_source_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "IN;EXCEPT" "SOURCES;HEADERS")
  set(folder ${PITCHLAB_WEB_SOURCES}/${arg_IN})
  list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
  file(GLOB sources ${arg_SOURCES})
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  string(REGEX REPLACE ".*::" "web_" target ${name})
  add_library(${target} STATIC ${sources})
  add_library(${name} ALIAS ${target})
  target_include_directories(${target} SYSTEM PUBLIC ${folder} ${arg_HEADERS})
  target_compile_options(${target} PRIVATE -w -Os)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endfunction()

foreach(name nlohmann_json::nlohmann_json fmt::fmt FastFloat::fast_float CLI11::CLI11)
  add_header_library(${name})
endforeach()
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
set(PITCHLAB_UTFCPP ${PITCHLAB_WEB_HEADERS})
set(configured ${PROJECT_BINARY_DIR}/configured)

add_source_library(imported::uchardet IN uchardet/src SOURCES *.cpp LangModels/*.cpp)
add_source_library(ZLIB::ZLIB IN zlib SOURCES *.c EXCEPT "/gz[a-z]+\\.c$")
add_source_library(imported::minizip IN zlib/contrib/minizip SOURCES zip.c ioapi.c)
target_compile_definitions(web_minizip PUBLIC NOCRYPT)
target_link_libraries(web_minizip PUBLIC ZLIB::ZLIB)

configure_file(${PITCHLAB_WEB_SOURCES}/libpng/scripts/pnglibconf.h.prebuilt ${configured}/png/pnglibconf.h COPYONLY)
add_source_library(PNG::PNG IN libpng SOURCES png*.c EXCEPT pngtest HEADERS ${configured}/png)
target_link_libraries(web_PNG PUBLIC ZLIB::ZLIB)
add_source_library(GIF::GIF IN giflib SOURCES egif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c)

file(CONFIGURE OUTPUT ${configured}/exif/config.h CONTENT "#define GETTEXT_PACKAGE \"exif\"\n")
file(CONFIGURE OUTPUT ${configured}/exif/libexif/_stdint.h CONTENT "#include <stdint.h>\n")
add_source_library(imported::libexif IN libexif SOURCES libexif/*.c libexif/*/*.c HEADERS ${configured}/exif)

# Its own build knows how to configure it, and makes much else.
block()
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  foreach(option ENABLE_SHARED WITH_SIMD WITH_TURBOJPEG)
    set(${option} OFF)
  endforeach()
  add_subdirectory(${PITCHLAB_WEB_SOURCES}/libjpeg-turbo jpeg EXCLUDE_FROM_ALL SYSTEM)
endblock()
target_compile_options(jpeg-static PRIVATE -w -Os)
target_include_directories(jpeg-static SYSTEM
  INTERFACE "$<BUILD_INTERFACE:${PITCHLAB_WEB_SOURCES}/libjpeg-turbo;${PROJECT_BINARY_DIR}/jpeg>")
add_library(JPEG::JPEG ALIAS jpeg-static)

set(imgui ${PITCHLAB_WEB_SOURCES}/imgui)
add_source_library(imgui::imgui IN imgui SOURCES imgui*.cpp backends/imgui_impl_opengl3.cpp misc/cpp/imgui_stdlib.cpp
  HEADERS ${imgui}/backends ${imgui}/misc/cpp)
target_compile_definitions(web_imgui PUBLIC IMGUI_IMPL_OPENGL_ES3 IMGUI_DISABLE_DEMO_WINDOWS IMGUI_DISABLE_DEBUG_TOOLS
  IMGUI_DISABLE_DEFAULT_SHELL_FUNCTIONS
  # The source at hand is one release too old to wrap the text in a field.
  ImGuiInputTextFlags_WordWrap=0)
