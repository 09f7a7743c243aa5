#include "app/cli/commands.hpp"
#include "app/figure/local_title.hpp"
#include "app/figure/named_figures.hpp"
#include "app/sharing/carried_kernels.hpp"
#include "app/sharing/link.hpp"
#include "core/base/limits.hpp"
#include "core/formats/scene_saving.hpp"

namespace pitchlab {
namespace {

// `pitchlab link`: prints the address that opens a scene in a browser, or the HTML that shows it in a frame.
struct LinkCommand : CliCommand {
  std::string file;
  std::string site{kLocalSite};
  // Counts from 1.
  std::optional<int64_t> step;
  std::optional<std::string> figure;
  bool asFrame = false;
  std::string output;

  CliOptions options(SharedOptions& shared) override {
    return {{"FILE", &file, "cli.scene", {.isRequired = true}},
            {"--site", &site, "link.cli_site", {.showsDefault = true}},
            {"--step", &step, "cli.step"},
            {"--figure", &figure, "cli.figure", {.excludes = {"--step"}}},
            {"--iframe", &asFrame, "link.cli_frame"},
            {"-o,--output", &output, "link.cli_output", {.excludes = {"--site", "--step", "--figure", "--iframe"}}},
            shared.language()};
  }

  int run(const CommandContext& context) override try {
    if (!output.empty()) checkOutput(output, kPlainSceneFile, {file});
    const Scene scene = loadForPublishing(file, context.backends);
    if (!output.empty()) {
      required(saveScene(scene, output));
      return kExitSuccess;
    }
    Link link{.scene = packedScene(scene).value_or(""), .isCompact = asFrame};
    if (figure) link.view = required(readFigure(scene, *figure));
    if (step) link.view.emplace().step = withPlace("--step", [&] { return stepIndexOf(*step, scene); });
    const auto fragment = link.scene.empty() ? std::nullopt : fragmentOf(link);
    if (!fragment) throw InputError(tr("link.cli_too_long", int64_t{limits::kLink}));
    const std::string address = withPlace("--site", [&] { return required(addressOf(site, *fragment)); });
    context.out << (asFrame ? frameHtml(address, localTitleOf(scene)) : address) << '\n';
    return kExitSuccess;
  } catch (const InputError& error) {
    return context.refuse(file, error.what());
  }
};

}  // namespace

std::unique_ptr<CliCommand> makeLinkCommand() { return std::make_unique<LinkCommand>(); }

}  // namespace pitchlab
