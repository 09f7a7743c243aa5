find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(pitchlab_test_support STATIC ${support})
target_link_libraries(pitchlab_test_support PUBLIC pitchlab_desktop GTest::gmock_main imported::xcb
  PRIVATE nlohmann_json::nlohmann_json PNG::PNG GIF::GIF)

# Tests run in the repository's root, where they find tests/recordings. Those in a folder `cuda`, `nvrtc` or `recorder`
# need CUDA.
function(add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PROPERTIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_SOURCES})
  if(NOT PITCHLAB_CUDA)
    list(FILTER sources EXCLUDE REGEX "/(cuda|nvrtc|recorder)/[^/]*$")
  endif()
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE pitchlab_test_support)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    PROPERTIES TIMEOUT 600 ${arg_PROPERTIES})
endfunction()

add_test_program(pitchlab_tests SOURCES core/*.cpp fuzz/readers.cpp fuzz/*_test.cpp app/figure/*.cpp app/lesson/*.cpp
  app/sharing/*.cpp app/view/*.cpp)
add_test_program(pitchlab_window_tests SOURCES app/ui/*.cpp PROPERTIES RESOURCE_LOCK display)
# tools/fuzz links it with clang. Here it is only kept compiling.
add_library(pitchlab_fuzzer_entry OBJECT fuzz/fuzzer.cpp)
target_include_directories(pitchlab_fuzzer_entry PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(pitchlab_tests PRIVATE
  PITCHLAB_NVCC="$<$<BOOL:${PITCHLAB_CUDA}>:${CMAKE_CUDA_COMPILER} -ccbin ${CMAKE_CXX_COMPILER}>")

# The scripts run the whole program, with users' kernels and programs.
if(NOT PITCHLAB_CUDA)
  return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/scripts scripts/test_*.py)
list(TRANSFORM scripts REPLACE "^test_(.*)\\.py$" "\\1")
foreach(script IN LISTS scripts)
  add_test(NAME Scripts.${script} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_${script}.py -v)
  set_tests_properties(Scripts.${script} PROPERTIES TIMEOUT 1800
    ENVIRONMENT "PITCHLAB=$<TARGET_FILE:pitchlab>;CMAKE=${CMAKE_COMMAND}")
endforeach()
# The longest starts first.
set_tests_properties(Scripts.programs PROPERTIES COST 1000)
set_tests_properties(Scripts.package PROPERTIES RESOURCE_LOCK display)
set_tests_properties(Scripts.desktop PROPERTIES RESOURCE_LOCK display SKIP_REGULAR_EXPRESSION "skipped '")

# The browser's build, which ./check makes first. Each is skipped without it.
add_executable(pitchlab_digests web/desktop_digests.cpp)
target_link_libraries(pitchlab_digests PRIVATE pitchlab_analysis pitchlab_nvrtc)
add_test(NAME Web.engine COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/web/engine_test.py -v)
set(webTests Web.engine)
file(GLOB pages CONFIGURE_DEPENDS web/*.test.mjs)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  add_test(NAME Web.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/web/run ${page})
  list(APPEND webTests Web.${name})
endforeach()
set_tests_properties(${webTests} PROPERTIES TIMEOUT 1800 SKIP_RETURN_CODE 77 COST 500
  ENVIRONMENT "PITCHLAB=$<TARGET_FILE:pitchlab>")
