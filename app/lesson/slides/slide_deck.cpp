#include "app/lesson/slides/slide_deck.hpp"

#include <cmath>

#include "app/figure/layout/figure_texts.hpp"
#include "app/figure/output/html.hpp"
#include "app/figure/output/markup.hpp"
#include "app/lesson/narration.hpp"
#include "app/lesson/slides/slide.hpp"
#include "app/lesson/thumbnail.hpp"
#include "app/view/drawing/highlighting.hpp"
#include "app/view/stream_lanes.hpp"
#include "core/base/assets.hpp"

namespace pitchlab {
namespace {

constexpr std::string_view kStartOfSlides = R"(
<meta charset="utf-8">
<meta name="generator" content="Pitchlab slides">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
)";

constexpr int kRoomForLanes = 110;

std::string ofClass(std::string_view name) { return attribute("class", name); }

// With the values that its statements have in the shown step, if there is one.
std::string narrationHtml(const LessonText& text, const ShownStep* shown = nullptr) {
  std::string html;
  for (Phrase& phrase : phrasesOf(text.get())) {
    if (!phrase.expression.empty() && shown != nullptr)
      phrase.text = valueOf(phrase, *shown->subject, shown->view.threads.inside);
    if (phrase.isCode || !phrase.expression.empty()) {
      html += element(phrase.isCode ? "code" : "b", escapedForXml(phrase.text));
    } else {
      html += escapedForXml(phrase.text);
    }
  }
  return html;
}

// The kernel's lines with their numbers, and the one that has just run marked.
std::string kernelHtml(const ShownStep& shown) {
  const Subject& subject = *shown.subject;
  if (subject.launch() == nullptr) return {};
  const std::vector<std::string> text{joined(subject.request.scene.source, "\n")};
  const std::vector<Ink> inks = highlight(text.front());
  const std::vector<std::string_view> lines = linesOf(text);
  const int current = shown.view.threads.inside.line();
  const auto [first, end] = figureLinesOf(subject, current);
  std::string html;
  for (size_t i = first; i < end; ++i) {
    std::string spans;
    forEachInkRun(lines[i], inks.data() + (lines[i].data() - text.front().data()),
                  [&](std::string_view run, Colour colour) { spans += colouredHtml(run, colour); });
    const std::string marks = std::cmp_equal(current, i + 1) ? ofClass("current") : "";
    html += element("li", spans, attribute("value", std::to_string(i + 1)) + marks);
  }
  return element("ol", html, ofClass("kernel"));
}

// Writes a section for each slide: the narration above, the picture on the left, and the code on the right.
struct DeckWriter {
  const Lesson& lesson;
  const FigureSpec& look;
  FigureMaker& maker;
  const Backends& backends;
  const std::stop_token& stop;
  Typesetter typesetter = {};

  std::string imageOf(const Figure& figure, std::string_view kind) const {
    return "<img" + ofClass(kind) + attribute("src", dataUrl("image/svg+xml", maker.svg(figure, look))) +
           attribute("alt", escapedForXml(withoutControlCharacters(figure.alt))) + ">";
  }

  // For a picture without cells.
  std::string imageOf(Picture picture, Point size, const std::string& alt, std::string_view kind) const {
    Figure figure{size, 1, static_cast<int>(std::ceil(size.x)), static_cast<int>(std::ceil(size.y)), alt, alt, {}};
    figure.layers.push_back({std::move(picture), nullptr});
    return imageOf(figure, kind);
  }

  std::string lanesHtml(const Subject& subject) {
    const Diagnosis& diagnosis = *subject.diagnosis;
    const Box box{0, 0, 1220, heightOfLanes(diagnosis.order)};
    if (box.isEmpty()) return {};
    Picture picture = typesetter.newPicture();
    drawLanes(picture, box, diagnosis.scene, diagnosis.order, diagnosis.folds, subject.request.step);
    return imageOf(std::move(picture), {box.right, box.bottom}, tr("slides.lanes"), "lanes");
  }

  // The goal, and the hints, each of which opens on a click.
  std::string taskHtml(const Challenge& challenge) {
    const Trace solved = required(runScene(challenge.solution, backends.modelOnly(), {stop})).trace;
    const Matrix matrix = matrixNamed(solved, challenge.goal.front());
    Picture scratch = typesetter.newPicture();
    const Box size = drawThumbnail(scratch, solved, matrix, {0, 0, 360, 130});
    Picture picture = typesetter.newPicture();
    drawThumbnail(picture, solved, matrix, Box::at({1, 1}, {size.width(), size.height()}));
    const std::string goal = tr("lesson.goal", excerpt(challenge.goal.front()));
    std::string html = element("h3", escapedForXml(goal)) +
                       imageOf(std::move(picture), {size.width() + 2, size.height() + 2}, goal, "goal");
    for (int64_t number = 1; const LessonText& hint : challenge.hints)
      html += element("details", element("summary", escapedForXml(tr("slides.hint", number++))) + narrationHtml(hint));
    return html;
  }

