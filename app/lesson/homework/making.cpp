#include "app/lesson/homework/making.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "app/figure/figure_spec.hpp"
#include "app/lesson/homework/marking.hpp"
#include "app/lesson/homework/solution.hpp"
#include "app/lesson/homework/test_inputs.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/run/run_scene.hpp"
#include "core/scene/scene_file.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

// Work may take this many times what the solution takes, and always the least.
constexpr int64_t kInstructionsFactor = 100;
constexpr int64_t kLeastInstructions = 10'000'000;
constexpr int64_t kMemoryFactor = 8;
constexpr Bytes kLeastMemory{int64_t{64} << 20};
constexpr Bytes kMostMemoryOfSolution{int64_t{64} << 20};

constexpr int kMostPoints = 10'000;

using BufferNames = std::set<std::string>;

void completeSizes(AssignmentDraft& draft) {
  if (draft.shown.empty()) {
    ProblemSize& own = draft.shown.emplace_back(draft.hidden.empty() ? ProblemSize() : draft.hidden.front());
    for (Define& define : own) {
      const auto value = Variables(draft.scene.defines).tryEvaluate(define.name);
      define.expression = value ? std::to_string(*value) : throw InputError(tr("assign.needs_shown"));
    }
  }
  if (draft.hidden.empty() && !draft.keepsInputs) draft.hidden = {draft.shown.front()};
  if (draft.shown.size() + draft.hidden.size() > kMostSizesOfAssignment)
    throw InputError(tr("assign.too_many_sizes", int64_t{kMostSizesOfAssignment}));
  for (const std::vector<ProblemSize>* sizes : {&draft.shown, &draft.hidden}) {
    for (const ProblemSize& size : *sizes) {
      if (!std::ranges::is_permutation(size, draft.shown.front(), {}, &Define::name, &Define::name))
        throw InputError(tr("assign.other_defines", problemSizeText(size), problemSizeText(draft.shown.front())));
    }
  }
}

// What comes back to the host, or else what the last launch or the last step writes.
std::vector<std::string> usualGoalOf(const Trace& trace) {
  const Plan& plan = trace.plan;
  BufferNames returned;
  BufferNames last;
  bool hasResults = !hasLaunch(plan);
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    const Family family = plan.steps[step].call().family;
    const bool isLaunch = family == Family::Launch;
    hasResults = hasResults || isLaunch;
    BufferNames written;
    if (family == Family::Fetch) written.insert(plan.buffers[effectsOf(plan, step).makes.value_or(0)].name);
    const auto source = family == Family::Copy ? bufferReadBy(plan, step) : std::nullopt;
    const bool isFromDevice = source && isOnDevice(plan.buffers[*source].space);
    for (const BufferId id : trace.buffersChangedAt(step)) {
      const Buffer& buffer = plan.buffers[id];
      written.insert(buffer.name);
      const bool reachesHost = buffer.isManaged || !isOnDevice(buffer.space);
      if (hasResults && reachesHost && (isLaunch || isFromDevice)) returned.insert(buffer.name);
    }
    if (!written.empty() && (isLaunch || !hasLaunch(plan))) last = written;
  }
  const BufferNames& goal = returned.empty() ? last : returned;
  return goal.empty() ? throw InputError(tr("assign.no_goal")) : std::vector(goal.begin(), goal.end());
}

std::vector<size_t> writersOf(const std::vector<std::string>& goal, const Trace& trace) {
  std::vector<size_t> writers;
  const auto isGoal = [&](BufferId id) { return std::ranges::count(goal, trace.plan.buffers[id].name) > 0; };
  for (size_t step = 0; step < trace.plan.steps.size(); ++step) {
    const bool isFetch = trace.plan.steps[step].call().family == Family::Fetch;
    if (isFetch || std::ranges::any_of(trace.buffersChangedAt(step), isGoal)) writers.push_back(step);
  }
  return writers;
}

// Notes the host memory with values, and the device memory that kernels read, and which of them are changed.
void noteInputs(const Trace& trace, BufferNames& inputs, BufferNames& changed) {
  const Plan& plan = trace.plan;
  for (const Buffer& buffer : plan.buffers) {
    if (!isOnDevice(buffer.space) && buffer.values.form != Values::Form::Unwritten) inputs.insert(buffer.name);
  }
  for (size_t step = 0; step < plan.steps.size(); ++step) {
    const LaunchReport* launch = trace.launches.at(step);
    for (const BufferId id : trace.buffersChangedAt(step)) {
      if (launch != nullptr || !isOnDevice(plan.buffers[id].space)) changed.insert(plan.buffers[id].name);
    }
    if (launch == nullptr) continue;
    for (const auto& [id, use] : launch->buffers) inputs.insert(plan.buffers[id].name);
  }
}

