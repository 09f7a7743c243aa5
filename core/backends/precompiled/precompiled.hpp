#pragma once

#include <map>
#include <tuple>

#include "core/engine/module/compiler.hpp"

namespace pitchlab {

// Answers from what a real compiler has answered before. A build without CUDA plays the lessons' kernels this way.
class PrecompiledKernels : public Compiler {
 public:
  // Takes what CompilerLog::json() gave.
  explicit PrecompiledKernels(std::string_view json);

  // Fails for any source that the real compiler did not see, to the letter.
  Result<Compilation> compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                              const std::stop_token& stop) override;
  std::string compileForDebugging(const std::string& source, const std::vector<std::string>& nameExpressions,
                                  const std::stop_token& stop) override;

  // The source, the name expressions, and whether it asks for a debug build.
  using Question = std::tuple<std::string, std::vector<std::string>, bool>;

 private:
  std::map<Question, Compilation> answers_;
};

// Passes questions on to a real compiler, and keeps its answers. For one thread.
class CompilerLog : public Compiler {
 public:
  explicit CompilerLog(Compiler& real) : real_(real) {}

  Result<Compilation> compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                              const std::stop_token& stop) override;
  std::string compileForDebugging(const std::string& source, const std::vector<std::string>& nameExpressions,
                                  const std::stop_token& stop) override;
  // Fails if the real compiler ever has, since the log is then incomplete.
  Result<std::string> json() const;

 private:
  Compiler& real_;
  std::map<PrecompiledKernels::Question, Compilation> answers_;
  std::string failure_;
};

}  // namespace pitchlab
