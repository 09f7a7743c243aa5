#include "core/analysis/account/account.hpp"

#include <algorithm>
#include <functional>

#include "core/analysis/account/algebra_account.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/analysis/account/launch_account.hpp"
#include "core/analysis/account/order_account.hpp"
#include "core/analysis/traffic/traffic_text.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"
#include "core/edit/sampling_grid.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/engine/texture/texture_unit.hpp"

namespace pitchlab {
namespace {

constexpr int kEarlierFailuresShown = 3;
// Counting cells is for matrices that someone could look through.
constexpr int64_t kMostCellsCounted = int64_t{1} << 20;

using Remarks = std::vector<Remark>;

std::string inElements(Bytes size, const ElementType& type) {
  return tr("account.elements", roundedText(size.asReal() / type.size().asReal(), 10), type.name());
}

// A region's size in rows, bytes and elements.
std::string amountText(const Region& region, const ElementType& type) {
  if (region.height == 1 && region.depth == 1)
    return tr("account.flat", bytesText(region.width), inElements(region.width, type));
  std::string rows = counted("count.rows", region.height);
  if (region.depth > 1) rows = tr("account.slices_of", counted("count.slices", region.depth), rows);
  return tr("account.rows", rows, bytesText(region.width), inElements(region.width, type), bytesText(region.size()));
}

// Counts the cells that are still unwritten, or written only in part.
void noteUndefinedCells(Remarks& remarks, const Trace& trace, BufferId id) {
  const Buffer& buffer = trace.plan.buffers[id];
  const Layout layout = drawingLayout(trace, id);
  const Bytes size = buffer.type.size();
  if (!trace.isAlive(id) || trace.buffers[id].isPending ||
      layout.rowBytes * layout.rowCount() > size * kMostCellsCounted)
    return;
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

// For results that a GPU may compute slightly differently, or differently from run to run.
void noteUncertainty(Remarks& remarks, const Trace& trace, BufferId id) {
  const Contents& contents = trace.buffers[id].contents;
  const Uncertainty uncertainty = contents.uncertaintyIn(Bytes(0), contents.size());
  const std::string name = excerpt(trace.plan.buffers[id].name);
  if (uncertainty.isApproximate) remarks.push_back({Tone::Aside, tr("account.approximate", name)});
  if (uncertainty.isVarying) remarks.push_back({Tone::Aside, tr("account.varying", name)});
}

// How much was copied, and for rows outside arrays, how far apart they lie on each side.
void describeTransfer(Remarks& remarks, const Plan& plan, const Transfer& transfer) {
  const Region& region = transfer.to.region;
  if (region.isEmpty() || !transfer.from.buffer || !transfer.to.buffer) {
    remarks.push_back({Tone::Plain, tr("account.nothing")});
    return;
  }
  const Buffer& from = plan.buffers[*transfer.from.buffer];
  const Buffer& to = plan.buffers[*transfer.to.buffer];
  const std::string amount = amountText(region, from.type);
  remarks.push_back({Tone::Plain, tr("account.copied", amount, excerpt(from.name), excerpt(to.name))});
  if (from.space == Space::Array || to.space == Space::Array) {
    remarks.push_back({Tone::Aside, tr("account.array_layout")});
  } else if (region.height > 1) {
    remarks.push_back({Tone::Plain, tr("account.strides", bytesText(transfer.from.region.pitch), region.pitch)});
    if (region.depth > 1)
      remarks.push_back(
          {Tone::Plain, tr("account.slice_strides", bytesText(transfer.from.region.slicePitch), region.slicePitch)});
  }
}

// How it samples, including the settings that have no effect.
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
  if (!fetchFor(texture)) remarks.push_back({Tone::Plain, tr("arrays.sampled_by", functionFor(texture))});
  const bool hasBorder = std::ranges::any_of(texture.border, [](float channel) { return channel != 0; });
  if (hasBorder && !isFloating(texture.resultType().scalar))
    remarks.push_back({Tone::Plain, tr("account.integer_border")});
}

const char* allocationKey(Space space) {
  if (space == Space::Host) return "account.allocated_host";
  if (space == Space::Pinned) return "account.allocated_pinned";
  return space == Space::Array ? "account.allocated_array" : "account.allocated_device";
}

void describeAllocation(Remarks& remarks, const Buffer& buffer) {
  std::string text = tr(allocationKey(buffer.space), bytesText(buffer.size), excerpt(buffer.name));
  if (buffer.values.form == Values::Form::Unwritten) text = sentences({text, tr("account.holds_nothing")});
  remarks.push_back({Tone::Plain, text});
  if (buffer.isMipmapped()) remarks.push_back({Tone::Plain, tr("arrays.has_levels", std::ssize(buffer.levels) - 1)});
  if (!buffer.isPitched) return;
  const Layout& rows = buffer.layout;
  remarks.push_back({Tone::Plain, tr(rows.pitch > rows.rowBytes ? "account.padded" : "account.not_padded",
                                     bytesText(rows.rowBytes), rows.pitch)});
}

std::string fillSummary(const PlannedStep& planned, const Fill& fill, const Buffer& buffer) {
  const std::string amount = amountText(fill.to.region, buffer.type);
  if (planned.call().id == CallId::HostWrite) return tr("account.host_wrote", excerpt(buffer.name), amount);
  return tr(fill.pattern.items().empty() ? "account.filled" : "account.repeated", fillText(planned),
            excerpt(buffer.name), amount);
}

// For a step that has no words of its own: what it frees, or else which buffers it writes.
std::string effectsSummary(const Plan& plan, size_t step) {
  const Effects effects = effectsOf(plan, step);
  if (effects.frees) return tr("account.freed", excerpt(plan.buffers[*effects.frees].name));
  std::vector<std::string> written;
  for (const Access& access : effects.writes) {
    if (access.buffer && !access.region.isEmpty()) written.push_back(excerpt(plan.buffers[*access.buffer].name));
  }
  if (written.empty() || plan.steps[step].verdict.problem) return tr("account.nothing");
  return tr("history.copied", listed(written), plan.steps[step].call().name);
}

// Each remark keeps its finding's index, so that the window can offer the fix beside it.
void addFindings(Remarks& remarks, const std::vector<Finding>& findings,
                 const std::function<bool(const Finding&)>& isWanted) {
  for (size_t i = 0; i < findings.size(); ++i) {
    if (isWanted(findings[i])) remarks.push_back({Tone::Plain, findings[i].message, i});
  }
}

// How a step that has a problem ends.
std::string failureText(const Trace& trace, size_t step) {
  using enum Status;
  const Verdict& verdict = trace.verdict(step);
  const std::string outcome = outcomeText(trace, step);
  if (trace.steps[step].succeeded) return tr("account.undefined", outcome);
  if (verdict.status == Unfinished) return tr("account.unfinished");
  if (isKernelFault(verdict.status)) return tr("account.faulted", outcome);
  return tr(verdict.mayWritePartly ? "account.refused_midway" : "account.refused", outcome);
}

// An earlier mistake may be why this step shows what it does.
void addEarlierFindings(Remarks& remarks, const Plan& plan, size_t step, const std::vector<Finding>& findings) {
  int shown = 0;
  for (const Finding& earlier : findings) {
    if (!earlier.step || *earlier.step >= step || earlier.severity == Severity::Note) continue;
    if (++shown > kEarlierFailuresShown) return;
    const std::string text = tr("account.earlier_finding", static_cast<int64_t>(*earlier.step) + 1,
                                plan.steps[*earlier.step].call().name, earlier.message);
    remarks.push_back({earlier.severity == Severity::Error ? Tone::Alarm : Tone::Plain, text});
  }
}

// Whether the step may show host bytes that were left out when the scene was saved.
bool showsOmittedBytes(const Scene& scene, const Trace& trace, size_t step) {
  const auto lacksBytes = [](const Step& each) { return !each.values.omitted.items().empty(); };
  const auto isOnHost = [&](const Access& read) {
    return read.buffer && trace.plan.buffers[*read.buffer].space == Space::Host;
  };
  const bool readsHost = std::ranges::any_of(effectsOf(trace.plan, step, trace.launches.at(step)).reads, isOnHost);
  return lacksBytes(scene.steps[step]) || (readsHost && std::ranges::any_of(scene.steps, lacksBytes));
}

}  // namespace

std::vector<Remark> summaryOf(const Trace& trace, size_t step) {
  const Plan& plan = trace.plan;
  const PlannedStep& planned = plan.steps[step];
  Remarks remarks;
  const auto say = [&](std::string text) { remarks.push_back({Tone::Plain, std::move(text)}); };
  if (const auto id = levelNamedBy(planned, plan)) {
    const Buffer& level = plan.buffers[*id];
    say(tr("arrays.named_level", level.level, excerpt(plan.buffers[level.mipmap.value_or(*id)].name)));
  } else if (const auto* allocation = planned.as<Allocation>()) {
    describeAllocation(remarks, plan.buffers[allocation->buffer]);
  } else if (const auto* transfer = planned.as<Transfer>()) {
    describeTransfer(remarks, plan, *transfer);
  } else if (const auto* fill = planned.as<Fill>(); fill != nullptr && fill->to.buffer && !fill->to.region.isEmpty()) {
    say(fillSummary(planned, *fill, plan.buffers[*fill->to.buffer]));
  } else if (const auto* choice = planned.as<DeviceChoice>()) {
    say(tr("account.device", choice->device));
  } else if (const auto* creation = planned.as<TextureCreation>()) {
    const Texture& made = plan.textures[creation->texture];
    const std::string memory = excerpt(plan.buffers[made.buffer].name);
    say(made.isSurface ? tr("arrays.made_surface", memory, made.texel.name()) : tr("account.texture", memory));
    if (!made.isSurface) describeTexture(remarks, made);
  } else if (const auto* fetch = planned.as<Fetch>(); fetch != nullptr && fetch->texture) {
    const Texture& texture = plan.textures[*fetch->texture];
    say(tr("account.fetched", counted("count.values", std::ssize(fetch->at.items())),
           excerpt(plan.buffers[texture.buffer].name)));
    describeTexture(remarks, texture);
  } else if (const auto* launch = planned.as<Launch>(); launch != nullptr && launch->kernel != nullptr) {
    remarks = summaryOfLaunch(plan, *launch, trace.launches.at(step));
    if (const std::optional<float>& time = trace.steps[step].milliseconds) say(tr("traffic.took", durationText(*time)));
  } else if (planned.as<LinearAlgebra>() != nullptr) {
    return summaryOfAlgebra(plan, step);
  } else if (planned.call().family == Family::Order) {
    say(summaryOfOrdering(plan, step));
  } else {
    say(effectsSummary(plan, step));
  }
  return remarks;
}

std::vector<Remark> accountOf(const Scene& scene, const Trace& trace, size_t step,
                              const std::vector<Finding>& findings) {
  Remarks remarks;
  for (const std::string& disagreement : trace.disagreements) remarks.push_back({Tone::Alarm, disagreement});
  const PlannedStep& planned = trace.plan.steps[step];
  const auto* fetch = planned.as<Fetch>();
  if (fetch != nullptr && !fetch->texture) {
    // The texture's creation is the step that matters.
    const size_t creation = textureStepOf(scene, step).value_or(step);
    remarks.push_back({Tone::Alarm, tr("account.earlier", static_cast<int64_t>(creation) + 1,
                                       trace.plan.steps[creation].call().name, outcomeText(trace, creation))});
    addFindings(remarks, findings, [&](const Finding& finding) { return finding.step == creation; });
    remarks.push_back({Tone::Aside, tr("account.nothing_to_fetch")});
    return remarks;
  }

  // What went wrong comes first, then what the step did, and then the lesser findings.
  if (trace.verdict(step).problem) remarks.push_back({Tone::Alarm, failureText(trace, step)});
  addFindings(remarks, findings,
              [&](const Finding& finding) { return finding.step == step && finding.severity != Severity::Note; });
  if (!trace.verdict(step).problem) {
    std::ranges::move(summaryOf(trace, step), std::back_inserter(remarks));
    if (std::string queued = queuingText(trace.plan, step); !queued.empty())
      remarks.push_back({Tone::Aside, std::move(queued)});
    if (trace.steps[step].ranOn != trace.backend || planned.needsSecondDevice)
      remarks.push_back({Tone::Aside, outcomeText(trace, step)});
  }
  addEarlierFindings(remarks, trace.plan, step, findings);
  addFindings(remarks, findings, [&](const Finding& finding) {
    return !finding.step || (finding.step == step && finding.severity == Severity::Note);
  });
  // What the picture shows of the memory that the step changed.
  for (const BufferId id : trace.steps[step].succeeded ? trace.buffersChangedAt(step) : std::vector<BufferId>()) {
    noteUndefinedCells(remarks, trace, id);
    if (trace.launches.at(step) != nullptr || planned.as<LinearAlgebra>() != nullptr)
      noteUncertainty(remarks, trace, id);
  }
  if (showsOmittedBytes(scene, trace, step)) remarks.push_back({Tone::Aside, tr("account.omitted")});
  if (!scene.steps[step].note.empty()) remarks.push_back({Tone::Aside, scene.steps[step].note});
  return remarks;
}

}  // namespace pitchlab
