#include "core/analysis/subject/subject_building.hpp"

#include <algorithm>
#include <set>

#include "core/analysis/account/describe.hpp"
#include "core/analysis/compare/comparison_text.hpp"
#include "core/base/text.hpp"
#include "core/edit/sampling_grid.hpp"
#include "core/engine/algebra/formula.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/engine/texture/texture_unit.hpp"

namespace pitchlab {
namespace {

// What to say in place of the account, while a copy or a memset is shown row by row.
std::string rowText(const Subject& subject, int64_t done) {
  const RowsOfStep& rows = subject.rows;
  const Access* written = subject.planned().access(Side::Destination);
  if (done == 0 || written == nullptr || rows.count == 0)
    return tr("account.before_rows", counted("count.rows", rows.count));
  const auto place = [&](const Access& access) {
    const std::string& name = subject.plan().buffers[access.buffer.value_or(0)].name;
    return tr("account.byte_of", rows.row(access.region, done - 1).offset, excerpt(name));
  };
  const std::string size = bytesText(rows.row(written->region, done - 1).width);
  const Access* read = subject.planned().access(Side::Source);
  if (read == nullptr) return tr("account.row_filled", done, rows.count, size, place(*written));
  return tr("account.row_copied", done, rows.count, size, place(*read), place(*written));
}

// The latest buffer of that name.
Pane paneNamed(const Trace& trace, const std::string& name) {
  std::optional<BufferId> latest;
  for (BufferId id = 0; id < trace.plan.buffers.size(); ++id) {
    if (trace.plan.buffers[id].name == name) latest = id;
  }
  Pane pane = paneOf(trace.plan, trace.launches, Side::Neither, latest);
  pane.name = excerpt(name);
  return pane;
}

Pane textureSourcePane(const Plan& plan, const LaunchReports& launches, size_t textureStep) {
  const PlannedStep& planned = plan.steps[textureStep];
  if (const auto* creation = planned.as<TextureCreation>()) {
    if (auto pane = texelPane(plan, launches, plan.textures[creation->texture])) return *pane;
  }
  // Without texels to show, the pane has the memory that the call names.
  const bool onArray = isArrayResource(planned.arguments.choice<ResourceType>({Role::ResourceType}));
  return paneOf(plan, launches, Side::Source,
                planned.arguments.pointer(onArray ? Role::Array : Role::Pointer, Side::Source).buffer);
}

Pane accessPane(const Plan& plan, const LaunchReports& launches, Side side, const Access& access) {
  Pane pane = paneOf(plan, launches, side, access.buffer);
  pane.touched = access.region;
  return pane;
}

Pane resultPane(const Plan& plan, const LaunchReports& launches, size_t fetchStep) {
  const auto& fetch = std::get<Fetch>(plan.steps[fetchStep].operation);
  Pane pane = paneOf(plan, launches, Side::Destination, fetch.result);
  if (fetch.isDefined) pane.sampled = fetch.texture;
  return pane;
}

// What the step makes, or else what it reads and then what it writes.
std::vector<Pane> panesOfEffects(const Plan& plan, const LaunchReports& launches, size_t step) {
  const Effects effects = effectsOf(plan, step);
  if (const auto made = effects.makes ? effects.makes : levelNamedBy(plan.steps[step], plan))
    return {paneOf(plan, launches, Side::Source, made)};
  std::vector<Pane> panes;
  panes.reserve(effects.reads.size() + effects.writes.size());
  for (const Access& read : effects.reads) panes.push_back(accessPane(plan, launches, Side::Source, read));
  for (const Access& written : effects.writes) panes.push_back(accessPane(plan, launches, Side::Destination, written));
  if (!panes.empty()) return panes;

  // A free and a refused allocation are still about one buffer. Any other call gets an empty pane with its name.
  const CallInfo& call = plan.steps[step].call();
  if (call.family == Family::Release || call.family == Family::Allocate) {
    const auto buffer = plan.steps[step].arguments[call.parameters.front().slot].pointer.buffer;
    return {paneOf(plan, launches, Side::Destination, buffer)};
  }
  panes.emplace_back().name = call.name;
  return panes;
}

// The operands, and then the result. What the result held before is not shown.
std::vector<Pane> algebraPanes(const Plan& plan, const LaunchReports& launches, size_t step) {
  const Formula formula = formulaOf(plan.steps[step].arguments);
  std::vector<Pane> panes;
  std::set shown{formula.result.pointer.buffer};
  for (const auto& operand : {formula.first, formula.second, formula.addend}) {
    if (operand && operand->pointer.buffer && shown.insert(operand->pointer.buffer).second)
      panes.push_back(accessPane(plan, launches, Side::Source, operand->access()));
  }
  panes.push_back(accessPane(plan, launches, Side::Destination, formula.result.access()));
  return panes;
}

std::vector<Pane> choosePanes(const Subject& subject, const SubjectScene& ran) {
  const Trace& trace = subject.trace();
  const size_t step = subject.request.step;
  const Family family = subject.planned().call().family;
  if (const auto& names = subject.request.sideBySide)
    return {paneNamed(trace, names->front()), paneNamed(trace, names->back())};
  if (family == Family::CreateTexture) return {textureSourcePane(trace.plan, trace.launches, step)};
  if (const Launch* launch = subject.launch()) return launchPanes(subject, *launch);
  if (family == Family::LinearAlgebra) return algebraPanes(trace.plan, trace.launches, step);
  if (family != Family::Fetch) return panesOfEffects(trace.plan, trace.launches, step);
  std::vector panes{textureSourcePane(trace.plan, trace.launches, textureStepOf(ran.scene, step).value_or(step))};
  if (ran.modeSteps.empty()) panes.push_back(resultPane(trace.plan, trace.launches, step));
  for (const size_t modeStep : ran.modeSteps) panes.push_back(resultPane(trace.plan, trace.launches, modeStep));
  return panes;
}

// Looking at many cells takes long, so bytes that have not changed keep their range, and so do pending ones.
ValueRange ownRangeOf(Pane& pane, const Subject& subject, const Subject* earlier) {
  const BufferId id = pane.matrix().buffer;
  const BufferState& state = subject.trace().buffers[id];
  for (const Pane& before : earlier != nullptr ? std::span(earlier->panes) : std::span<const Pane>()) {
    if (before.buffer == id && before.ownRange && before.layout == pane.layout && before.start == pane.start &&
        (state.isPending || earlier->trace().buffers[id].serial == state.serial))
      return pane.ownRange.emplace(*before.ownRange);
  }
  return pane.ownRange.emplace(valueRangeOf(pane.matrix(), pane.type, state.contents));
}

// A pane takes the range of the first one where it can, so that equal values get equal colours on both sides.
void setRange(Pane& pane, Subject& subject, const Subject* earlier) {
  Pane& source = subject.panes.front();
  const ValueRange first = source.range;
  if (pane.sampled && subject.plan().textures[*pane.sampled].readMode == ReadMode::NormalizedFloat) {
    const double unit = largestInteger(source.type.scalar);
    pane.range = {first.low / unit, first.high / unit};
  } else if (&pane == &source || !source.buffer || source.type.scalar != pane.type.scalar) {
    pane.range = ownRangeOf(pane, subject, earlier);
  } else if (subject.isSideBySide()) {
    // Either of the two may have the wider range.
    const ValueRange own = ownRangeOf(pane, subject, earlier);
    source.range = pane.range = {std::min(first.low, own.low), std::max(first.high, own.high)};
  } else if (subject.launch() != nullptr || subject.planned().as<LinearAlgebra>() != nullptr) {
    // A kernel's results may be of another size altogether.
    const ValueRange own = ownRangeOf(pane, subject, earlier);
    const bool isInside = own.low >= first.low && own.high <= first.high;
    pane.range = isInside && (own.high - own.low) * 4 > first.high - first.low ? first : own;
  } else {
    pane.range = first;
  }
}

// For a pane without a buffer: what the call names in its place.
std::string missingName(const Scene& scene, size_t index, Side side) {
  const Step& step = scene.steps[index];
  if (step.call->family == Family::Allocate) return excerpt(step.field("name"));
  if (step.call->family != Family::Fetch) return objectName(step, side);
  return objectName(scene.steps[textureStepOf(scene, index).value_or(index)], side);
}

std::string whyNoMemory(const Subject& subject) {
  if (subject.isSideBySide()) return tr("pane.not_alive");
  if (const auto* choice = subject.planned().as<DeviceChoice>()) return tr("pane.current_device", choice->device);
  if (subject.planned().call().family == Family::Order) return tr("order.no_bytes");
  if (effectsOf(subject.plan(), subject.request.step).frees) return tr("pane.freed");
  if (subject.launch() != nullptr) return subject.plan().module ? tr("pane.no_buffer") : tr("pane.no_source");
  return subject.verdict().problem ? tr("pane.no_memory") : tr("pane.empty");
}

void describe(Pane& pane, const Subject& subject, const SubjectScene& ran) {
  if (!pane.buffer) {
    if (pane.name.empty()) pane.name = missingName(ran.scene, subject.request.step, pane.side);
    pane.caption = whyNoMemory(subject);
    return;
  }
  pane.caption = bufferSummary(subject.trace(), *pane.buffer, pane.layout);
  if (const Launch* launch = subject.launch()) pane.threads = threadGridOn(pane, *launch, subject.report());
  if (ran.modeSteps.empty() || !pane.sampled) return;
  const Texture& texture = subject.plan().textures[*pane.sampled];
  pane.name = addressModeName(texture.addressModes[0]);
  pane.caption = effectiveAddressMode(texture, 0) == texture.addressModes[0] ? "" : tr("pane.acts_as_clamp");
}

// From its step on, a failed one is in the account as a finding.
void tellOfComparison(Subject& subject) {
  const CellComparison* comparison = subject.comparison();
  if (comparison == nullptr || comparison->wrong > 0) return;
  const Remark remark{comparison->isClean() ? Tone::Plain : Tone::Alarm,
                      sentences({headlineOf(*comparison), detailsOf(*comparison)})};
  const auto isNews = [](const Remark& each) { return each.tone == Tone::Alarm; };
  subject.account.insert(std::ranges::find_if_not(subject.account, isNews), remark);
}

}  // namespace

void describeSubject(Subject& subject, const SubjectScene& ran, const Subject* earlier) {
  subject.texture = ran.texture;
  subject.probe = ran.probe;
  subject.probeStep = ran.probeStep;
  subject.rows = rowsOfStep(subject.plan(), subject.request.step);
  subject.panes = choosePanes(subject, ran);
  for (Pane& pane : subject.panes) {
    describe(pane, subject, ran);
    if (pane.buffer) setRange(pane, subject, earlier);
  }
  for (Pane& pane : subject.panes) pane.range = subject.request.colourRange.value_or(pane.range);
  subject.account = accountOf(ran.scene, subject.trace(), subject.request.step, subject.diagnosis->findings);
  tellOfComparison(subject);
  if (const auto done = subject.request.rowsDone) subject.account = {{Tone::Plain, rowText(subject, *done)}};
  if (!subject.run.gpuFailure.empty())
    subject.account.insert(subject.account.begin(), {Tone::Alarm, tr("gpu.fell_back", subject.run.gpuFailure)});
}

}  // namespace pitchlab
