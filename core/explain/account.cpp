#include "core/explain/account.hpp"

#include <algorithm>

#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/explain/describe.hpp"
#include "core/model/texture_unit.hpp"
#include "core/trace/drawing_layout.hpp"

namespace pitchlab {
namespace {

constexpr int kEarlierFailuresShown = 3;
// Counting cells is for matrices that someone could look through.
constexpr int64_t kMostCellsCounted = int64_t{1} << 20;

using Remarks = std::vector<Remark>;

std::string inElements(Bytes size, const ElementType& type) {
  return tr("account.elements", roundedText(size.asReal() / type.size().asReal(), 10), type.name());
}

std::string amountText(const Region& region, const ElementType& type) {
  if (region.height == 1 && region.depth == 1)
    return tr("account.flat", bytesText(region.width), inElements(region.width, type));
  std::string rows = counted("count.rows", region.height);
  if (region.depth > 1) rows = tr("account.slices_of", counted("count.slices", region.depth), rows);
  return tr("account.rows", rows, bytesText(region.width), inElements(region.width, type), bytesText(region.size()));
}

void noteOtherPitch(Remarks& remarks, const Plan& plan, const Access& access) {
  if (!access.buffer || access.region.height <= 1) return;
  const Bytes own = drawingLayout(plan, *access.buffer).pitch;
  if (access.region.pitch == own) return;
  remarks.push_back({Tone::Plain, tr("account.other_pitch", excerpt(plan.buffers[*access.buffer].name), bytesText(own),
                                     access.region.pitch)});
}

void noteUndefinedCells(Remarks& remarks, const Trace& trace, BufferId id) {
  const Buffer& buffer = trace.plan.buffers[id];
  const Layout layout = drawingLayout(trace.plan, id);
  const Bytes size = buffer.type.size();
  if (!trace.isAlive(id) || layout.rowBytes * layout.height * layout.depth > size * kMostCellsCounted) return;
  int64_t empty = 0;
  int64_t partial = 0;
  for (Bytes row; row < buffer.size; row = row + layout.pitch) {
    for (Bytes cell = row; cell + size <= std::min(row + layout.rowBytes, buffer.size); cell = cell + size) {
      const Bytes written = trace.buffers[id].contents.countWritten(cell, size);
      empty += written.isZero() ? 1 : 0;
      partial += !written.isZero() && written < size ? 1 : 0;
    }
  }
  const std::string name = excerpt(buffer.name);
  if (empty > 0) remarks.push_back({Tone::Aside, tr("account.never_written", name, counted("count.cells", empty))});
  if (partial > 0) remarks.push_back({Tone::Aside, tr("account.half_written", name, counted("count.cells", partial))});
}

void describeTransfer(Remarks& remarks, const Plan& plan, const Transfer& transfer) {
  const Region& region = transfer.to.region;
  if (region.isEmpty() || !transfer.from.buffer) {
    remarks.push_back({Tone::Plain, tr("account.nothing")});
    return;
  }
  remarks.push_back({Tone::Plain, tr("account.copied", amountText(region, plan.buffers[*transfer.from.buffer].type))});
  const auto isArray = [&](const Access& side) {
    return side.buffer && plan.buffers[*side.buffer].space == Space::Array;
  };
  if (isArray(transfer.from) || isArray(transfer.to)) {
    remarks.push_back({Tone::Aside, tr("account.array_layout")});
  } else if (region.height > 1) {
    remarks.push_back({Tone::Plain, tr("account.strides", bytesText(transfer.from.region.pitch), region.pitch)});
  }
}

void describeTexture(Remarks& remarks, const Texture& texture) {
  if (texture.resource == ResourceType::Linear) {
    remarks.push_back({Tone::Plain, tr("account.linear_memory")});
    return;
  }
  remarks.push_back(
      {Tone::Plain, texture.filter == Filter::Linear ? tr("account.filter_linear") : tr("account.filter_point")});
  bool isOverridden = false;
  for (size_t axis = 0; std::cmp_less(axis, texture.dimensions); ++axis) {
    isOverridden = isOverridden || effectiveAddressMode(texture, axis) != texture.addressModes.at(axis);
  }
  if (isOverridden) remarks.push_back({Tone::Plain, tr("account.acts_as_clamp")});
  const bool hasBorder = std::ranges::any_of(texture.border, [](float channel) { return channel != 0; });
  if (hasBorder && !isFloating(texture.resultType().scalar))
    remarks.push_back({Tone::Plain, tr("account.integer_border")});
}

void describeSuccess(Remarks& remarks, const Plan& plan, const PlannedStep& planned) {
  const auto say = [&](std::string text) { remarks.push_back({Tone::Plain, std::move(text)}); };
  if (const auto* allocation = planned.as<Allocation>()) {
    const Buffer& buffer = plan.buffers[allocation->buffer];
    say(tr("account.allocated", bytesText(buffer.size), excerpt(buffer.name)));
    if (buffer.isPitched) say(tr("account.padded", bytesText(buffer.layout.rowBytes), buffer.layout.pitch));
  } else if (const auto* release = planned.as<Release>()) {
    say(tr("account.freed", excerpt(plan.buffers[release->buffer].name)));
  } else if (const auto* transfer = planned.as<Transfer>()) {
    describeTransfer(remarks, plan, *transfer);
  } else if (const auto* fill = planned.as<Fill>(); fill != nullptr && fill->to.buffer) {
    say(tr("account.filled", hexText(fill->value, 2),
           amountText(fill->to.region, plan.buffers[*fill->to.buffer].type)));
  } else if (const auto* creation = planned.as<TextureCreation>()) {
    describeTexture(remarks, plan.textures[creation->texture]);
  } else if (const auto* fetch = planned.as<Fetch>(); fetch != nullptr && fetch->texture) {
    const Texture& texture = plan.textures[*fetch->texture];
    say(tr("account.fetched", counted("count.values", std::ssize(fetch->at.items())),
           excerpt(plan.buffers[texture.buffer].name)));
    describeTexture(remarks, texture);
  } else {
    say(tr("account.nothing"));
  }
}

}  // namespace

std::vector<Remark> accountOf(const Scene& scene, const Trace& trace, size_t step) {
  Remarks remarks;
  for (const std::string& disagreement : trace.disagreements) remarks.push_back({Tone::Alarm, disagreement});
  int failures = 0;
  for (size_t earlier = 0; earlier < step && failures < kEarlierFailuresShown; ++earlier) {
    const auto& problem = trace.plan.steps[earlier].verdict.problem;
    if (!problem) continue;
    ++failures;
    remarks.push_back({Tone::Alarm, tr("account.earlier", static_cast<int64_t>(earlier) + 1,
                                       trace.plan.steps[earlier].call().name, outcomeText(trace, earlier))});
    remarks.push_back({Tone::Plain, problem->message});
  }

  const PlannedStep& planned = trace.plan.steps[step];
  if (const auto* fetch = planned.as<Fetch>(); fetch != nullptr && !fetch->texture) {
    remarks.push_back({Tone::Aside, tr("account.nothing_to_fetch")});
    return remarks;
  }
  if (const auto& problem = planned.verdict.problem) {
    const std::string outcome = outcomeText(trace, step);
    remarks.push_back(
        {Tone::Alarm, trace.steps[step].succeeded ? tr("account.undefined", outcome) : tr("account.refused", outcome)});
    remarks.push_back({Tone::Plain, problem->message});
  } else {
    describeSuccess(remarks, trace.plan, planned);
    if (trace.steps[step].ranOn != trace.backend) remarks.push_back({Tone::Aside, outcomeText(trace, step)});
  }
  if (trace.steps[step].succeeded) {
    if (const auto* transfer = planned.as<Transfer>()) {
      noteOtherPitch(remarks, trace.plan, transfer->from);
      noteOtherPitch(remarks, trace.plan, transfer->to);
    }
    if (const auto written = planned.writtenBuffer()) noteUndefinedCells(remarks, trace, *written);
  }
  if (!scene.steps[step].note.empty()) remarks.push_back({Tone::Aside, scene.steps[step].note});
  if (!scene.source.empty()) remarks.push_back({Tone::Aside, tr("finding.source_ignored")});
  return remarks;
}

}  // namespace pitchlab
