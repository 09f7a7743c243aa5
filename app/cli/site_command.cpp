#include "app/cli/commands.hpp"
#include "app/sharing/carried_kernels.hpp"
#include "app/sharing/link.hpp"
#include "app/sharing/site.hpp"
#include "core/base/installation.hpp"

namespace pitchlab {
namespace {

// `pitchlab site`: writes the browser's Pitchlab, with the user's scenes and lessons, as a folder for any file host.
struct SiteCommand : CliCommand {
  std::vector<std::string> files;
  std::string folder;
  std::string desktopAddress;

  CliOptions options(SharedOptions& shared) override {
    return {{"FILE", &files, "site.cli_files"},
            {"-o,--output", &folder, "site.cli_folder", {.isRequired = true}},
            {"--desktop", &desktopAddress, "site.cli_desktop"},
            shared.language()};
  }

  int run(const CommandContext& context) override {
    Site site{installedFile("share/pitchlab/web").value_or(context.builtSite), {}, desktopAddress};
    if (!std::filesystem::exists(site.application / "index.html")) throw InputError(tr("site.not_built"));
    if (!desktopAddress.empty()) withPlace("--desktop", [&] { return required(addressOf(desktopAddress, "")); });
    for (const std::string& file : files) site.entries.push_back({file, {}});
    checkSiteFolder(site, folder);
    for (SiteEntry& entry : site.entries)
      entry.scene = withPlace(withoutControlCharacters(entry.path),
                              [&] { return loadForPublishing(entry.path, context.backends); });
    const std::vector<std::string> names = writeSite(site, folder);
    for (size_t i = 0; i < names.size(); ++i)
      context.out << tr("place.field", withoutControlCharacters(files[i]), "#open=" + names[i]) << '\n';
    return kExitSuccess;
  }
};

}  // namespace

std::unique_ptr<CliCommand> makeSiteCommand() { return std::make_unique<SiteCommand>(); }

}  // namespace pitchlab
