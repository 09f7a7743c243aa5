#include "core/backends/precompiled/precompiled.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"

namespace pitchlab {

// NOLINTBEGIN(readability-identifier-naming): the library looks these names up.
void to_json(nlohmann::json& json, const Compilation& made) { json = std::tie(made.log, made.ptx, made.loweredNames); }
void from_json(const nlohmann::json& json, Compilation& made) { made = {json.at(0), json.at(1), json.at(2)}; }
// NOLINTEND(readability-identifier-naming)

PrecompiledKernels::PrecompiledKernels(std::string_view json) { nlohmann::json::parse(json).get_to(answers_); }

Result<Compilation> PrecompiledKernels::compile(const std::string& source,
                                                const std::vector<std::string>& nameExpressions,
                                                const std::stop_token& /*stop*/) {
  const auto found = answers_.find({source, nameExpressions, false});
  if (found == answers_.end()) return Failure{tr("source.no_compiler")};
  return found->second;
}

std::string PrecompiledKernels::compileForDebugging(const std::string& source,
                                                    const std::vector<std::string>& nameExpressions,
                                                    const std::stop_token& /*stop*/) {
  const auto found = answers_.find({source, nameExpressions, true});
  return found == answers_.end() ? "" : found->second.ptx;
}

Result<Compilation> CompilerLog::compile(const std::string& source, const std::vector<std::string>& nameExpressions,
                                         const std::stop_token& stop) {
  Result<Compilation> answer = real_.compile(source, nameExpressions, stop);
  if (answer) {
    answers_[{source, nameExpressions, false}] = *answer;
    // Any kernel may be stepped through later. One with shared memory asks for its debug build by itself.
    const auto asksForType = [](const std::string& name) { return name.starts_with(kTypeQuestion); };
    if (std::ranges::none_of(nameExpressions, asksForType) && answer->ptx.find(".shared") == std::string::npos)
      compileForDebugging(source, nameExpressions, stop);
  } else {
    failure_ = answer.error();
  }
  return answer;
}

std::string CompilerLog::compileForDebugging(const std::string& source, const std::vector<std::string>& nameExpressions,
                                             const std::stop_token& stop) {
  return answers_[{source, nameExpressions, true}].ptx = real_.compileForDebugging(source, nameExpressions, stop);
}

Result<std::string> CompilerLog::json() const {
  if (!failure_.empty()) return Failure{failure_};
  return nlohmann::json(answers_).dump();
}

}  // namespace pitchlab
