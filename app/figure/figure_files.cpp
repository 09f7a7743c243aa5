#include "app/figure/figure_files.hpp"

#include <cctype>

#include "app/figure/inside_step.hpp"
#include "app/figure/output/svg.hpp"
#include "core/base/utf8.hpp"
#include "core/formats/image/gif.hpp"
#include "core/formats/image/png.hpp"

namespace pitchlab {
namespace {

constexpr int64_t kMostRowFrames = 48;
constexpr size_t kMostStepFrames = 200;
constexpr size_t kLongestTag = 60;
constexpr std::chrono::milliseconds kStepDelay{1800};
constexpr std::chrono::milliseconds kMomentDelay{900};
// All rows together take about this long.
constexpr std::chrono::milliseconds kRowsDuration{5000};

// The same look for another step, without what only the figure's own step has, such as callouts.
FigureSpec forStep(const FigureSpec& spec, size_t step) {
  if (step == spec.step) return spec;
  FigureSpec plain;
  plain.step = step;
  copyLook(spec, plain);
  std::tie(plain.title, plain.radix, plain.foldsPadding, plain.colouring) =
      std::tie(spec.title, spec.radix, spec.foldsPadding, spec.colouring);
  return plain;
}

// A GIF leaves out the middle rounds of loops if it has no room for all its steps.
std::vector<FoldedRounds> foldsOfGif(const Scene& scene, size_t steps) {
  return steps > kMostStepFrames ? foldsOf(scene) : std::vector<FoldedRounds>();
}

// The frames of one figure as a GIF: a copy or a memset row by row, a block up to its moment, and any other step after
// those before it.
std::vector<FigureSpec> framesOf(FigureMaker& maker, const Scene& scene, const FigureSpec& spec) {
  if ((!spec.moment.empty() || !spec.why.empty()) && !spec.isPair())
    return framesInside(maker.shownStepsOf(scene, spec).front(), spec);
  const auto plan = planScene(scene);
  const int64_t rows = plan && spec.step < scene.steps.size() ? rowsOfStep(*plan, spec.step).count : 0;
  const bool hasEarlierSteps = rows == 0 && spec.step < scene.steps.size() && !spec.isPair();
  std::vector<FigureSpec> frames;
  const std::vector<FoldedRounds> folds = foldsOfGif(scene, spec.step + 1);
  for (size_t step = 0; hasEarlierSteps && step < spec.step; ++step) {
    if (foldAround(folds, step) == nullptr) frames.push_back(forStep(spec, step));
  }
  const int64_t count = std::min(spec.rowsDone.value_or(rows), kMostRowFrames);
  for (int64_t frame = 0; frame < count && rows > 0; ++frame)
    frames.emplace_back(spec).rowsDone = spec.rowsDone.value_or(rows) * frame / count;
  frames.push_back(spec);
  return frames;
}

// Letters and digits of any script. From 0x2000 to 0x3040 and from 0xFE00 on, there are punctuation and symbols.
bool suitsFileName(char32_t character) {
  if (character < 0x80) return std::isalnum(static_cast<int>(character)) != 0 || character == '_';
  return (character >= 0xC0 && character < 0x2000) || (character > 0x3040 && character < 0xFE00);
}

// Without a delay, rows are played quickly and steps slowly enough to read.
std::string gifOf(FigureMaker& maker, const Scene& scene, const std::vector<FigureSpec>& frames) {
  if (frames.size() > kMostStepFrames) throw InputError(tr("figure.too_many_frames", int64_t{kMostStepFrames}));
  const auto byRow = std::min(kRowsDuration / std::ssize(frames), std::chrono::milliseconds(700));
  const auto whole = frames.front().moment.empty() ? kStepDelay : kMomentDelay;
  const auto usual = frames.front().rowsDone ? byRow : whole;
  const std::chrono::milliseconds delay(frames.back().delay);
  return maker.gif(scene, frames, delay.count() > 0 ? delay : usual);
}

}  // namespace

FigureFormat formatOf(const std::string& path) {
  const auto found = std::ranges::find(kFigureExtensions, extensionOf(path));
  if (found == kFigureExtensions.end()) throw InputError(tr("figure.bad_extension", withoutControlCharacters(path)));
  return static_cast<FigureFormat>(found - kFigureExtensions.begin());
}

const FileKind& fileKindOf(FigureFormat format) {
  if (format == FigureFormat::Png) return kPngFile;
  return format == FigureFormat::Svg ? kSvgFile : kGifFile;
}

std::vector<std::string> FigureOutput::paths() const {
  if (tags.empty()) return {path};
  const size_t dot = path.rfind('.');
  std::vector<std::string> all;
  all.reserve(tags.size());
  for (const std::string& tag : tags) all.push_back(path.substr(0, dot) + "-" + tag + path.substr(dot));
  return all;
}

FigureOutput everyStepOf(const Scene& scene, const FigureSpec& spec, const std::string& path) {
  FigureOutput output{path, {}};
  // Leading zeros keep the files in order when they are sorted by name.
  const size_t digits = std::to_string(scene.steps.size()).size();
  const std::vector<FoldedRounds> folds = foldsOfGif(scene, scene.steps.size());
  for (size_t step = 0; step < std::max<size_t>(scene.steps.size(), 1); ++step) {
    if (foldAround(folds, step) != nullptr && formatOf(path) == FigureFormat::Gif) continue;
    output.figures.push_back(forStep(spec, step));
    const std::string number = std::to_string(step + 1);
    if (formatOf(path) != FigureFormat::Gif) output.tags.push_back(std::string(digits - number.size(), '0') + number);
  }
  return output;
}

std::string fileTagOf(std::string_view name) {
  std::string tag;
  while (!name.empty() && tag.size() < kLongestTag) {
    const std::string_view before = name;
    // Each run of other characters becomes one dash.
    const bool isPlain = suitsFileName(takeCharacter(name));
    if (isPlain) tag += before.substr(0, before.size() - name.size());
    if (!isPlain && !tag.empty() && !tag.ends_with('-')) tag += '-';
  }
  if (tag.ends_with('-')) tag.pop_back();
  return tag.empty() ? "figure" : tag;
}

void writeFigures(FigureMaker& maker, const Scene& scene, const FigureOutput& output) {
  const FigureFormat format = formatOf(output.path);
  const std::vector<std::string> paths = output.paths();
  FileBatch batch;
  for (size_t i = 0; i < paths.size(); ++i) {
    const FigureSpec& spec = output.figures[i];
    if (format == FigureFormat::Gif) {
      const bool playsAll = paths.size() < output.figures.size();
      batch.add(paths[i], gifOf(maker, scene, playsAll ? output.figures : framesOf(maker, scene, spec)), kGifFile);
      continue;
    }
    const Figure figure = maker.layOut(scene, spec, maker.shownStepsOf(scene, spec));
    batch.add(paths[i], format == FigureFormat::Svg ? maker.svg(figure, spec) : maker.png(figure, spec, scene),
              fileKindOf(format));
  }
  batch.commit();
}

}  // namespace pitchlab
