#pragma once

#include "app/lesson/homework/making.hpp"

// From what a lecturer has, a scene or a program, to plain scenes whose source can be edited. All throw InputError.
namespace pitchlab {

// Whether the draft's steps were made by a program.
inline bool isFromProgram(const AssignmentDraft& draft) { return !draft.program.empty() || draft.scene.recording; }

struct Solution {
  Scene scene;
  // Its whole text, which of a program has the host code too.
  std::string text;
  // The buffers whose elements are structs, which scenes know only as bytes.
  std::vector<std::string> opaque = {};
};
Solution solutionAt(const AssignmentDraft& draft, const ProblemSize& size, const Backends& backends,
                    const std::stop_token& stop);

// What students get, at the first shown size. `writers` are the steps that write the goal.
Scene startOf(const AssignmentDraft& draft, const Solution& solution, const std::vector<size_t>& writers);

}  // namespace pitchlab
