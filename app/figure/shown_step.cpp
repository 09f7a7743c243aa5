#include "app/figure/shown_step.hpp"

#include <set>

#include "app/figure/figure_maker.hpp"
#include "app/figure/inside_step.hpp"
#include "app/figure/layout/figure_texts.hpp"
#include "app/figure/named_figures.hpp"
#include "app/view/launch/cell_access.hpp"
#include "app/view/traffic/traffic_board.hpp"
#include "core/analysis/compare/comparison_text.hpp"
#include "core/analysis/findings/classic_mistakes.hpp"
#include "core/analysis/stepping/positions.hpp"
#include "core/base/turns.hpp"
#include "core/document/subject_running.hpp"
#include "core/scene/cell_name.hpp"

namespace pitchlab {
namespace {

const Pane* findPane(const Subject& subject, std::string_view name) {
  const auto found = std::ranges::find_if(subject.panes, [&](const Pane& pane) {
    return pane.buffer && subject.plan().buffers[*pane.buffer].name == name;
  });
  return found == subject.panes.end() ? nullptr : &*found;
}

const Pane& paneNamed(const Subject& subject, std::string_view name) {
  if (const Pane* pane = findPane(subject, name)) return *pane;
  std::vector<std::string> names;
  for (const BufferId id : subject.shownBuffers()) names.push_back(excerpt(subject.plan().buffers[id].name));
  throw InputError(names.empty() ? tr("figure.no_buffers", excerpt(name))
                                 : tr("figure.not_on_show", excerpt(name), listed(names)));
}

// By its label in the form, or by its field in the scene.
Slot argumentNamed(const Subject& subject, const std::string& name) {
  std::vector<std::string> labels;
  const Step& step = subject.request.scene.steps[subject.request.step];
  for (const Parameter& parameter : step.call->parameters) {
    if (parameter.isForDrawing() || step.field(parameter.path).empty()) continue;
    if (parameter.label() == name || parameter.path == name) return parameter.slot;
    labels.push_back(parameter.label());
  }
  throw InputError(tr("figure.no_argument", excerpt(name), listed(labels)));
}

// Passes over a crop or a pick that does not suit the subject.
View viewOf(const Subject& subject, const FigureSpec& spec) {
  View view;
  view.cameras.fill({spec.zoom, {}});
  view.radix = spec.radix;
  view.hidesResult = spec.hidesResult;
  view.foldsPadding = spec.foldsPadding;
  view.showsHandles = view.showsTooltip = false;
  view.showsMap = spec.panels.has(FigurePanel::Map);
  view.showsStrip = spec.panels.has(FigurePanel::Strip);
  view.showsDimensions = spec.panels.has(FigurePanel::Dimensions);
  view.threads.colouring = spec.colouring;
  if (showsTraffic(subject, spec.traffic)) view.traffic = spec.traffic;
  view.threads.scope = spec.scope;
  view.threads.standIn = standInFor(subject.findings());
  view.threads.picked = threadIn(subject.launch(), spec.picked);
  for (const auto& [name, crop] : spec.crops) {
    const Pane* pane = findPane(subject, name);
    if (pane == nullptr) continue;
    const Cell whole{divideUp(pane->rowEnd, pane->type.size()), pane->rows()};
    const Cell size{std::min(crop.size.column, whole.column - crop.first.column),
                    std::min(crop.size.row, whole.row - crop.first.row)};
    if (size.column > 0 && size.row > 0) view.crops[pane->matrix().buffer] = {crop.first, size};
  }
  return view;
}

void checkTraffic(const Subject& subject, const TrafficView& wanted) {
  std::set<size_t> steps(wanted.beside.begin(), wanted.beside.end());
  steps.insert(subject.request.step);
  if (steps.size() > kMostLaunchesSideBySide)
    throw InputError(tr("traffic.too_many", int64_t{kMostLaunchesSideBySide}));
  for (const size_t step : steps) {
    if (trafficAt(wholeTraceOf(subject).launches, step) == nullptr || subject.isSideBySide())
      throw InputError(tr("traffic.needs_launch", static_cast<int64_t>(step) + 1));
  }
  const LineTraffic* chosen = chosenLineOf(*trafficOnShow(subject), wanted);
  if (wanted.line > 0 && (chosen == nullptr || chosen->line() != wanted.line))
    throw InputError(tr("traffic.no_such_line", wanted.line));
}

// Refuses the choices that viewOf and the run pass over. Only the figure's own step is held to them, since its partner
// may well lack a buffer or a thread.
void checkChoices(const ShownStep& shown, const FigureSpec& spec) {
  const Subject& subject = *shown.subject;
  for (const auto& [name, crop] : spec.crops) {
    if (!shown.view.crops.contains(paneNamed(subject, name).matrix().buffer))
      throw InputError(tr("figure.crop_outside", excerpt(name)));
  }
  if (spec.traffic.isOpen) checkTraffic(subject, spec.traffic);
  if (spec.picked && !shown.view.threads.picked) throw InputError(tr("figure.no_such_thread"));
  if ((spec.probe || spec.allAddressModes) && !subject.showsFetch()) throw InputError(tr("figure.needs_fetch"));
  if (spec.rowsDone && *spec.rowsDone > subject.rows.count)
    throw InputError(tr("figure.too_many_rows", subject.rows.count));
  if (const CellComparison* comparison = subject.comparison(); comparison != nullptr && !comparison->problem.empty())
    throw InputError(headlineOf(*comparison));
  if (!spec.sideBySide) return;
  for (const std::string& name : *spec.sideBySide) paneNamed(subject, name);
}

// Checks what the figure names, and finds its hovered cell and its callouts.
ShownStep withCallouts(ShownStep shown, const FigureSpec& spec) {
  const Subject& subject = *shown.subject;
  checkChoices(shown, spec);
  shown.hoveredShared = sharedCellNamed(subject, shown.view.threads.inside, spec.hover);
  if (!spec.hover.empty() && !shown.hoveredShared) shown.hovered = cellNamed(subject, spec.hover);
  for (const Callout& callout : spec.callouts) {
    PlacedCallout& placed = shown.callouts.emplace_back();
    placed.text = callout.text;
    if (callout.isArgument) placed.argument = argumentNamed(subject, callout.target);
    if (!callout.isArgument) placed.cell = cellNamed(subject, callout.target);
  }
  return shown;
}

// Runs the blocks of the picked thread and of the hovered cell again, for their accesses.
void inspectBlocks(ShownStep& shown, const std::stop_token& stop) {
  const Subject& subject = *shown.subject;
  if (!subject.hasThreads() || shown.view.traffic.isOpen) return;
  ThreadView& threads = shown.view.threads;
  const auto inspect = [&](int64_t block) {
    if (threads.detailOf(block) == nullptr)
      threads.details.push_back(std::make_shared<const BlockDetail>(inspectBlock(subject.trace(), block, stop)));
  };
  inspect(threads.focus().block);
  if (!shown.hovered) return;
  if (const auto access = lastAccessTo(subject, shown.hovered->buffer, shown.hovered->offset))
    inspect(access->thread.block);
}

// The first of the step's classic mistakes that gives a finding of that kind.
Mistake mistakeOf(const Subject& subject, const std::string& kind) {
  std::vector<Mistake> mistakes =
      mistakesFor(subject.request.scene, required(planScene(subject.request.scene)), subject.request.step);
  if (mistakes.empty()) throw InputError(tr("figure.no_mistakes"));
  std::vector<std::string_view> kinds;
  for (const Mistake& mistake : mistakes) {
    if (nameOf(mistake.kind) == kind) return mistake;
    if (std::ranges::count(kinds, nameOf(mistake.kind)) == 0) kinds.push_back(nameOf(mistake.kind));
  }
  throw InputError(tr("figure.not_among", excerpt(kind), listed({kinds.begin(), kinds.end()})));
}

}  // namespace

ByteAddress cellNamed(const Subject& subject, std::string_view name) {
  const auto [buffer, indices] = parseCellName(name);
  const Pane& pane = paneNamed(subject, buffer);
  const int64_t columns = divideUp(pane.rowEnd, pane.type.size());
  Cell cell{indices.back(), indices.size() > 1 ? indices[indices.size() - 2] : 0};
  // A single index may run on into later rows.
  const bool isInside = indices.size() == 1 || (cell.column < columns && cell.row < pane.layout.height);
  if (indices.size() == 3) cell.row = saturatingAdd(cell.row, saturatingMultiply(indices.front(), pane.layout.height));
  const Bytes offset = pane.matrix().offsetOf(cell);
  if (!isInside || offset >= pane.size)
    throw InputError(tr("figure.cell_outside", excerpt(name), pane.rows(), pane.matrix().columns));
  return {pane.matrix().buffer, offset};
}

bool ShownStep::isWrong() const {
  return subject->diagnosis->worstAt(subject->request.step).value_or(Severity::Note) != Severity::Note;
}

std::shared_ptr<const BlockSteps> FigureMaker::stepsOf(const Subject& subject, int64_t block) {
  if (!lastBlock_.steps || lastBlock_.steps->detail.block != block || lastBlock_.request != subject.request)
    lastBlock_ = {subject.request,
                  std::make_shared<const BlockSteps>(stepsOfBlock(subject, block, *backends_.compiler, stop_))};
  return lastBlock_.steps;
}

ShownStep FigureMaker::run(const Scene& scene, const FigureSpec& spec) {
  if (scene.steps.empty()) throw InputError(tr("figure.no_steps"));
  if (spec.step >= scene.steps.size()) throw InputError(tr("figure.no_such_step", std::ssize(scene.steps)));
  SubjectRequest request{scene, spec.step, spec.probe, spec.allAddressModes, spec.rowsDone, spec.sideBySide};
  request.expectation = spec.expectation;
  request.colourRange = spec.colourRange;
  request.scene.sourceDraft.reset();
  std::shared_ptr<const Diagnosis>& known = diagnoses_[spec.language];
  auto subject = std::make_shared<const Subject>(required(runSubject(request, backends_, known, stop_)));
  letWindowDraw();
  if (stop_.stop_requested()) throw InputError(tr("figure.stopped"));
  if (const auto failure = whyNotBuildable(subject->plan())) throw InputError(failure->message);
  known = subject->diagnosis;
  ShownStep shown{subject, viewOf(*subject, spec)};
  lookInside(shown, spec, [&](int64_t block) { return stepsOf(*subject, block); });
  shown.heading = shown.isWrong() ? tr("figure.wrong") : tr("figure.right");
  return shown;
}

std::vector<ShownStep> FigureMaker::shownStepsOf(const Scene& scene, const FigureSpec& spec) {
  const FigureScope scope(spec);
  std::vector<ShownStep> shownSteps{withCallouts(run(scene, spec), spec)};
  const std::shared_ptr<const Subject> own = shownSteps.front().subject;
  FigureSpec other = spec;
  // A partner's block may take another way.
  other.moment = other.why = "";
  if (spec.showsFix) {
    // A program's kernels stay as they were recorded.
    const auto finding = std::ranges::find_if(own->findings(), [&](const Finding& each) {
      return each.fix && (!scene.recording || !each.fix->splices.empty());
    });
    if (finding == own->findings().end()) throw InputError(tr("figure.no_fix"));
    const Change fix = finding->fix.value_or(Change());
    // A fix may add or remove steps before this one.
    other.step = std::max<size_t>(fix.placeOf(spec.step).second, 1) - 1;
    shownSteps.push_back(run(fix.appliedTo(scene), other));
    shownSteps.back().heading = tr("place.field", tr("figure.mended"), fix.label);
  } else if (!spec.mistake.empty()) {
    const Mistake mistake = mistakeOf(*own, spec.mistake);
    other.step = mistake.step;
    shownSteps.insert(shownSteps.begin(), run(mistake.scene, other));
    shownSteps.front().heading = tr("place.field", tr("figure.wrong"), tr(mistake.key));
  } else if (!spec.beside.empty()) {
    other = required(readFigure(scene, spec.beside));
    other.panels = spec.panels;
    other.language = spec.language;
    shownSteps.push_back(withCallouts(run(scene, other), other));
    // "Wrong" and "Right" do not tell two apart that are both the one or the other.
    if (shownSteps[0].isWrong() == shownSteps[1].isWrong()) {
      for (ShownStep& shown : shownSteps) shown.heading = numberedTitleOf(scene, shown.subject->request.step);
    }
    if (other.title) shownSteps.back().heading = *other.title;
  }
  // Callouts are numbered through both steps.
  int number = 0;
  for (ShownStep& shown : shownSteps) {
    inspectBlocks(shown, stop_);
    for (PlacedCallout& callout : shown.callouts) callout.number = ++number;
  }
  return shownSteps;
}

}  // namespace pitchlab
