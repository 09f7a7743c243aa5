file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pitchlab_benchmarks ${sources})
target_link_libraries(pitchlab_benchmarks PRIVATE pitchlab_desktop imported::xcb benchmark::benchmark_main)
target_compile_definitions(pitchlab_benchmarks PRIVATE PITCHLAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(pitchlab_benchmarks pitchlab)
# The loops that the model is measured against are scalar.
target_compile_options(pitchlab_benchmarks PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-tree-vectorize>)
set_target_properties(pitchlab_benchmarks PROPERTIES UNITY_BUILD OFF)

# The desktop's side of `./bench web`.
add_executable(pitchlab_blur web/blur.cpp)
target_link_libraries(pitchlab_blur PRIVATE pitchlab_engine)
