#include <algorithm>

#include "core/analysis/findings/launch/launch_context.hpp"
#include "core/base/text.hpp"

// wrong-stride: fetches whose coordinates count something else than the texture's texels.
namespace pitchlab {
namespace {

// Goes by how far one line's coordinates reach, and by the gaps between the texels that were read.
class TexelCheck {
 public:
  TexelCheck(LaunchContext& context, const BufferEvidence& evidence, const TextureUse& use)
      : context_(context), evidence_(evidence), use_(use) {}

  void run() const {
    if (texture_.resource == ResourceType::Linear) {
      if (!explainPitch() && !explainScale()) explainSteps();
    } else if (texture_.dimensions < 3 && !texture_.flags.hasLayers() && !texture_.normalizedCoords && !explainSwap()) {
      // Of the coordinates, only the largest is known, so it must be one along x.
      const bool isAlongX = use_.outside[1] == 0 && (use_.outside[0] > 0 || reach_ > texture_.size[1]);
      if (isAlongX && !explainScale()) explainSteps();
    }
  }

 private:
  const Witness& witness() const { return use_.outside[0] + use_.outside[1] > 0 ? use_.firstOutside : use_.first; }

  void blame(const std::string& what, const std::string& advice) const {
    context_.addStrideCause(FindingKind::WrongStride, evidence_, witness(), what, advice);
  }

  // A texture over padded rows has the padding among its texels.
  bool explainPitch() const {
    const Layout& rows = evidence_.rows;
    if (!evidence_.hasRows || rows.pitch == rows.rowBytes) return false;
    const int64_t columns = rows.rowBytes / texel_;
    const int64_t right = rows.pitch / texel_;
    for (const int64_t step : {columns, rows.pitch.count}) {
      if (step == right || reach_ != step * (rows.rowCount() - 1) + columns) continue;
      blame(tr("launch.texel_rows", name_, step, right), tr("launch.use_texel_pitch", texture_.texel.name()));
      return true;
    }
    return false;
  }

  // The coordinate runs through all channels or bytes of the texels, or through all rows.
  bool explainScale() const {
    if (texture_.dimensions == 2 && texture_.size[1] > 1 && reach_ == width_ * texture_.size[1]) {
      blame(tr("launch.texel_flat", reach_ - 1, name_, width_), tr("launch.use_two_coordinates"));
      return true;
    }
    const int64_t channels = texture_.texel.channels;
    const auto isScaledBy = [&](int64_t factor) { return factor > 1 && (reach_ - 1) / factor == width_ - 1; };
    // Threads that are merely too many take every texel, and those that count bytes leave gaps.
    const bool countsBytes = isScaledBy(texel_.count) && read_.pitch == texel_ * texel_.count;
    if (width_ < 4 || (!isScaledBy(channels) && !countsBytes)) return false;
    blame(tr("launch.texel_scaled", reach_ - 1, name_, width_, texture_.texel.name()),
          tr("launch.use_texel_index", isScaledBy(channels) ? channels : texel_.count));
    return true;
  }

  void explainSteps() const {
    const bool isLinear = texture_.resource == ResourceType::Linear;
    if (use_.outside[0] == 0 && !context_.isRestWanted(evidence_, false)) return;
    const bool hasGaps = read_.pitch > texel_ && (isLinear || read_.pitch < texel_ * width_);
    Walk walk{width_, (read_.offset - texture_.offset) / texel_, reach_, {hasGaps ? read_.pitch / texel_ : 1}};
    for (const IntegerArgument& argument : context_.integers) {
      if (isLinear && argument.value > 1) walk.loopSteps.insert({argument.value, (texel_ * argument.value).count});
    }
    std::vector<Shape> shapes = shapesFor(context_, evidence_, walk, false);
    // The other kinds have a coordinate for the row.
    if (!isLinear) std::erase_if(shapes, [](const Shape& shape) { return shape.rows > 1; });
    const auto misstep = misstepIn(walk, shapes);
    if (!misstep || context_.passes(reach_)) return;
    if (misstep->isAboutRows() && reach_ == volumeOf(context_.threads)) return;
    blameMisstep(context_, evidence_, witness(), *misstep);
  }

  // There is a fetch for each texel, and those that fall outside are just the ones that would with x and y swapped.
  bool explainSwap() const {
    const int64_t height = texture_.size[1];
    const size_t shorter = width_ < height ? 0 : 1;
    const auto [least, most] = std::minmax(width_, height);
    if (least < 2 || least == most || use_.fetches != width_ * height || reach_ != most ||
        use_.outside.at(1 - shorter) != 0 || use_.outside.at(shorter) != (most - least) * least)
      return false;
    if (read_.offset != texture_.offset || (shorter == 1 && read_.width >= texel_ * width_)) return false;
    const std::string text = tr("launch.texel_swapped", height, width_, name_);
    if (context_.passes(width_) && context_.passes(height)) {
      blame(text, {});
    } else {
      context_.add(FindingKind::WrongStride, witness(), text).finding.severity = Severity::Note;
    }
    return true;
  }

  LaunchContext& context_;
  const BufferEvidence& evidence_;
  const TextureUse& use_;
  const Texture& texture_ = context_.at.plan().textures[use_.texture];
  const Region& read_ = evidence_.use.read.front();
  std::string name_ = excerpt(evidence_.buffer.name);
  Bytes texel_ = texture_.texel.size();
  int64_t width_ = texture_.size[0];
  // One past the largest coordinate.
  int64_t reach_ = static_cast<int64_t>(std::min(use_.largest, 1e15)) + 1;
};

}  // namespace

void suspectTexelIndices(LaunchContext& context) {
  const Plan& plan = context.at.plan();
  // For each buffer, the line that reaches furthest.
  std::map<BufferId, const TextureUse*> furthest;
  for (const TextureUse& use : context.report.textures) {
    if (use.fetches == 0) continue;
    const TextureUse*& known = furthest[plan.textures[use.texture].buffer];
    if (known == nullptr || use.largest > known->largest) known = &use;
  }
  for (const auto& [id, use] : furthest) {
    const auto touched = context.report.buffers.find(id);
    if (touched == context.report.buffers.end() || touched->second.read.empty()) continue;
    // An array is not among the context's buffers.
    const BufferEvidence array{id, plan.buffers[id], touched->second, plan.buffers[id].layout, true, {}};
    const auto own = std::ranges::find(context.buffers, id, &BufferEvidence::id);
    TexelCheck(context, own != context.buffers.end() ? *own : array, *use).run();
  }
}

}  // namespace pitchlab
