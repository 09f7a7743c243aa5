#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/plan.hpp"

namespace pitchlab {

// A piece of a line, tied to the argument that it spells.
struct CodeSpan {
  std::string text;
  std::optional<Slot> argument = {};
};
using CodeLine = std::vector<CodeSpan>;
using Code = std::vector<CodeLine>;

struct StepCode {
  // Declares what the step creates.
  Code declarations;
  // Fills in structs. Its variables have names that the scene does not use.
  Code setup;
  // One expression, with no semicolon. For a fetch, it belongs in a kernel.
  CodeLine call;

  Code statements() const;
};

StepCode codeOfStep(const Scene& scene, const Plan& plan, size_t step);

std::string plainText(const Code& code);

// `name`, changed until the scene has no such name.
std::string nameNotIn(const Scene& scene, std::string name);

// A C literal that gives exactly this float.
std::string floatLiteral(double value);

// The scene up to and including a step, as a program that nvcc builds and that prints each call's status.
std::string programText(const Scene& scene, const Plan& plan, size_t lastStep);

}  // namespace pitchlab
