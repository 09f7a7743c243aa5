#pragma once

#include <span>

#include "app/cli/commands.hpp"
#include "core/engine/device/console.hpp"

// A user's program on Pitchlab's own standard streams.
namespace pitchlab {

// Gives the program Pitchlab's input. Its output goes into a report at the end, so prompts are shown among the errors.
std::shared_ptr<Console> terminalConsole(std::ostream& errors);

// What an executable of `pitchlab nvcc` turns into when it is started by itself. `arguments` are its path and then all
// of main()'s. It has all three streams and no time limit, and its findings follow on stderr. Gives its exit status.
int runByItself(const std::vector<std::string>& arguments, const CommandContext& context);

}  // namespace pitchlab
