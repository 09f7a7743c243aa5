#pragma once

#include <functional>
#include <stop_token>

#include "core/engine/device/device.hpp"
#include "core/engine/device/program_options.hpp"
#include "core/engine/device/race_results.hpp"
#include "core/engine/module/compiler.hpp"

namespace pitchlab {

class LaunchProgress;

enum class BackendChoice : uint8_t { Auto, Model, Gpu };

// All that the engine needs from outside, and which of it the user has chosen. The platform fills this in once, and
// copies are handed down to whatever runs scenes. A platform that lacks a part gives one that says so.
struct Backends {
  Compiler* compiler = nullptr;
  // The GPU, or why there is none to use. The first call starts CUDA, which can take seconds.
  const Result<Gpu>& (*findGpu)() = nullptr;
  // Builds a user's program and RUNS it, with the model in the place of CUDA.
  Result<RecordedProgram> (*recordProgram)(const std::string& path, const ProgramOptions& options,
                                           const std::stop_token& stop) = nullptr;
  void (*runRace)(const std::vector<Lap>& laps, bool usesGpu, const std::function<void(const RaceResult&)>& report,
                  const std::stop_token& stop) = nullptr;
  BackendChoice choice = BackendChoice::Auto;
  // Where a scene's run tells how far it has come. May be null.
  LaunchProgress* progress = nullptr;

  Backends with(BackendChoice other) const {
    Backends chosen = *this;
    chosen.choice = other;
    return chosen;
  }
  Backends modelOnly() const { return with(BackendChoice::Model); }
  // Null if there is none, or if the model was chosen.
  const Gpu* chosenGpu() const { return choice != BackendChoice::Model && findGpu() ? &*findGpu() : nullptr; }

  bool operator==(const Backends&) const = default;
};

}  // namespace pitchlab
