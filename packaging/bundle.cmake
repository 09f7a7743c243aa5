# Runs at install time: copies what the program needs out of the conda prefix, with the licences.
# install.cmake sets prefix, objdump, strip, cuda_major and cuda_minor.
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/licenses.cmake)

# The prefix's libraries that the given files need, directly or not. It has no glibc, which stays the system's.
function(needed_libraries result)
  set(pending ${ARGN})
  set(found "")
  while(pending)
    list(POP_FRONT pending file)
    execute_process(COMMAND ${objdump} -p ${file} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "NEEDED +[^\n]+" libraries "${headers}")
    list(TRANSFORM libraries REPLACE "NEEDED +" "${prefix}/lib/")
    foreach(library IN LISTS libraries)
      if(EXISTS ${library} AND NOT library IN_LIST found)
        list(APPEND found ${library})
        list(APPEND pending ${library})
      endif()
    endforeach()
  endwhile()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

function(install_without_links folder)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    file(REAL_PATH ${file} real)
    file(INSTALL ${real} DESTINATION ${CMAKE_INSTALL_PREFIX}/${folder} RENAME ${name} TYPE FILE)
  endforeach()
  return(PROPAGATE CMAKE_INSTALL_MANIFEST_FILES)
endfunction()

# Conda writes its prefix into some libraries: libX11 looks there for the locales that input methods need.
# Padded with slashes, /usr takes the same room.
function(point_at_system library)
  string(LENGTH ${prefix} length)
  math(EXPR padding "${length} - 4")
  string(REPEAT / ${padding} slashes)
  string(REGEX REPLACE "[][.*^$|\\]" "\\\\\\0" pattern ${prefix})
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C sed -i "s|${pattern}|/usr${slashes}|g" ${library}
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(installed $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})

# The compiler has put the prefix there by itself, where INSTALL_RPATH would leave it.
file(RPATH_SET FILE ${installed}/bin/pitchlab NEW_RPATH "$ORIGIN/../lib/pitchlab")

# ImGui links SDL2, which is a shim that loads SDL3 as the program starts and aborts without it.
set(sdl3 ${prefix}/lib/libSDL3.so.0)
set(nvrtc ${prefix}/lib/libnvrtc.so.${cuda_major} ${prefix}/lib/libnvrtc-builtins.so.${cuda_major}.${cuda_minor})
needed_libraries(libraries ${installed}/bin/pitchlab ${sdl3} ${nvrtc})
list(APPEND libraries ${sdl3})
install_without_links(lib/pitchlab ${libraries} ${nvrtc})
# NVIDIA's libraries are passed on unchanged.
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  execute_process(COMMAND ${strip} --strip-debug ${installed}/lib/pitchlab/${name} COMMAND_ERROR_IS_FATAL ANY)
  point_at_system(${installed}/lib/pitchlab/${name})
endforeach()

# Those of app/view/drawing/font_files.hpp.
set(fonts DejaVuSans.ttf DejaVuSans-Bold.ttf DejaVuSansMono.ttf DejaVuSansMono-Bold.ttf NotoSansMonoCJKsc-VF.ttf)
list(TRANSFORM fonts PREPEND ${prefix}/fonts/)
install_without_links(share/pitchlab/fonts ${fonts})

# These leave no library to find, but their licences apply too.
set(compiled_in lib/libcudart_static.a include/nlohmann/json.hpp include/CLI/CLI.hpp include/utf8.h
  include/fast_float/fast_float.h)
list(TRANSFORM compiled_in PREPEND ${prefix}/)
install_licenses(share/licenses/pitchlab ${libraries} ${nvrtc} ${fonts} ${compiled_in})
