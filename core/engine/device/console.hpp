#pragma once

#include <cstdint>
#include <string>

namespace pitchlab {

// Where a running program's input comes from, and who sees its prompts. The recorder calls this from its own thread.
class Console {
 public:
  // Which of Pitchlab's own standard streams the program takes over. Output that goes there is not recorded.
  enum class Sharing : uint8_t { Nothing, Input, Everything };
  struct Typed {
    std::string text;
    // Nothing more will come.
    bool isLast = false;
  };

  virtual ~Console() = default;

  virtual Sharing sharing() const = 0;
  // The program waits for input. `printed` is its output since the last call, in UTF-8.
  virtual void ask(const std::string& printed) = 0;
  // For a program that shares nothing: what has been typed since the last call.
  virtual Typed takeTyped() { return {}; }
};

}  // namespace pitchlab
