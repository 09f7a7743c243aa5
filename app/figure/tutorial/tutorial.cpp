#include "app/figure/tutorial/tutorial.hpp"

#include <filesystem>
#include <set>

#include "app/figure/layout/figure_texts.hpp"
#include "app/figure/local_title.hpp"
#include "app/figure/named_figures.hpp"
#include "app/figure/output/markup.hpp"
#include "app/figure/tutorial/tutorial_pages.hpp"
#include "core/base/files.hpp"
#include "core/formats/scene_saving.hpp"

namespace pitchlab {
namespace {

// The HTML page holds every picture.
constexpr size_t kMostSections = 500;
constexpr int kPageWidth = 1000;

std::string headingOf(const Chapter& chapter) {
  return chapter.scene.title.empty() ? chapter.fileName : localTitleOf(chapter.scene);
}

// What a reader needs to follow the step. Of a recorded program, that is the kernel and no more.
std::string sourceFor(const Subject& subject) {
  const bool showsSymbol = std::ranges::any_of(
      subject.shownBuffers(), [&](BufferId id) { return subject.plan().buffers[id].symbol != nullptr; });
  if (subject.launch() == nullptr && !showsSymbol) return {};
  const std::vector<std::string_view> lines = linesOf(subject.request.scene.source);
  const auto [first, end] = publicLinesOf(subject);
  return joined({lines.begin() + static_cast<ptrdiff_t>(first), lines.begin() + static_cast<ptrdiff_t>(end)}, "\n");
}

// Makes a section of each figure: its picture goes to a file, and its code and remarks become text. No file takes its
// place until all have been made.
struct TutorialWriter {
  FigureMaker& maker;
  std::filesystem::path folder;
  const TutorialOptions& options;
  FileBatch batch = {};
  TutorialPages pages = {};
  int pictures = 0;
  // A source is printed once in each chapter, in the first section that needs it.
  std::set<std::string> givenSources = {};

  void write(std::span<const Chapter> chapters) {
    const std::string markdown = (folder / "index.md").string();
    const std::string html = (folder / "index.html").string();
    checkOutput(markdown, kMarkdownPage, options.inputs);
    checkOutput(html, kHtmlPage, options.inputs);
    batch.makeFolder(folder.string());

    // Only several chapters get a heading each, and only then does a failure name its chapter.
    const FigureScope scope(chapters.front().figures.front());
    std::string title = headingOf(chapters.front());
    if (chapters.size() == 1) {
      addSections(chapters.front());
    } else {
      title = tr("tutorial.title");
      for (const Chapter& chapter : chapters) {
        pages.beginPart(headingOf(chapter));
        withPlace(excerpt(chapter.fileName), [&] { addSections(chapter); });
      }
    }
    if (!options.title.empty()) title = options.title;
    batch.add(markdown, pages.markdown(title), kMarkdownPage);
    batch.add(html, pages.html(title), kHtmlPage);
    batch.commit();
  }

  void addSections(const Chapter& chapter) {
    givenSources.clear();
    const std::string download = "scene-" + std::to_string(pictures + 1) + ".json";
    if (!chapter.download.empty()) {
      checkOutput((folder / download).string(), kSceneFile, options.inputs);
      batch.add((folder / download).string(), chapter.download, kSceneFile);
    }
    for (size_t index = 0; index < chapter.figures.size(); ++index) {
      const FigureSpec& spec = chapter.figures[index];
      const FigureScope scope(spec);
      const std::vector<ShownStep> shownSteps = maker.shownStepsOf(chapter.scene, spec);
      pages.beginSection(spec.title.value_or(numberedTitleOf(chapter.scene, spec.step)), noteOf(chapter.scene, spec));
      addImage(chapter.scene, spec, maker.layOut(chapter.scene, spec, shownSteps));
      if (!chapter.links.empty()) pages.addLink(chapter.links.at(index), tr("link.live_scene"));
      if (!chapter.download.empty()) pages.addLink(download, tr("link.scene_file"));
      addCode(shownSteps);
      for (const ShownStep& shown : shownSteps) addRemarks(shown, shownSteps.size() == 1);
      pages.endSection();
    }
  }

