add_layer(engine ON scene USES nlohmann_json::nlohmann_json)

# At -O2, GCC leaves these loops scalar.
set_source_files_properties(memory/byte_flags.cpp memory/tile_on_cpu.cpp PROPERTIES COMPILE_OPTIONS
  "$<$<CXX_COMPILER_ID:GNU>:-O3;-fno-trapping-math>")

# Nor does it unroll those over a warp's lanes, where the interpreter spends its time.
set_source_files_properties(kernel/access_log.cpp kernel/interpreter.cpp kernel/memory/global_memory.cpp
  kernel/memory/scratch_memory.cpp kernel/threads/whole_warp.cpp kernel/traffic/traffic_counter.cpp
  kernel/traffic/warp_request.cpp ptx/bit_operations.cpp ptx/conversions.cpp ptx/float_operations.cpp
  ptx/integer_operations.cpp PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-O3>")

# What is inlined into the hot loops must not depend on which files are compiled together.
set_target_properties(pitchlab_engine PROPERTIES UNITY_BUILD OFF)

# A browser's build is made small, but for the loops over lanes and bytes.
if(EMSCRIPTEN)
  file(GLOB hot kernel/access_log.cpp kernel/interpreter.cpp kernel/memory/*.cpp kernel/order/*.cpp kernel/threads/*.cpp
    kernel/traffic/*.cpp memory/*.cpp ptx/*_operations.cpp ptx/conversions.cpp ptx/rounding.cpp texture/*.cpp)
  set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS -O2)
endif()
