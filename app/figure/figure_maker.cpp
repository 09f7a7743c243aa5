#include "app/figure/figure_maker.hpp"

#include "core/base/limits.hpp"
#include "core/base/utf8.hpp"
#include "core/formats/image/gif.hpp"
#include "core/formats/image/png.hpp"
#include "core/formats/scene_saving.hpp"

namespace pitchlab {

FigureMaker::FigureMaker(const Backends& backends, std::stop_token stop, std::unique_ptr<CellSource> cells)
    : backends_(backends), stop_(std::move(stop)), cells_(cells ? std::move(cells) : std::make_unique<CellSource>()) {}

std::string FigureMaker::png(const Figure& figure, const FigureSpec& spec, const Scene& scene) {
  PngTexts texts{{"Title", printable(figure.title)}, {"Description", printable(figure.alt)}};
  // A PNG that holds its scene can be opened like a scene, so it must stay below the limit for files.
  if (carriesScene(spec, scene)) {
    const std::string& json = texts[std::string(kScenePngKeyword)] = savedJson(scene);
    if (json.size() >= limits::kFile.asSize()) throw InputError(tr("figure.scene_too_large"));
  }
  return encodePng(draw(figure, spec), std::move(texts));
}

// Each frame is run twice, to measure and to draw, so that only one at a time holds its buffers.
std::string FigureMaker::gif(const Scene& scene, std::span<const FigureSpec> frames, std::chrono::milliseconds delay) {
  const FigureSpec& first = frames.front();
  const FigureScope scope(first);
  // All frames get the room of the largest.
  FigureRoom room;
  double aroundStage = 0;
  for (const FigureSpec& frame : frames) {
    const FigureRoom own = roomFor(scene, frame, shownStepsOf(scene, frame));
    room = {std::max(room.width, own.width), 0, std::max(room.stageHeight, own.stageHeight),
            room.stacksPanes || own.stacksPanes};
    aroundStage = std::max(aroundStage, own.height - own.stageHeight);
  }
  room.height = first.height == 0 ? room.stageHeight + aroundStage : room.width * first.height / first.width;
  room.stageHeight = std::min(room.stageHeight, room.height - aroundStage);

  return encodeGif(frames.size(), theme().canvas, first.isTransparent, [&](size_t index) {
    const FigureSpec& frame = frames[index];
    const Figure figure = layOut(scene, frame, shownStepsOf(scene, frame), room);
    return GifFrame{draw(figure, frame), index + 1 == frames.size() ? 3 * delay : delay};
  });
}

}  // namespace pitchlab
