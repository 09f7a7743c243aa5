#include <filesystem>

#include "app/cli/figure_options.hpp"
#include "app/figure/named_figures.hpp"
#include "app/figure/tutorial/tutorial.hpp"
#include "app/sharing/live_links.hpp"
#include "core/base/numbers.hpp"
#include "core/formats/scene_loading.hpp"

namespace pitchlab {
namespace {

// Adds a plain figure for each step of a range such as "3-5", or for a single step such as "3".
void addSteps(std::vector<FigureSpec>& figures, const Scene& scene, std::string_view range) {
  const size_t dash = range.find('-');
  const int64_t first = parseInteger(trimmed(range.substr(0, dash))).value_or(0);
  int64_t last = first;
  if (dash != std::string_view::npos) last = parseInteger(trimmed(range.substr(dash + 1))).value_or(0);
  if (first < 1 || last < first || last > std::ssize(scene.steps))
    throw InputError(tr("tutorial.bad_steps", excerpt(range), std::ssize(scene.steps)));
  for (int64_t step = first; step <= last; ++step) figures.emplace_back().step = static_cast<size_t>(step - 1);
}

// `pitchlab tutorial`: writes a page with a chapter for each scene, as Markdown and as HTML.
struct TutorialCommand : CliCommand {
  std::vector<std::string> files;
  std::string folder;
  std::vector<std::string> stepRanges;
  std::vector<std::string> chosenNames;
  std::string title;
  std::optional<std::string> site;
  std::string format = "png";
  LookOptions look;

  CliOptions options(SharedOptions& shared) override {
    const CliOptions own{{"FILE", &files, "cli.files", {.isRequired = true}},
                         {"-o,--output", &folder, "cli.tutorial_folder", {.isRequired = true}},
                         {"--step,--steps", &stepRanges, "cli.steps", {.splitsAtCommas = true}},
                         {"--figure", &chosenNames, "cli.figures"},
                         {"--title", &title, "cli.title"},
                         {"--live", &site, "link.cli_live"},
                         {"--format", &format, "cli.format", {.choices = {"png", "svg"}}}};
    return own + look.options(shared);
  }

  int run(const CommandContext& context) override {
    std::vector<Chapter> chapters;
    chapters.reserve(files.size());
    for (const std::string& file : files)
      chapters.push_back(withPlace(withoutControlCharacters(file), [&] { return chapterOf(file, context.backends); }));
    for (const std::string& name : chosenNames) {
      const auto hasIt = [&](const Chapter& chapter) {
        return std::ranges::count(chapter.figures, name, &FigureSpec::name) > 0;
      };
      if (std::ranges::none_of(chapters, hasIt)) throw InputError(tr("tutorial.no_such_figure", excerpt(name)));
    }
    const TutorialOptions page{title, format == "svg" ? FigureFormat::Svg : FigureFormat::Png, files};
    makeFigures(context, [&](FigureMaker& maker) { writeTutorial(maker, chapters, folder, page); });
    return kExitSuccess;
  }

  // The steps and figures that the options choose, or else the usual ones.
  Chapter chapterOf(const std::string& file, const Backends& backends) const {
    const Scene scene = required(loadOrRecord(file, backends)).scene;
    const std::vector<std::string> ownNames = figureNames(scene);
    std::vector<FigureSpec> figures;
    for (const std::string& range : stepRanges) addSteps(figures, scene, range);
    for (const std::string& name : chosenNames) {
      // Of several scenes, one having it is enough.
      if (files.size() == 1 || std::ranges::count(ownNames, name) > 0)
        figures.push_back(required(readFigure(scene, name)));
    }
    if (!stepRanges.empty() && !chosenNames.empty()) std::ranges::stable_sort(figures, {}, &FigureSpec::step);
    if (stepRanges.empty() && chosenNames.empty()) figures = usualFiguresOf(scene);
    for (FigureSpec& spec : figures) {
      spec = forTutorial(std::move(spec));
      look.applyTo(spec);
    }
    Chapter chapter{scene, std::filesystem::path(file).stem().string(), figures};
    if (site) addLiveLinks(chapter, *site, backends);
    return chapter;
  }
};

}  // namespace

std::unique_ptr<CliCommand> makeTutorialCommand() { return std::make_unique<TutorialCommand>(); }

}  // namespace pitchlab
