#include "app/figure/tutorial/tutorial.hpp"
#include "app/ui/shell/export_menu.hpp"

// The part of ExportMenu that makes figures of the open scene in the background.
namespace pitchlab {
namespace {

namespace fs = std::filesystem;

std::string suggestion(const Document& document, const std::string& ending) {
  return (document.path().empty() ? "scene" : fs::path(document.path()).replace_extension().string()) + ending;
}

}  // namespace

Result<Done> ExportMenu::start(std::function<Outcome(FigureMaker&, const Scene&)> work) {
  if (!worker_.isIdle()) return Failure{tr("exporting.busy")};
  const Scene& scene = workspace_.document().scene();
  worker_.start([work = std::move(work), scene, choice = backends_](const std::stop_token& stop) {
    FigureMaker maker(choice, stop);
    return work(maker, scene);
  });
  workspace_.notify({tr("exporting.under_way"), false});
  return Done{};
}

void ExportMenu::saveFigure(const FigureSpec& spec, FigureFormat format, bool everyStep) {
  const std::string extension(kFigureExtensions.at(static_cast<size_t>(format)));
  const std::string tag = spec.name.empty() ? "" : "-" + fileTagOf(spec.name);
  // The path that the user has been warned about. Giving it a second time replaces the files.
  const auto warnedOf = std::make_shared<std::string>();
  const auto saveTo = [=, this](const std::string& path) {
    formatOf(path);
    const FigureOutput output =
        everyStep ? everyStepOf(workspace_.document().scene(), spec, path) : FigureOutput{path, {spec}};
    const std::vector<std::string> paths = output.paths();
    std::error_code unknown;
    if (!fs::is_directory(fs::absolute(path, unknown).parent_path(), unknown))
      throw InputError(tr("file.unwritable", withoutControlCharacters(path), tr("exporting.no_folder")));
    // The dialog has asked about the one name that it knows.
    const auto taken =
        std::ranges::find_if(paths, [&](const std::string& each) { return each != path && fs::exists(each, unknown); });
    if (taken != paths.end() && std::exchange(*warnedOf, path) != path)
      throw InputError(tr("dialog.replace", withoutControlCharacters(fs::path(*taken).filename().string())));
    return start([output, paths](FigureMaker& maker, const Scene& scene) {
      writeFigures(maker, scene, output);
      const std::string first = withoutControlCharacters(paths.front());
      if (paths.size() == 1) return Outcome{tr("notice.saved", first)};
      return Outcome{tr("exporting.saved_several", std::ssize(paths), first)};
    });
  };
  files_.dialog.open({tr("dialog.figure_title"), suggestion(workspace_.document(), tag + extension), {extension}},
                     saveTo);
}

void ExportMenu::saveTutorial() {
  const std::string name = fs::path(suggestion(workspace_.document(), "")).filename().string();
  const FileQuestion question{tr("dialog.tutorial_title"), suggestion(workspace_.document(), "-tutorial"), {}};
  files_.dialog.open(question, [=, this](const std::string& folder) {
    return start([=, chosen = language()](FigureMaker& maker, const Scene& scene) {
      Chapter chapter{scene, name, usualFiguresOf(scene)};
      for (FigureSpec& spec : chapter.figures) {
        spec = forTutorial(spec);
        if (spec.language == Language::English) spec.language = chosen;
      }
      writeTutorial(maker, {&chapter, 1}, folder, {});
      return Outcome{tr("notice.saved", withoutControlCharacters((fs::path(folder) / "index.html").string()))};
    });
  });
}

void ExportMenu::copyFigure(const FigureSpec& spec) {
  workspace_.report(start([spec](FigureMaker& maker, const Scene& scene) {
    const Figure figure = maker.layOut(scene, spec, maker.shownStepsOf(scene, spec));
    return Outcome{tr("exporting.copied"), maker.png(figure, spec, scene)};
  }));
}

}  // namespace pitchlab
