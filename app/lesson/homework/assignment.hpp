#pragma once

#include "app/lesson/run_limits.hpp"
#include "core/analysis/compare/expectation.hpp"
#include "core/base/files.hpp"
#include "core/formats/table/table.hpp"

// An assignment is a scene with an `assignment` field. The lecturer's copy has the solution as its scene, and all
// tests. The students' copy has the starting code, and the shown tests alone. docs/homework.md describes both.
namespace pitchlab {

inline constexpr size_t kMostSizesOfAssignment = 16;
inline constexpr Bytes kLargestHandIn{int64_t{16} << 20};

// Values for some defines.
using ProblemSize = std::vector<Define>;
// From "W=8,H=6". Throws InputError.
ProblemSize problemSizeOf(std::string_view text);
// "W = 8, H = 6"
std::string problemSizeText(const ProblemSize& size);

// What the reference left in one of the goal's buffers.
struct ExpectedBuffer {
  std::string name;
  std::shared_ptr<const Table> table;
  // For each number, 1 if the reference wrote it. Empty if it wrote all.
  std::vector<uint8_t> written;
};

// All that it takes to judge work at one size. Nothing in it tells how the reference did it.
struct SizeTest {
  ProblemSize size;
  bool isHidden = false;
  // The starting steps, with this test's inputs and no source.
  Scene given;
  std::vector<ExpectedBuffer> expected = {};
  TrafficBounds bounds = {};
  // Work that needs more is taken to be endless, or too large.
  int64_t instructions = limits::kSceneInstructions;
  Bytes memory = limits::kScene;
};

struct Assignment {
  std::string title;
  std::string task;
  double points = 100;
  bool isLecturers = false;
  // The steps are those of a program, so only the kernels are the student's.
  bool fixesSteps = false;
  RunLimits limits;
  std::optional<Tolerance> tolerance;
  // The buffers that hold inputs, and which the reference leaves as they are.
  std::vector<std::string> readOnly;
  // The shown ones come first, and there is at least one of those.
  std::vector<SizeTest> tests;
};

// The field's JSON, or null if the scene is no assignment.
const std::string* assignmentFieldOf(const Scene& scene);
Result<Assignment> readAssignment(const Scene& scene);
Scene withAssignment(Scene scene, const Assignment& assignment);
// Either copy.
extern const FileKind kAssignmentFile;

// The name that a student has typed into the work, or nothing.
std::string studentOf(const Scene& scene);
Scene withStudent(Scene scene, const std::string& name);

}  // namespace pitchlab
