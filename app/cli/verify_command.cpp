#include <filesystem>

#include "app/cli/commands.hpp"
#include "app/cli/report/run_report.hpp"
#include "core/analysis/verify/comparison.hpp"
#include "core/analysis/verify/random_arrays.hpp"
#include "core/analysis/verify/random_kernels.hpp"
#include "core/analysis/verify/random_scene.hpp"
#include "core/analysis/verify/random_streams.hpp"
#include "core/analysis/verify/shrink.hpp"
#include "core/analysis/verify/unoptimized.hpp"
#include "core/base/files.hpp"
#include "core/formats/scene_saving.hpp"

namespace pitchlab {
namespace {

// One wrong rule can show in thousands of scenes.
constexpr int64_t kMostSaved = 20;
constexpr int64_t kProgressEvery = 1000;
// A scene with a kernel has to be compiled, so there are far fewer of those.
constexpr int64_t kScenesPerKernel = 25;
constexpr int64_t kScenesPerStreamScene = 10;

bool holdsRecording(const std::string& path) {
  const std::string start = startOfFile(path);
  return start.starts_with(R"({"id":"verify-)") || start.starts_with(R"({"instruction":)");
}
constexpr FileKind kRecordingFile{"file.a_recording", holdsRecording};

// `pitchlab verify`: runs random scenes, random kernels and single instructions on the GPU and on the model. A scene on
// which the two disagree is shrunk and saved.
class VerifyCommand : public CliCommand {
 public:
  CliOptions options(SharedOptions& /*shared*/) override {
    return {{"--seed", &seed_, "cli.seed", {.sign = NumberSign::NonNegative, .showsDefault = true}},
            {"--count", &count_, "cli.count", {.sign = NumberSign::Positive, .showsDefault = true}},
            {"-o,--output", &folder_, "cli.folder", {.showsDefault = true}},
            {"--record", &sceneRecordingFile_, "cli.record"},
            {"--kernels", &kernels_, "cli.kernels", {.sign = NumberSign::NonNegative}},
            {"--arrays", &arrays_, "cli.arrays", {.sign = NumberSign::NonNegative}},
            {"--record-instructions", &instructionRecordingFile_, "cli.record_instructions"}};
  }

  bool isForScripts() const override { return true; }

  // Throws if there is no GPU, if it is lost, or if a file cannot be written.
  int run(const CommandContext& context) override {
    const Result<Gpu>& gpu = context.backends.findGpu();
    if (!gpu) throw InputError(tr("verify.needs_gpu", gpu.error()));
    for (const std::string& path : {sceneRecordingFile_, instructionRecordingFile_}) {
      if (!path.empty()) checkOutput(path, kRecordingFile, {});
    }
    std::ostream& out = context.out;
    Compiler& compiler = *context.backends.compiler;
    const std::string prefix = "verify-" + std::to_string(seed_) + "-";

    // Scenes of memory calls and texture fetches.
    out << tr("verify.start", counted("count.scenes", count_), std::to_string(seed_), gpu->name) << '\n';
    for (int64_t index = 0; index < count_; ++index) {
      if (index % kProgressEvery == 0 && index > 0)
        out << tr("verify.progress", index, disagreements_) << '\n' << std::flush;
      check(randomScene(seed_, static_cast<uint64_t>(index), compiler), prefix + std::to_string(index), *gpu, out);
    }

    // Scenes with streams. Those that still have their clashes show that a missing order would be noticed.
    const int64_t withStreams = count_ / kScenesPerStreamScene;
    int64_t shown = 0;
    for (int64_t index = 0; index < withStreams; ++index) {
      const Scene scene = randomStreamScene(seed_, static_cast<uint64_t>(index), compiler);
      check(withoutClashes(scene), prefix + "streams-" + std::to_string(index), *gpu, out);
      shown += compareWithGpu(scene, *gpu).disagreement.empty() ? 0 : 1;
    }
    out << tr("order.verified", withStreams, shown) << '\n';

    const int64_t arrays = arrays_.value_or(count_ / kScenesPerKernel);
    for (int64_t index = 0; index < arrays; ++index) {
      const Scene scene = randomArrayScene(seed_, static_cast<uint64_t>(index), compiler);
      check(scene, prefix + "arrays-" + std::to_string(index), *gpu, out);
    }

    // Scenes with kernels, and then each instruction alone.
    const int64_t kernels = kernels_.value_or(count_ / kScenesPerKernel);
    for (int64_t index = 0; index < kernels; ++index) {
      const Scene scene = randomKernelScene(seed_, static_cast<uint64_t>(index), compiler);
      checkKernel(scene, prefix + "kernel-" + std::to_string(index), *gpu, compiler, out);
    }
    const int64_t differing = kernels > 0 ? checkInstructions(compiler, *gpu, out) : 0;

    if (!sceneRecordingFile_.empty()) required(writeFileAtomically(sceneRecordingFile_, recording_, kRecordingFile));
    out << tr("verify.calls", compared_, refused_, keptOff_) << '\n' << tr("verify.samples", samples_) << '\n';
    out << tr("verify.launches", launches_) << '\n';
    out << tr("verify.result", disagreements_, counted("count.scenes", count_ + withStreams + arrays + kernels))
        << '\n';
    return disagreements_ + differing == 0 ? kExitSuccess : kExitFailedCall;
  }

 private:
  // Gives how many instructions differ.
  int64_t checkInstructions(Compiler& compiler, const Gpu& gpu, std::ostream& out) const {
    const InstructionResults model = tryInstructions(compiler, nullptr);
    const InstructionResults real = tryInstructions(compiler, gpu.device);
    int64_t differing = 0;
    for (const auto& [spelling, results] : real) {
      const std::string difference = compareInstruction(spelling, model.at(spelling), results);
      if (difference.empty()) continue;
      const InstructionResults plain = tryInstructionsUnoptimized(compiler, gpu.device, {spelling});
      if (compareInstruction(spelling, model.at(spelling), plain.at(spelling)).empty()) {
        out << tr("verify.optimizer", spelling, difference) << '\n';
        continue;
      }
      out << difference << '\n';
      ++differing;
    }
    if (!instructionRecordingFile_.empty())
      required(writeFileAtomically(instructionRecordingFile_, jsonRecording(real), kRecordingFile));
    out << tr("verify.instructions", std::ssize(real), std::ssize(real.begin()->second), differing) << '\n';
    return differing;
  }

  // Where the driver's optimizer changes a result, the model is held to the unoptimized code.
  void checkKernel(const Scene& scene, const std::string& name, const Gpu& gpu, Compiler& compiler, std::ostream& out) {
    const Comparison optimized = compareWithGpu(scene, gpu);
    if (optimized.disagreement.empty() || !gpu.device->isResponding()) return note(scene, optimized, name, gpu, out);
    const Scene plain = withoutDriverOptimizer(scene, compiler);
    const Comparison unoptimized = compareWithGpu(plain, gpu);
    if (!unoptimized.disagreement.empty()) return note(scene, optimized, name, gpu, out);
    out << tr("verify.optimizer", name, optimized.disagreement) << '\n';
    note(plain, unoptimized, name, gpu, out);
  }

  void check(const Scene& scene, const std::string& name, const Gpu& gpu, std::ostream& out) {
    note(scene, compareWithGpu(scene, gpu), name, gpu, out);
  }

  void note(Scene scene, const Comparison& comparison, const std::string& name, const Gpu& gpu, std::ostream& out) {
    if (comparison.trace) {
      countCalls(*comparison.trace);
      if (!sceneRecordingFile_.empty()) recording_ += jsonRecording(name, scene, *comparison.trace);
    }
    if (comparison.disagreement.empty() || ++disagreements_ > kMostSaved) return;

    // After a fault on the GPU every scene would seem to disagree, so this one is then saved as it is.
    std::string disagreement = comparison.disagreement;
    if (gpu.device->isResponding()) {
      scene = shrink(scene, [&](const Scene& smaller) {
        return !hasClash(smaller) && !compareWithGpu(smaller, gpu).disagreement.empty() && gpu.device->isResponding();
      });
      disagreement = compareWithGpu(scene, gpu).disagreement;
    }
    scene.title = tr("place.field", gpu.name, disagreement);
    std::error_code reportedBySaving;
    std::filesystem::create_directories(folder_, reportedBySaving);
    const std::string path = (std::filesystem::path(folder_) / (name + ".json")).string();
    required(saveScene(scene, path));
    out << tr("place.field", withoutControlCharacters(path), disagreement) << '\n';
    if (!gpu.device->isResponding()) throw InputError(tr("verify.gpu_lost"));
  }

  void countCalls(const Trace& trace) {
    for (size_t step = 0; step < trace.steps.size(); ++step) {
      if (trace.steps[step].ranOn != Backend::Gpu) {
        ++keptOff_;
        continue;
      }
      ++compared_;
      if (!trace.steps[step].succeeded) ++refused_;
      if (trace.plan.steps[step].as<Launch>() != nullptr) ++launches_;
      if (const auto* fetch = trace.plan.steps[step].as<Fetch>()) samples_ += std::ssize(fetch->at.items());
    }
  }

  uint64_t seed_ = 1;
  int64_t count_ = 1000;
  std::string folder_ = ".";
  // How many scenes with kernels; by default in proportion to the count.
  std::optional<int64_t> kernels_;
  // The same for those with surfaces and special arrays.
  std::optional<int64_t> arrays_;
  // Where to write what the GPU did, if anywhere.
  std::string sceneRecordingFile_;
  std::string instructionRecordingFile_;

  // What the run has gathered so far.
  std::string recording_;
  int64_t disagreements_ = 0;
  int64_t compared_ = 0;
  int64_t refused_ = 0;
  int64_t keptOff_ = 0;
  int64_t samples_ = 0;
  int64_t launches_ = 0;
};

}  // namespace

std::unique_ptr<CliCommand> makeVerifyCommand() { return std::make_unique<VerifyCommand>(); }

}  // namespace pitchlab
