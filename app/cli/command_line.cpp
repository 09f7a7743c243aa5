#include <CLI/CLI.hpp>
#include <array>
#include <filesystem>

#include "app/cli/commands.hpp"
#include "app/cli/terminal.hpp"
#include "app/figure/figure_spec.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/language.hpp"

namespace pitchlab {
namespace {

// Tells CLI11 of one option.
void declare(CLI::App& parser, const CliOption& option) {
  const auto bind = [&]<class Value>(Value* target) {
    if constexpr (std::is_same_v<Value, bool>) {
      return parser.add_flag(option.names, *target, tr(option.help));
    } else {
      return parser.add_option(option.names, *target, tr(option.help));
    }
  };
  CLI::Option& added = *std::visit(bind, option.target);
  // A list would otherwise swallow the FILE that follows it.
  if (added.nonpositional()) added.allow_extra_args(false);

  const OptionRules& rules = option.rules;
  added.required(rules.isRequired);
  if (!rules.choices.empty()) added.check(CLI::IsMember(rules.choices));
  if (rules.sign == NumberSign::NonNegative) added.check(CLI::NonNegativeNumber);
  if (rules.sign == NumberSign::Positive) added.check(CLI::PositiveNumber);
  if (rules.range) added.check(CLI::Range(rules.range->first, rules.range->second));
  if (rules.realRange) added.check(CLI::Range(rules.realRange->first, rules.realRange->second));
  if (rules.splitsAtCommas) added.delimiter(',');
  if (rules.needs != nullptr) added.needs(parser.get_option(rules.needs));
  for (const char* other : rules.excludes) added.excludes(parser.get_option(other));
  if (rules.showsDefault) added.capture_default_str();
  if (rules.group != nullptr) added.group(tr(rules.group));
}

}  // namespace

int runCommandLine(std::span<char*> arguments, const std::string& version, CliCommand& window,
                   std::unique_ptr<CliCommand> doctor, CommandContext context) try {
  // The help is put together before --lang has been read, so it follows the system.
  setUsualLanguage(systemLanguage());
  // These two have arguments that are not Pitchlab's to read.
  const std::vector<std::string> words(arguments.begin(), arguments.end());
  if (!words.empty() && std::filesystem::path(words[0]).filename().string().ends_with("nvcc"))
    return context.standInForNvcc({words.begin() + 1, words.end()}, context.out, context.errors);
  if (words.size() > 1 && words[1] == "nvcc")
    return context.standInForNvcc({words.begin() + 2, words.end()}, context.out, context.errors);
  if (words.size() > 1 && words[1] == "--execute") return runByItself({words.begin() + 2, words.end()}, context);

  CLI::App parser(tr("cli.about"), "pitchlab");
  parser.set_version_flag("--version", "pitchlab " + version);
  parser.require_subcommand(0, 1);
  parser.footer(tr("cli.exit_status"));

  SharedOptions shared;
  for (const CliOption& option : window.options(shared)) declare(parser, option);
  // In the order of --help.
  const std::array commands{std::tuple("run", "cli.run", makeRunCommand()),
                            std::tuple("export", "cli.export", makeExportCommand()),
                            std::tuple("render", "cli.render", makeRenderCommand()),
                            std::tuple("tutorial", "cli.tutorial", makeTutorialCommand()),
                            std::tuple("slides", "slides.cli_about", makeSlidesCommand()),
                            std::tuple("link", "link.cli_about", makeLinkCommand()),
                            std::tuple("site", "site.cli_about", makeSiteCommand()),
                            std::tuple("bench", "cli.bench", makeBenchCommand()),
                            std::tuple("import", "cli.import", makeImportCommand()),
                            std::tuple("save", "cli.save", makeSaveCommand()),
                            std::tuple("lesson", "cli.lesson", makeLessonCommand()),
                            std::tuple("assign", "cli.assign", makeAssignCommand()),
                            std::tuple("grade", "cli.grade", makeGradeCommand()),
                            std::tuple("verify", "cli.verify", makeVerifyCommand()),
                            std::tuple("doctor", "cli.doctor", std::move(doctor))};
  for (const auto& [name, help, command] : commands) {
    CLI::App& subparser = *parser.add_subcommand(name, tr(help));
    for (const CliOption& option : command->options(shared)) declare(subparser, option);
  }
  parser.add_subcommand("nvcc", tr("cli.nvcc"))
      ->callback([] { throw InputError(tr("nvcc.not_first")); })
      ->prefix_command();

  try {
    parser.parse(static_cast<int>(arguments.size()), arguments.data());
  } catch (const CLI::ParseError& error) {
    return parser.exit(error, context.out, context.errors) == 0 ? kExitSuccess : kExitBadInput;
  }

  // The parser has already refused any other backend and any other language.
  if (shared.backendName == "model") context.backends.choice = BackendChoice::Model;
  if (shared.backendName == "gpu") context.backends.choice = BackendChoice::Gpu;
  if (shared.languageCode) context.language = static_cast<Language>(choiceAmong(kLanguageCodes, *shared.languageCode));

  for (const auto& [name, help, command] : commands) {
    if (!parser.got_subcommand(name)) continue;
    setUsualLanguage(context.language.value_or(command->isForScripts() ? Language::English : language()));
    return command->run(context);
  }
  return window.run(context);
} catch (const std::exception& error) {
  context.errors << "pitchlab: " << messageOf(error) << '\n';
  return kExitBadInput;
}

}  // namespace pitchlab
