#pragma once

#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/result.hpp"

namespace pitchlab {

// What the compiler's messages and line information call the user's text.
inline constexpr std::string_view kSourceName = "source";

// The template by which a compiler is asked how it spells a type.
inline constexpr std::string_view kTypeQuestion = "pitchlabTypeOf<";

struct Compilation {
  std::string log;
  // Empty if the text does not compile.
  std::string ptx;
  // The mangled name of each expression that was asked for.
  std::vector<std::string> loweredNames;
};

// Turns CUDA C++ into PTX. The engine has no compiler of its own, and is handed one by the platform.
// Any thread may call it, but a call can take seconds, so the window's thread never does.
class Compiler {
 public:
  virtual ~Compiler() = default;
  // False for one that only repeats what another has answered.
  virtual bool takesAnySource() const { return true; }

  // `nameExpressions` are templates to instantiate, such as "tile<16>". A mistake in the source is no failure: it is
  // in the log. Fails if the compiler is missing, passes a limit, or is stopped.
  virtual Result<Compilation> compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                                      const std::stop_token& stop) = 0;
  // Compiles on to the measured device's machine code, and gives what NVIDIA's assembler says of each kernel. Empty if
  // this compiler has no assembler.
  virtual std::string assemble(const std::string& /*source*/, const std::vector<std::string>& /*nameExpressions*/,
                               const std::stop_token& /*stop*/) {
    return {};
  }
  // The PTX of a debug build. Empty if this compiler cannot make one, or fails.
  virtual std::string compileForDebugging(const std::string& /*source*/,
                                          const std::vector<std::string>& /*nameExpressions*/,
                                          const std::stop_token& /*stop*/) {
    return {};
  }
};

}  // namespace pitchlab
