#pragma once

#include "app/figure/figure_spec.hpp"
#include "app/render/gl_object.hpp"
#include "core/document/background.hpp"

namespace pitchlab {

// A figure as it would be exported, made in the background. Needs a current OpenGL context.
class FigurePreview {
 public:
  explicit FigurePreview(std::function<void()> wake) : worker_(std::move(wake)) {}

  // Starts again if what is asked for has changed.
  void draw(const Scene& scene, const FigureSpec& spec, const Backends& backends, const Box& box);
  void catchUp();
  void forget();
  bool isIdle() const { return worker_.isIdle(); }
  // Why the figure cannot be made, if it cannot.
  const std::string& problem() const { return problem_; }
  // For another scene. The old picture stays until the new one is there.
  void drawAgain() { asked_.reset(); }

  // Whether the export's size in pixels stands below it.
  bool showsSize = true;

 private:
  struct Made {
    Image image;
    // Of the export itself.
    int width = 0;
    int height = 0;
  };

  std::optional<std::tuple<FigureSpec, Backends, Point>> asked_;
  GlObject texture_ = GlObject::texture();
  std::optional<Made> shown_;
  std::string problem_;
  Background<Made> worker_;
};

}  // namespace pitchlab