ExpectedBuffer expectedOf(const std::string& name, const CellValues& values) {
  const bool hasRows = values.hasStatedRows && values.cells() % values.columns() == 0;
  const int64_t width = hasRows ? values.columns() : values.cells();
  Table table{values.type, width, values.cells() / std::max<int64_t>(width, 1)};
  const Bytes size = sizeOf(values.type.scalar);
  std::vector<uint8_t> written;
  for (int64_t n = 0, count = values.numbers(); n < count; ++n) {
    const Bytes at = values.offsetOfNumber(n);
    const bool isWritten = values.contents.isWritten(at, size);
    written.push_back(isWritten ? 1 : 0);
    for (const uint8_t byte : std::span(values.contents.at(at), size.asSize()))
      table.bytes.push_back(isWritten ? byte : 0);
  }
  if (std::ranges::count(written, 1) == 0) throw InputError(tr("assign.goal_unwritten", excerpt(name)));
  if (std::ranges::count(written, 0) == 0) written.clear();
  return {name, std::make_shared<const Table>(std::move(table)), std::move(written)};
}

// Works through the sizes, and gathers a test for each.
class AssignmentMaker {
 public:
  AssignmentMaker(AssignmentDraft draft, const Backends& backends, const std::stop_token& stop)
      : draft_(std::move(draft)), backends_(backends.modelOnly()), control_{stop} {
    assignment_.title = draft_.title;
    assignment_.task = draft_.task;
    assignment_.points = draft_.points;
    assignment_.isLecturers = true;
    assignment_.fixesSteps = isFromProgram(draft_);
    assignment_.limits = draft_.limits;
    assignment_.tolerance = draft_.tolerance;
  }

  MadeAssignment make() {
    for (const ProblemSize& size : draft_.shown) withPlace(problemSizeText(size), [&] { addTest(size, false); });
    for (const ProblemSize& size : draft_.hidden) withPlace(problemSizeText(size), [&] { addTest(size, true); });
    std::ranges::set_difference(inputs_, changed_, std::back_inserter(assignment_.readOnly));
    start_ = attemptAt(assignment_, assignment_.tests.front(), start_);
    checkStart();

    Assignment open = assignment_;
    open.isLecturers = false;
    std::erase_if(open.tests, [](const SizeTest& test) { return test.isHidden; });
    remarks_.insert(remarks_.begin(),
                    tr("assign.summary", listed(draft_.goal), std::ssize(draft_.shown), std::ssize(draft_.hidden)));
    MadeAssignment made{withAssignment(first_.scene, assignment_), withAssignment(start_, open), remarks_};
    if (sceneToJson(made.students).size() > kLargestHandIn.asSize() / 2)
      throw InputError(tr("assign.copy_too_large", kLargestHandIn.count >> 21));
    return made;
  }

 private:
  Trace run(Scene& scene) const {
    scene = withCompiledSource(std::move(scene), *backends_.compiler, control_.stop);
    if (const auto& compiled = scene.compiled.result; !scene.source.empty() && !compiled->module)
      throw InputError(tr("assign.not_compiled", compiled->summary()));
    if (peakMemoryOf(required(planScene(scene))) > kMostMemoryOfSolution)
      throw InputError(tr("assign.too_large", kMostMemoryOfSolution.count >> 20));
    return required(runScene(scene, backends_, control_)).trace;
  }

  // Throws InputError unless the solution passes the test that is made of it.
  SizeTest testOf(Scene solution, const Trace& trace, const ProblemSize& size, bool isHidden) const {
    SizeTest test{size, isHidden, assignment_.fixesSteps ? solution : start_};
    test.given.source.clear();
    for (const Define& define : size) test.given.define(define.name, define.expression);
    for (Step& step : test.given.steps) {
      const auto own = std::ranges::find_if(solution.steps, [&](const Step& other) {
        return step.call->takesValues() && other.call->takesValues() && other.field("name") == step.field("name");
      });
      if (own != solution.steps.end() && !assignment_.fixesSteps)
        std::tie(step.fields, step.values) = std::tie(own->fields, own->values);
    }
    // A solution's own mistake comes first, since it may be why the goal is missing.
    requirePass(test, solution);
    for (const std::string& name : draft_.goal)
      test.expected.push_back(expectedOf(name, lastValuesOf(name, solution, trace, control_)));
    test.bounds = boundsOf(draft_.limits, solution, trace);
    int64_t instructions = 0;
    for (size_t step = 0; step < solution.steps.size(); ++step) {
      if (const LaunchReport* launch = trace.launches.at(step)) instructions += launch->instructions;
    }
    test.instructions = std::max(instructions * kInstructionsFactor, kLeastInstructions);
    test.memory = std::max(peakMemoryOf(trace.plan) * kMemoryFactor, kLeastMemory);
    requirePass(test, solution, &trace);
    return test;
  }

