# What `cmake --install` and CPack lay out. The folders are fixed, since the program finds its files by them.

# Installing needs the program alone, not the tests.
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)

install(FILES ${PROJECT_BINARY_DIR}/pitchlab-nvcc DESTINATION bin)
install(DIRECTORY assets/lessons DESTINATION share/pitchlab)
# For `pitchlab site`. tools/package builds it first.
install(DIRECTORY build-web/site/ DESTINATION share/pitchlab/web OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/pitchlab)
install(FILES README.md README.zh.md CHANGELOG.md LICENSE DESTINATION share/doc/pitchlab)
install(FILES packaging/pitchlab.desktop DESTINATION share/applications)
install(FILES packaging/pitchlab.svg DESTINATION share/icons/hicolor/scalable/apps)

find_path(PITCHLAB_CONDA_PREFIX conda-meta/history PATHS ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH)
if(NOT PITCHLAB_CONDA_PREFIX OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Dependencies of the builder's own stay where they are, so there is no package to make.
  set_target_properties(pitchlab PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS pitchlab DESTINATION bin)
  return()
endif()

install(PROGRAMS $<TARGET_FILE:pitchlab> DESTINATION bin)
install(CODE "
  set(prefix [[${PITCHLAB_CONDA_PREFIX}]])
  set(objdump [[${CMAKE_OBJDUMP}]])
  set(strip [[${CMAKE_STRIP}]])
  set(cuda_major ${CUDAToolkit_VERSION_MAJOR})
  set(cuda_minor ${CUDAToolkit_VERSION_MINOR})")
install(SCRIPT packaging/bundle.cmake)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME pitchlab)
set(CPACK_PACKAGE_FILE_NAME pitchlab-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The Pitchlab authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Makes CUDA memory visible, with or without a GPU")
set(CPACK_PACKAGE_DESCRIPTION "Shows what CUDA's copies, texture fetches and kernels do to each byte,
and explains mistakes. Comes with lessons in English and Chinese.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
# libgl1 and libegl1 bring a graphics driver, and GLFW loads the X extensions as it starts.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libc6 (>= 2.28), libgl1, libegl1, libx11-data, libxcursor1, libxi6, libxinerama1, libxrandr2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libwayland-client0, libwayland-cursor0, libwayland-egl1, libxkbcommon0")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "zenity | kdialog")
# CPack would ask dpkg, which not every builder has.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
endif()
include(CPack)
