#pragma once

#include "app/lesson/homework/assignment.hpp"
#include "core/analysis/compare/cell_values.hpp"
#include "core/engine/device/backends.hpp"

// Judges work against an assignment's tests, on the model. The window's Check and `pitchlab grade` both come here.
namespace pitchlab {

enum class MarkKind : uint8_t {
  Passed,
  Wrong,
  Race,
  Fault,
  ChangesInput,
  OverLimit,
  Endless,
  TooLarge,
  NotModelled,
  NotCompiled,
  Broken
};
// As the table of grades spells it, and in words that tell nothing of the size.
std::string_view markName(MarkKind kind);
std::string markText(MarkKind kind);

// How work did at one size.
struct SizeMark {
  MarkKind kind = MarkKind::Passed;
  // The first way in which it falls short, with the run's own numbers.
  std::string detail = {};
  // The step that shows it best, if the work ran.
  std::optional<size_t> step = {};
  // Which of the test's expected buffers to look at.
  size_t buffer = 0;

  bool hasPassed() const { return kind == MarkKind::Passed; }
};

// What a test runs of the work: its source and, unless they are fixed, its steps, with the test's size and inputs. Work
// without steps gets the given ones. Throws InputError if an input is missing.
Scene attemptAt(const Assignment& assignment, const SizeTest& test, Scene work);

// Keeps in `work` what it has compiled, for the next size.
SizeMark markAt(const Assignment& assignment, const SizeTest& test, Scene& work, const Backends& backends,
                const RunControl& control);

// The last values of the last buffer of that name, even if it has been freed. Throws InputError.
CellValues lastValuesOf(const std::string& name, const Scene& scene, const Trace& trace, RunControl control);
// The most that its buffers take at one time.
Bytes peakMemoryOf(const Plan& plan);

// For a picture with the wrong cells in red. Empty if the reference leaves cells unwritten, which a table cannot say.
std::optional<Expectation> expectationAt(const Assignment& assignment, const SizeTest& test, size_t buffer);
// The limits at that size in a sentence, or nothing.
std::string limitsTextAt(const Assignment& assignment, const SizeTest& test);

}  // namespace pitchlab
