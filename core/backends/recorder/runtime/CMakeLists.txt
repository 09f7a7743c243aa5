# Linked into users' programs by their own compiler, so it needs nothing but the C library and takes no flags of ours.
string(REGEX REPLACE "-fsanitize[^ ]*" "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")
add_library(pitchlab_runtime STATIC
  accesses.cpp atomics.cpp buffer_functions.cpp channel.cpp guards.cpp heap.cpp nvrtc.cpp openmp.cpp shadow.cpp
  stack.cpp startup.cpp synchronization.cpp threads.cpp)
target_include_directories(pitchlab_runtime PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(pitchlab_runtime PRIVATE
  -g0 -O2 -fno-exceptions -fasynchronous-unwind-tables -fno-builtin -ftls-model=local-exec -mcx16 -fPIE)
# Its files have private names in common.
set_target_properties(pitchlab_runtime PROPERTIES UNITY_BUILD OFF)
