#include "app/cli/options.hpp"

#include "core/base/text.hpp"

namespace pitchlab {

CliOption SharedOptions::backend() {
  return {"--backend", &backendName, "cli.backend", {.choices = {"auto", "model", "gpu"}}};
}

CliOption SharedOptions::language() {
  const std::vector<std::string> codes(kLanguageCodes.begin(), kLanguageCodes.end());
  return {"--lang", &languageCode, "cli.language", {.choices = codes}};
}

CliOptions optionsOf(ProgramOptions& program) {
  const OptionRules grouped{.group = "cli.program_options"};
  const OptionRules seconds{.range = std::pair(1, 86'400), .showsDefault = true, .group = grouped.group};
  return {{"-I,--include", &program.includeFolders, "cli.include", grouped},
          {"-D,--define", &program.defines, "cli.define", grouped},
          {"--source", &program.otherSources, "cli.source", grouped},
          {"--nvcc-flags", &program.nvccFlags, "cli.nvcc_flags", grouped},
          {"--arg", &program.arguments, "cli.argument", grouped},
          {"--time-limit", &program.seconds, "cli.time_limit", seconds}};
}

}  // namespace pitchlab
