#pragma once

#include <list>
#include <mutex>

#include "core/engine/module/compiler.hpp"

namespace pitchlab {

// Compiles with NVRTC, which needs no GPU. NVRTC runs where it can open no file, and has the standard headers in
// memory. The latest answers are remembered, since the pages of a lesson share their source.
class NvrtcCompiler : public Compiler {
 public:
  Result<Compilation> compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                              const std::stop_token& stop) override;
  std::string assemble(const std::string& source, const std::vector<std::string>& nameExpressions,
                       const std::stop_token& stop) override;

  std::string compileForDebugging(const std::string& source, const std::vector<std::string>& nameExpressions,
                                  const std::stop_token& stop) override;

  enum class Goal : uint8_t { Ptx, MachineCode, DebugPtx };

 private:
  struct Answer {
    std::string source;
    std::vector<std::string> nameExpressions;
    Goal goal = Goal::Ptx;
    Compilation compilation;
  };

  Result<Compilation> answer(const std::string& source, const std::vector<std::string>& nameExpressions, Goal goal,
                             const std::stop_token& stop);

  std::mutex mutex_;
  // The latest comes first.
  std::list<Answer> answers_;
};

// Loads NVRTC, and gives its version or why it is missing.
Result<std::string> nvrtcVersionText();

}  // namespace pitchlab
