#pragma once

#include "app/lesson/homework/assignment.hpp"
#include "core/engine/device/backends.hpp"

namespace pitchlab {

// What a lecturer fills in to make an assignment. What is left empty gets a default, as docs/homework.md tells.
struct AssignmentDraft {
  // The solution: a program, which is built and RUN once for each size, or else a scene.
  std::string program;
  ProgramOptions options;
  Scene scene;

  std::string title;
  std::string task;
  // What students start from: a scene or a program in a file, or the solution without these steps.
  std::string startFile;
  std::vector<size_t> stepsLeftOut;
  std::vector<ProblemSize> shown;
  std::vector<ProblemSize> hidden;
  // The names of buffers.
  std::vector<std::string> goal;
  RunLimits limits;
  std::optional<Tolerance> tolerance;
  double points = 100;
  // Whether the hidden tests have the solution's own inputs too.
  bool keepsInputs = false;
};

struct MadeAssignment {
  Scene lecturers;
  Scene students;
  // For the lecturer: the goal, the sizes, and whatever is weaker than it might seem.
  std::vector<std::string> remarks;
};

// Runs the solution at each size, and makes sure that it passes and that the start does not. Throws InputError.
MadeAssignment makeAssignment(AssignmentDraft draft, const Backends& backends, const std::stop_token& stop = {});

// "hw.json" gives "hw-students.json".
std::string studentsPathFor(const std::string& path);
// Writes both files or neither. They replace only assignments. Throws InputError.
void saveAssignment(const MadeAssignment& made, const std::string& path, const std::string& studentsPath);

}  // namespace pitchlab