  std::string asideHtml(const Slide& slide, const ShownStep& shown) {
    Code code = codeWithOutcome(*shown.subject);
    // Its last line is the outcome.
    if (slide.kind == Slide::Kind::Question && !slide.figure.rowsDone) code.pop_back();
    std::string html = element("div", kernelHtml(shown) + element("pre", codeHtml(code)), ofClass("code"));
    if (slide.kind == Slide::Kind::Challenge && lesson.challenge) html += taskHtml(*lesson.challenge);
    const std::span<const Finding> findings = shown.subject->findings();
    if (!slide.asks() && !findings.empty()) html += findingHtml(findings.front());
    return element("aside", html);
  }

  std::string headerHtml(const Slide& slide) const {
    constexpr std::array kLabels{"", "slides.predict", "slides.answer", "lesson.challenge", "lesson.solution"};
    std::string html = element("h2", narrationHtml(lesson.title));
    if (slide.kind != Slide::Kind::Page)
      html += element("em", escapedForXml(tr(kLabels.at(static_cast<size_t>(slide.kind)))));
    if (slide.asks()) {
      const std::string label = slide.kind == Slide::Kind::Question ? tr("lesson.reveal") : tr("lesson.solution");
      html += element("button", escapedForXml(label), attribute("data-turn", "1"));
    }
    const std::string place = std::to_string(slide.page + 1) + "/" + std::to_string(lesson.pageCount());
    return element("header", html + element("span", place));
  }

  std::string slideHtml(const Slide& slide) {
    FigureSpec spec = slide.figure;
    spec.theme = look.theme;
    spec.language = look.language;
    // The usual one tells what the step has done.
    if (slide.asks()) spec.alt = numberedTitleOf(slide.scene, spec.step);
    const std::vector<ShownStep> shownSteps = maker.shownStepsOf(slide.scene, spec);
    const ShownStep& shown = spec.mistake.empty() ? shownSteps.front() : shownSteps.back();
    const std::string lanes = spec.hidesResult ? "" : lanesHtml(*shown.subject);
    if (!lanes.empty()) spec.height -= kRoomForLanes;
    // The numbers of a question may be of what its picture hides, and those of a challenge are the solution's.
    const std::string text = element("p", narrationHtml(slide.text, slide.asks() ? nullptr : &shown), ofClass("text"));
    const std::string body = imageOf(maker.layOut(slide.scene, spec, shownSteps), "figure") + asideHtml(slide, shown);
    return element("section", headerHtml(slide) + text + element("div", body, ofClass("body")) + lanes) + "\n";
  }

  std::string write() {
    const std::string cover = element("h1", narrationHtml(lesson.title)) +
                              element("p", narrationHtml(lesson.question)) +
                              element("small", escapedForXml(tr("slides.keys")));
    std::string body = "\n" + element("section", cover, ofClass("cover")) + "\n";
    for (const Slide& slide : slidesOf(lesson)) {
      const std::string place = tr("lesson.page_number", static_cast<int64_t>(slide.page) + 1);
      body += withPlace(place, [&] { return slideHtml(slide); });
    }
    const auto turn = [](const char* by, const std::string& label) {
      return element("button", escapedForXml(label), attribute("data-turn", by));
    };
    body += element("nav", turn("-1", tr("lesson.back")) + turn("1", tr("lesson.next"))) + "\n";
    body += element("script", "\n" + std::string(embeddedFile("assets/export/slides.js"))) + "\n";
    const std::string head = std::string(kStartOfSlides) + element("title", escapedForXml(plainTextOf(lesson.title))) +
                             "\n" + element("style", styleSheetOf("assets/export/slides.css")) + "\n";
    return htmlPage(head, body);
  }
};

bool isSlideDeck(const std::string& path) {
  return startOfFile(path).find(R"(content="Pitchlab slides">)") != std::string::npos;
}

}  // namespace

const FileKind kSlidesFile{"slides.a_file", isSlideDeck};

std::string slideDeckOf(const Lesson& lesson, const FigureSpec& look, FigureMaker& maker, const Backends& backends,
                        const std::stop_token& stop) {
  const FigureScope scope(look);
  const Lesson compiled = withCompiledScenes(lesson, *backends.compiler, stop);
  return DeckWriter{compiled, look, maker, backends, stop}.write();
}

}  // namespace pitchlab