  void addImage(const Scene& scene, const FigureSpec& spec, const Figure& figure) {
    const bool isSvg = options.format == FigureFormat::Svg;
    const std::string bytes = isSvg ? maker.svg(figure, spec) : maker.png(figure, spec, scene);
    ++pictures;
    const std::string tag = fileTagOf(spec.name.empty() ? scene.steps[spec.step].call->name : spec.name);
    const std::string file =
        (pictures < 10 ? "0" : "") + std::to_string(pictures) + "-" + tag + (isSvg ? ".svg" : ".png");
    checkOutput((folder / file).string(), fileKindOf(options.format), options.inputs);
    batch.add((folder / file).string(), bytes, fileKindOf(options.format));
    const std::string url = dataUrl(isSvg ? "image/svg+xml" : "image/png", bytes);
    pages.addImage(file, url, std::lround(figure.pixelWidth / spec.scale), figure.alt);
  }

  // The source that the steps need, and then their calls.
  void addCode(const std::vector<ShownStep>& shownSteps) {
    std::string sources;
    Code code;
    for (const ShownStep& shown : shownSteps) {
      if (const std::string source = sourceFor(*shown.subject); givenSources.insert(source).second) sources += source;
      if (!code.empty()) code.emplace_back();
      if (shownSteps.size() > 1) {
        for (const std::string& line : commentLines(shown.heading)) code.push_back({{line}});
      }
      std::ranges::copy(codeWithOutcome(*shown.subject), std::back_inserter(code));
    }
    if (!sources.empty()) pages.addSource(sources);
    pages.addCode(code);
  }

  // Of two pictures, it would not be clear which one a summary is about, so they have only their findings.
  void addRemarks(const ShownStep& shown, bool withSummary) {
    for (const Remark& remark : remarksOf(shown, Panels::usual())) {
      if (remark.finding) {
        pages.addFinding(shown.subject->diagnosis->findings[*remark.finding]);
      } else if (withSummary) {
        pages.addParagraph(remark.text);
      }
    }
  }
};

}  // namespace

std::vector<FigureSpec> usualFiguresOf(const Scene& scene) {
  std::vector<FigureSpec> named;
  for (const std::string& name : figureNames(scene)) named.push_back(required(readFigure(scene, name)));
  std::vector<FigureSpec> figures;
  const std::vector<FoldedRounds> folds = foldsOf(scene);
  for (size_t step = 0; step < scene.steps.size(); ++step) {
    const size_t before = figures.size();
    std::ranges::copy_if(named, std::back_inserter(figures), [&](const FigureSpec& spec) { return spec.step == step; });
    if (figures.size() == before && foldAround(folds, step) == nullptr &&
        (named.empty() || !scene.steps[step].note.empty()))
      figures.emplace_back().step = step;
  }
  return figures;
}

FigureSpec forTutorial(FigureSpec spec) {
  if (spec.scale == 1) spec.scale = 2;
  if (spec.width == 0 && !spec.isPair()) spec.width = kPageWidth;
  for (const FigurePanel panel :
       {FigurePanel::Title, FigurePanel::Note, FigurePanel::FirstFinding, FigurePanel::Summary})
    spec.panels.set(panel, false);
  // A callout needs its argument in sight.
  if (std::ranges::none_of(spec.callouts, &Callout::isArgument)) spec.panels.set(FigurePanel::CallCode, false);
  return spec;
}

void writeTutorial(FigureMaker& maker, std::span<const Chapter> chapters, const std::string& folder,
                   const TutorialOptions& options) {
  size_t sections = 0;
  for (const Chapter& chapter : chapters) {
    if (chapter.figures.empty()) throw InputError(tr("tutorial.nothing_chosen", excerpt(chapter.fileName)));
    sections += chapter.figures.size();
  }
  if (sections > kMostSections) throw InputError(tr("tutorial.too_long", int64_t{kMostSections}));
  TutorialWriter{maker, folder, options}.write(chapters);
}

}  // namespace pitchlab
