# The target `site`: the folder that `pitchlab site` copies.
set(PITCHLAB_FONT_DIR "" CACHE PATH "Has DejaVu Sans, DejaVu Sans Mono and NotoSansMonoCJKsc-VF.ttf")
set(PITCHLAB_SUBSETTER hb-subset CACHE FILEPATH "HarfBuzz's hb-subset")
set(PITCHLAB_PACKER "gzip;-9" CACHE STRING "A gzip with its options. That of libdeflate packs 5% tighter")
set(site ${PROJECT_BINARY_DIR}/site)

file(GLOB pageFiles CONFIGURE_DEPENDS page/*)
list(FILTER pageFiles EXCLUDE REGEX "\\.d\\.ts$")
foreach(file IN LISTS pageFiles ITEMS ${PROJECT_SOURCE_DIR}/packaging/pitchlab.svg)
  cmake_path(GET file FILENAME name)
  add_custom_command(OUTPUT ${site}/${name} COMMAND ${CMAKE_COMMAND} -E copy ${file} ${site} DEPENDS ${file} VERBATIM)
  list(APPEND siteFiles ${site}/${name})
endforeach()
file(CONFIGURE OUTPUT ${site}/site.json CONTENT "{\"pitchlabSite\": 1, \"desktop\": \"\", \"entries\": []}\n")

# What the page has to say before the program runs, or after it has ended.
set(texts "{}")
foreach(language en zh-Hans zh-Hant)
  set(file ${PROJECT_SOURCE_DIR}/assets/strings/${language}/page.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} own)
  string(JSON texts SET "${texts}" ${language} "${own}")
endforeach()
file(CONFIGURE OUTPUT ${site}/texts.json CONTENT "@texts@" @ONLY)

# A site passes all of these on, and so must name them.
file(READ ${PROJECT_SOURCE_DIR}/LICENSE licences)
set(PITCHLAB_MORE_LICENSES "" CACHE STRING "The licences of the fonts and of the libraries that are all headers")
set(own giflib/COPYING imgui/LICENSE.txt libexif/COPYING libjpeg-turbo/LICENSE.md libjpeg-turbo/README.ijg
  libpng/LICENSE uchardet/COPYING zlib/LICENSE)
list(TRANSFORM own PREPEND ${PITCHLAB_WEB_SOURCES}/)
set(runtime LICENSE system/lib/libc/musl/COPYRIGHT system/lib/libcxx/LICENSE.TXT)
list(TRANSFORM runtime PREPEND ${EMSCRIPTEN_ROOT_PATH}/)
foreach(file IN LISTS own runtime PITCHLAB_MORE_LICENSES)
  file(READ ${file} text)
  string(REGEX MATCH "[^/]+/[^/]+$" name ${file})
  string(APPEND licences "\n\n======== ${name}\n\n${text}")
endforeach()
file(CONFIGURE OUTPUT ${site}/licenses.txt CONTENT "@licences@" @ONLY)

# Plain file hosts do not compress WebAssembly or fonts, so the page unpacks them itself. No host knows the extension.
add_custom_command(OUTPUT ${site}/program.pack ${site}/program.js
  COMMAND ${PITCHLAB_PACKER} -c < ${PROJECT_BINARY_DIR}/pitchlab_page.wasm > ${site}/program.pack
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_BINARY_DIR}/pitchlab_page.js ${site}/program.js
  DEPENDS pitchlab_page)
file(GLOB_RECURSE withTexts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*.json)
add_custom_command(OUTPUT ${site}/fonts/chinese-own.ttf.pack
  COMMAND ${PROJECT_SOURCE_DIR}/tools/web-fonts ${PITCHLAB_SUBSETTER} ${PITCHLAB_FONT_DIR} ${site}/fonts
  DEPENDS ${PROJECT_SOURCE_DIR}/tools/web-fonts ${withTexts}
  VERBATIM)
add_custom_target(site ALL DEPENDS ${siteFiles} ${site}/program.pack ${site}/fonts/chinese-own.ttf.pack)
