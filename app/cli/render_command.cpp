#include "app/cli/compare_options.hpp"
#include "app/cli/figure_options.hpp"
#include "app/figure/figure_files.hpp"
#include "app/figure/named_figures.hpp"
#include "core/base/numbers.hpp"
#include "core/formats/scene_loading.hpp"

namespace pitchlab {
namespace {

ValueRange rangeFromText(std::string_view text) {
  const std::vector<std::string_view> ends = splitAt(text, ",");
  return ends.size() == 2 ? colourRangeOf(ends[0], ends[1]) : throw InputError(tr("range.bad"));
}

// `pitchlab render`: draws a step or a named figure of a scene, or all of them, as PNG, SVG or GIF.
struct RenderCommand : CliCommand {
  std::string file;
  std::string output;
  // Counts from 1.
  std::optional<int64_t> step;
  std::optional<std::string> figure;
  bool allSteps = false;
  bool allFigures = false;
  std::optional<std::string> hover;
  std::optional<std::string> moment;
  std::optional<std::string> why;
  std::optional<std::string> title;
  bool showsTraffic = false;
  std::vector<std::string> launches;
  std::optional<int64_t> delay;
  std::optional<std::string> range;
  CompareOptions comparing;
  LookOptions look;

  CliOptions options(SharedOptions& shared) override {
    const CliOptions own{
        {"FILE", &file, "cli.scene", {.isRequired = true}},
        {"-o,--output", &output, "cli.figure_file", {.isRequired = true}},
        {"--step", &step, "cli.step"},
        {"--figure", &figure, "cli.figure", {.excludes = {"--step"}}},
        {"--all-steps", &allSteps, "cli.all_steps", {.excludes = {"--step"}}},
        {"--all-figures", &allFigures, "cli.all_figures", {.excludes = {"--step", "--figure", "--all-steps"}}},
        {"--hover", &hover, "cli.hover"},
        {"--traffic", &showsTraffic, "traffic.draw_option"},
        {"--launches", &launches, "traffic.steps_option", {.splitsAtCommas = true}},
        {"--at", &moment, "inside.cli_at"},
        {"--why", &why, "inside.cli_why"},
        {"--title", &title, "cli.title"},
        {"--range", &range, "range.option"},
        {"--delay", &delay, "cli.delay"}};
    return own + look.options(shared) + comparing.options();
  }

  int run(const CommandContext& context) override try {
    // Refuses a bad extension before a program is built and run.
    formatOf(output);
    const Scene scene = required(loadOrRecord(file, context.backends)).scene;
    const FigureOutput wanted = outputOf(scene);
    for (const std::string& path : wanted.paths()) checkOutput(path, fileKindOf(formatOf(path)), {file});
    makeFigures(context, [&](FigureMaker& maker) { writeFigures(maker, scene, wanted); });
    return kExitSuccess;
  } catch (const InputError& error) {
    return context.refuse(file, error.what());
  }

  FigureOutput outputOf(const Scene& scene) const {
    if (allSteps) return everyStepOf(scene, specOf(scene, figure), output);
    if (!allFigures) return {output, {specOf(scene, figure)}};
    FigureOutput all{output, {}};
    for (const std::string& name : figureNames(scene)) {
      all.figures.push_back(specOf(scene, name));
      if (std::ranges::count(all.tags, fileTagOf(name)) > 0) throw InputError(tr("figure.same_file", excerpt(name)));
      all.tags.push_back(fileTagOf(name));
    }
    if (all.figures.empty()) throw InputError(tr("figure.none_saved"));
    return all;
  }

  // The named figure, or else a plain one, with the options laid over it.
  FigureSpec specOf(const Scene& scene, const std::optional<std::string>& name) const {
    FigureSpec spec = name ? required(readFigure(scene, *name)) : FigureSpec();
    if (!name) spec.step = mostTellingStep(scene);
    if (step) spec.step = withPlace("--step", [&] { return stepIndexOf(*step, scene); });
    spec.traffic.isOpen = spec.traffic.isOpen || showsTraffic || !launches.empty();
    for (const std::string& number : launches) {
      spec.traffic.beside.push_back(
          withPlace("--launches", [&] { return stepIndexOf(parseInteger(number).value_or(0), scene); }));
    }
    if (!launches.empty() && !step) spec.step = std::ranges::max(spec.traffic.beside);
    look.applyTo(spec);
    if (delay) withPlace("--delay", [&] { setDelay(spec, *delay); });
    spec.hover = hover.value_or(spec.hover);
    if (const auto asked = comparing.expectationFor(scene)) spec.expectation = asked;
    if (!name && !spec.expectation) spec.expectation = failedReferenceIn(scene);
    if (range) spec.colourRange = withPlace("--range", [&] { return rangeFromText(*range); });
    spec.moment = moment.value_or(spec.moment);
    spec.why = why.value_or(spec.why);
    if (title) spec.title = title;
    return spec;
  }
};

}  // namespace

std::unique_ptr<CliCommand> makeRenderCommand() { return std::make_unique<RenderCommand>(); }

}  // namespace pitchlab
