#include "app/cli/figure_options.hpp"
#include "app/lesson/course.hpp"
#include "app/lesson/slides/slide_deck.hpp"

namespace pitchlab {
namespace {

// `pitchlab slides`: writes a lesson as slides in one HTML file.
struct SlidesCommand : CliCommand {
  std::string id;
  std::string output;
  std::optional<std::string> themeName;

  CliOptions options(SharedOptions& shared) override {
    return {{"LESSON", &id, "slides.cli_lesson", {.isRequired = true}},
            {"-o,--output", &output, "slides.cli_output", {.isRequired = true}},
            {"--theme", &themeName, "cli.theme"},
            shared.backend(),
            shared.language()};
  }

  int run(const CommandContext& context) override {
    FigureSpec look;
    look.language = context.language.value_or(Language::English);
    if (themeName) withPlace("--theme", [&] { setTheme(look, *themeName); });
    const Lesson lesson = required(loadLesson(id));
    checkOutput(output, kSlidesFile, {id});
    makeFigures(context, [&](FigureMaker& maker) {
      const std::string html =
          withPlace(withoutControlCharacters(id), [&] { return slideDeckOf(lesson, look, maker, context.backends); });
      required(writeFileAtomically(output, html, kSlidesFile));
    });
    return kExitSuccess;
  }
};

}  // namespace

std::unique_ptr<CliCommand> makeSlidesCommand() { return std::make_unique<SlidesCommand>(); }

}  // namespace pitchlab
