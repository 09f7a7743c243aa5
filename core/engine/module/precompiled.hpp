#pragma once

#include <map>
#include <optional>
#include "core/engine/module/compiler.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

// What a compiler has answered, by question. A source goes by its checksum, so only the same text to the letter has an
// answer.
struct CompilerAnswers {
  std::map<std::string, Compilation> all;

  std::string json() const;
  CarriedKernels packed() const;
  // These two throw InputError for damage.
  static CompilerAnswers fromJson(std::string_view json);
  static CompilerAnswers carriedBy(const Scene& scene);
};

// Gives the answers that it knows, and passes other questions on to a second compiler, if it has one. So kernels run
// where there is no CUDA.
class PrecompiledKernels : public Compiler {
 public:
  explicit PrecompiledKernels(CompilerAnswers known, Compiler* next = nullptr)
      : known_(std::move(known)), next_(next) {}

  bool takesAnySource() const override { return next_ != nullptr && next_->takesAnySource(); }
  Result<Compilation> compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                              const std::stop_token& stop) override;
  std::string assemble(const std::string& source, const std::vector<std::string>& nameExpressions,
                       const std::stop_token& stop) override;
  std::string compileForDebugging(const std::string& source, const std::vector<std::string>& nameExpressions,
                                  const std::stop_token& stop) override;

 private:
  CompilerAnswers known_;
  Compiler* next_;
};

// The compiler for a scene's source. Only where there is no real one is the PTX that the scene carries believed, since
// nothing proves that it was made from that source. Throws InputError.
PrecompiledKernels compilerFor(const Scene& scene, Compiler& compiler);

// Passes each question on once, and keeps the answer. For one thread.
class CompilerLog : public Compiler {
 public:
  explicit CompilerLog(Compiler& real) : real_(real) {}

  bool takesAnySource() const override { return real_.takesAnySource(); }
  Result<Compilation> compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                              const std::stop_token& stop) override;
  std::string assemble(const std::string& source, const std::vector<std::string>& nameExpressions,
                       const std::stop_token& stop) override;
  std::string compileForDebugging(const std::string& source, const std::vector<std::string>& nameExpressions,
                                  const std::stop_token& stop) override;

  CompilerAnswers answers;
  // Set once the real compiler has failed, after which an answer is missing.
  std::optional<std::string> failure;

 private:
  Compiler& real_;
};

}  // namespace pitchlab