  void requirePass(const SizeTest& test, Scene& solution, const Trace* earlier = nullptr) const {
    const SizeMark mark = markAt(assignment_, test, solution, backends_, {.stop = control_.stop, .earlier = {earlier}});
    if (!mark.hasPassed()) throw InputError(tr("assign.solution_fails", mark.detail));
  }

  // Empty if the solution has no inputs that can be varied, or does not work with others.
  std::optional<SizeTest> testWithOtherInputs(const Solution& solution, const Plan& plan, const ProblemSize& size) {
    const auto isInput = [&](const Buffer& buffer) {
      const auto makesIt = [&](const Step& step) { return step.field("name") == buffer.name; };
      const bool isGiven = assignment_.fixesSteps ? std::ranges::count(solution.opaque, buffer.name) == 0
                                                  : std::ranges::any_of(start_.steps, makesIt);
      return isGiven && (assignment_.fixesSteps || !isOnDevice(buffer.space));
    };
    Scene varied = withOtherInputs(solution.scene, plan, isInput, random_);
    if (varied == solution.scene) return std::nullopt;
    const auto test = catchInputError([&] {
      const Trace trace = run(varied);
      return testOf(varied, trace, size, true);
    });
    return test ? std::optional(*test) : std::nullopt;
  }

  void addTest(const ProblemSize& size, bool isHidden) {
    const bool isKnown = !assignment_.tests.empty() && size == draft_.shown.front();
    Solution solution = isKnown ? first_ : solutionAt(draft_, size, backends_, control_.stop);
    const Trace trace = run(solution.scene);
    if (assignment_.tests.empty()) {
      first_ = solution;
      if (draft_.goal.empty()) draft_.goal = usualGoalOf(trace);
      start_ = startOf(draft_, solution, writersOf(draft_.goal, trace));
    }
    noteInputs(trace, inputs_, changed_);
    const bool varies = isHidden && !draft_.keepsInputs;
    const auto varied = varies ? testWithOtherInputs(solution, trace.plan, size) : std::nullopt;
    if (varies && !varied) remarks_.push_back(tr("assign.same_inputs", problemSizeText(size)));
    assignment_.tests.push_back(varied ? *varied : testOf(solution.scene, trace, size, isHidden));
  }

  // Students must be able to open it, and must have something to do.
  void checkStart() {
    start_ = withCompiledSource(std::move(start_), *backends_.compiler, control_.stop);
    if (const auto plan = planScene(start_); !plan) throw InputError(tr("assign.bad_start", plan.error()));
    const auto passes = [&](const SizeTest& test) {
      return markAt(assignment_, test, start_, backends_, control_).hasPassed();
    };
    Scene kept = start_;
    if (std::ranges::all_of(assignment_.tests, passes)) throw InputError(tr("assign.start_passes"));
    start_ = std::move(kept);
  }

  AssignmentDraft draft_;
  Backends backends_;
  RunControl control_;
  Assignment assignment_;
  // At the first shown size.
  Solution first_;
  Scene start_;
  BufferNames inputs_;
  BufferNames changed_;
  std::vector<std::string> remarks_;
  // A fixed seed would let students work the hidden inputs out.
  std::mt19937 random_{std::random_device()()};
};

}  // namespace

MadeAssignment makeAssignment(AssignmentDraft draft, const Backends& backends, const std::stop_token& stop) {
  if (trimmed(draft.title).empty() || trimmed(draft.task).empty()) throw InputError(tr("assign.needs_task"));
  const bool hasGoodPoints = draft.points > 0 && draft.points <= kMostPoints;
  if (!hasGoodPoints) throw InputError(tr("assign.bad_points", int64_t{kMostPoints}));
  completeSizes(draft);
  return AssignmentMaker(std::move(draft), backends, stop).make();
}

std::string studentsPathFor(const std::string& path) {
  return std::filesystem::path(path).replace_extension().string() + "-students.json";
}

void saveAssignment(const MadeAssignment& made, const std::string& path, const std::string& studentsPath) {
  std::error_code unknown;
  const auto placeOf = [&](const std::string& file) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(file, unknown), unknown);
  };
  if (placeOf(path) == placeOf(studentsPath)) throw InputError(tr("assign.same_file"));
  FileBatch batch;
  batch.add(path, sceneToJson(made.lecturers), kAssignmentFile);
  batch.add(studentsPath, sceneToJson(made.students), kAssignmentFile);
  batch.commit();
}

}  // namespace pitchlab
