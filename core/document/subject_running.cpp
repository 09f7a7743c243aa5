#include "core/document/subject_running.hpp"

#include "core/analysis/compare/scene_comparing.hpp"
#include "core/analysis/subject/subject_building.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// Adds what comes of comparing, which needs the whole scene's plan.
std::shared_ptr<const Diagnosis> withComparison(Diagnosis diagnosis, const Subject& subject, const Plan& plan,
                                                const Trace* recorded, const RunControl& own) {
  const ComparedScene compared{
      diagnosis.scene,
      plan,
      diagnosis.launches,
      subject.request.rowsDone ? nullptr : &subject.trace(),
      {.stop = own.stop, .earlier = {recorded, diagnosis.results.get()}, .progress = own.progress}};
  diagnosis.expectation = subject.request.expectation;
  diagnosis.comparison = compareScene(compared, diagnosis.expectation, diagnosis.findings);
  return std::make_shared<const Diagnosis>(std::move(diagnosis));
}

// The findings and the code of the whole scene, which may take running the steps after the subject's.
std::shared_ptr<const Diagnosis> diagnose(const Subject& subject, const Scene& excerpt,
                                          std::shared_ptr<const Diagnosis> known, const Trace* recorded,
                                          const RunControl& own, Compiler* compiler) {
  const Scene& whole = subject.request.scene;
  const DeviceProfile& profile = subject.plan().profile;
  if (known && known->scene == whole && known->device == profile.name) {
    if (known->expectation == subject.request.expectation) return known;
    return withComparison(*known, subject, required(planScene(whole, profile)), recorded, own);
  }
  const auto from = [&](const Trace& trace, std::shared_ptr<const Trace> results) {
    return withComparison(Diagnosis{whole, profile.name, findingsOf(whole, trace, own.stop, compiler),
                                    listingOf(whole, trace.plan, trace.launches), orderOf(trace.plan, trace.launches),
                                    trace.launches, std::move(results)},
                          subject, trace.plan, recorded, own);
  };
  // At the last step, the subject's own run has everything.
  if (subject.request.step + 1 == whole.steps.size() && !subject.request.rowsDone)
    return from(subject.trace(), nullptr);
  Plan plan = required(planScene(whole, profile));
  // The later steps' findings follow with the model's bytes.
  if (subject.trace().isPreview)
    return std::make_shared<const Diagnosis>(Diagnosis{whole, profile.name, findingsOf(excerpt, subject.trace()),
                                                       listingOf(whole, plan), orderOf(plan, kNoLaunchReports)});
  const RunControl control{.stop = own.stop,
                           .earlier = {&subject.trace(), known ? known->results.get() : nullptr, recorded},
                           .keepsMemory = false,
                           .progress = own.progress};
  const auto results = std::make_shared<const Trace>(runPlan(std::move(plan), control));
  return from(*results, results);
}

// `compiler` tries the fixes of kernels. It is null on the window's thread.
Subject subjectOf(const SubjectRequest& request, const SubjectScene& ran, SceneRun run,
                  std::shared_ptr<const Diagnosis> known, const Subject* earlier, const Trace* recorded,
                  const RunControl& control, Compiler* compiler) {
  Subject subject;
  subject.request = request;
  subject.run = std::move(run);
  subject.diagnosis = diagnose(subject, ran.scene, std::move(known), recorded, control, compiler);
  describeSubject(subject, ran, earlier);
  return subject;
}

RunControl controlFor(const SubjectRequest& request, const Plan& plan, const Subject* earlier,
                      const std::stop_token& stop) {
  const Bytes limit = request.rowsDone ? rowsOfStep(plan, request.step).length * *request.rowsDone : Bytes(kLargest);
  return {stop, true, limit, {earlier != nullptr ? &earlier->trace() : nullptr}};
}

// Plans for the device that the earlier subject ran on, and lets `run` make the trace, which it may decline to do.
template <class Run>
std::optional<Subject> runAtOnce(const SubjectRequest& request, const Subject& earlier, const Run& run) {
  // A comparison may take a run of its own.
  if (request.step >= request.scene.steps.size() || request.expectation) return std::nullopt;
  const SubjectScene toRun = sceneToRun(request);
  auto plan = planScene(toRun.scene, earlier.plan().profile);
  std::optional<Trace> trace = plan ? run(std::move(*plan)) : std::nullopt;
  if (!trace) return std::nullopt;
  return subjectOf(request, toRun, {std::move(*trace), {}}, earlier.diagnosis, &earlier, nullptr, {}, nullptr);
}

}  // namespace

Result<Subject> runSubject(const SubjectRequest& request, const Backends& backends,
                           std::shared_ptr<const Diagnosis> known, const std::stop_token& stop, const Subject* earlier,
                           const Trace* recorded) try {
  if (request.step >= request.scene.steps.size()) return Failure{tr("pane.no_steps")};
  if (needsCompiling(request.scene)) {
    SubjectRequest compiled = request;
    compiled.scene = withCompiledSource(std::move(compiled.scene), *backends.compiler, stop);
    return runSubject(compiled, backends, std::move(known), stop, earlier, recorded);
  }
  const SubjectScene toRun = sceneToRun(request);
  if (!request.rowsDone) {
    RunControl control = controlFor(request, {}, earlier, stop);
    control.earlier.push_back(recorded);
    control.progress = backends.progress;
    SceneRun run = required(runScene(toRun.scene, backends, control));
    return subjectOf(request, toRun, std::move(run), std::move(known), earlier, recorded, control, backends.compiler);
  }

  // Only the model can stop in the middle of a copy. It takes the GPU's pitch, so that the picture keeps its shape.
  const Gpu* gpu = backends.chosenGpu();
  Plan plan = required(planScene(toRun.scene, gpu != nullptr ? gpu->profile : measuredProfile()));
  RunControl control = controlFor(request, plan, earlier, stop);
  control.progress = backends.progress;
  return subjectOf(request, toRun, {runPlan(std::move(plan), control), {}}, std::move(known), earlier, recorded,
                   control, backends.compiler);
} catch (const InputError& error) {
  return Failure{error.what()};
}

std::optional<Subject> previewSubject(const SubjectRequest& request, const Subject& earlier, Device& device,
                                      bool readsBack) {
  if (request.rowsDone || earlier.trace().backend != Backend::Gpu) return std::nullopt;
  return runAtOnce(request, earlier,
                   [&](Plan plan) { return device.preview(std::move(plan), earlier.trace(), readsBack); });
}

std::optional<Subject> runSubjectInPlace(const SubjectRequest& request, const Subject& earlier) {
  // The findings may need a later kernel to run.
  if (request.hasLaunches()) return std::nullopt;
  return runAtOnce(request, earlier, [&](Plan plan) {
    const RunControl control = controlFor(request, plan, &earlier, {});
    return runPlanInPlace(std::move(plan), control);
  });
}

}  // namespace pitchlab
