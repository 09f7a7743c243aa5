#include "core/engine/module/precompiled.hpp"
#include <nlohmann/json.hpp>
#include "core/base/limits.hpp"
#include "core/base/numbers.hpp"
#include "core/base/packed_bytes.hpp"
#include "core/base/text.hpp"
#include "core/scene/json_parser.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kOptimized = "ptx";
constexpr std::string_view kAssembled = "assembled";
constexpr std::string_view kDebug = "debug";

// Scenes are stored with these, so the form must stay.
std::string questionOf(std::string_view kind, const std::string& source, const std::vector<std::string>& names) {
  return std::string(kind) + " " + hexText(checksumOf(source), 16) + " " + joined(names, ";");
}

}  // namespace

std::string CompilerAnswers::json() const {
  Json json = Json::object();
  for (const auto& [question, made] : all) json[question] = Json::array({made.log, made.ptx, made.loweredNames});
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

CarriedKernels CompilerAnswers::packed() const {
  return all.empty() ? CarriedKernels() : CarriedKernels{Shared(tightlyPacked(json()))};
}

CompilerAnswers CompilerAnswers::fromJson(std::string_view json) try {
  CompilerAnswers answers;
  const Json parsed = parseSceneJson(json);
  for (const auto& [question, made] : parsed.items()) answers.all[question] = {made.at(0), made.at(1), made.at(2)};
  return answers;
} catch (const Json::exception&) {
  throw InputError(tr("source.damaged_kernels"));
}

CompilerAnswers CompilerAnswers::carriedBy(const Scene& scene) try {
  if (!scene.kernels.packed) return {};
  return fromJson(unpackedText(*scene.kernels.packed, limits::kCarriedKernels));
} catch (const InputError&) {
  throw InputError(tr("source.damaged_kernels"));
}

Result<Compilation> PrecompiledKernels::compile(const std::string& source,
                                                const std::vector<std::string>& nameExpressions,
                                                const std::stop_token& stop) {
  const auto found = known_.all.find(questionOf(kOptimized, source, nameExpressions));
  if (found == known_.all.end())
    return next_ != nullptr ? next_->compile(source, nameExpressions, stop) : Failure{tr("source.no_compiler")};
  const Compilation& made = found->second;
  if (!made.ptx.empty() && made.loweredNames.size() != nameExpressions.size())
    return Failure{tr("source.damaged_kernels")};
  return made;
}

std::string PrecompiledKernels::assemble(const std::string& source, const std::vector<std::string>& nameExpressions,
                                         const std::stop_token& stop) {
  const auto found = known_.all.find(questionOf(kAssembled, source, nameExpressions));
  if (found != known_.all.end()) return found->second.log;
  return next_ != nullptr ? next_->assemble(source, nameExpressions, stop) : "";
}

std::string PrecompiledKernels::compileForDebugging(const std::string& source,
                                                    const std::vector<std::string>& nameExpressions,
                                                    const std::stop_token& stop) {
  const auto found = known_.all.find(questionOf(kDebug, source, nameExpressions));
  if (found != known_.all.end()) return found->second.ptx;
  return next_ != nullptr ? next_->compileForDebugging(source, nameExpressions, stop) : "";
}

PrecompiledKernels compilerFor(const Scene& scene, Compiler& compiler) {
  return PrecompiledKernels(compiler.takesAnySource() ? CompilerAnswers() : CompilerAnswers::carriedBy(scene),
                            &compiler);
}

Result<Compilation> CompilerLog::compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                                         const std::stop_token& stop) {
  const std::string question = questionOf(kOptimized, source, nameExpressions);
  if (answers.all.contains(question)) return answers.all[question];
  Result<Compilation> answer = real_.compile(source, nameExpressions, stop);
  if (answer) {
    answers.all[question] = *answer;
  } else {
    failure = answer.error();
  }
  return answer;
}

std::string CompilerLog::assemble(const std::string& source, const std::vector<std::string>& nameExpressions,
                                  const std::stop_token& stop) {
  const std::string question = questionOf(kAssembled, source, nameExpressions);
  if (answers.all.contains(question)) return answers.all[question].log;
  std::string log = real_.assemble(source, nameExpressions, stop);
  if (!log.empty()) answers.all[question].log = log;
  return log;
}

std::string CompilerLog::compileForDebugging(const std::string& source, const std::vector<std::string>& nameExpressions,
                                             const std::stop_token& stop) {
  const std::string question = questionOf(kDebug, source, nameExpressions);
  if (answers.all.contains(question)) return answers.all[question].ptx;
  std::string ptx = real_.compileForDebugging(source, nameExpressions, stop);
  if (!ptx.empty()) answers.all[question].ptx = ptx;
  return ptx;
}

}  // namespace pitchlab
