#pragma once

#include "app/lesson/homework/marking.hpp"

// Grades one hand-in. Nothing in it is trusted: only its source, its steps and its name are read.
namespace pitchlab {

struct FeedbackPicture {
  // Always a shown one.
  size_t test = 0;
  std::string url;
  int64_t width = 0;
  std::string alt;
};

struct Grade {
  // As typed into the hand-in. May be empty.
  std::string student;
  // One for each of the assignment's tests.
  std::vector<SizeMark> marks;
  std::string source = {};
  std::vector<FeedbackPicture> pictures = {};

  // Null if all have passed.
  const SizeMark* firstFailure() const;
};

// The same mark for all tests, for a hand-in that could not be judged.
Grade gradeWithout(const Assignment& assignment, MarkKind kind, const std::string& reason);

// Tells the grade as soon as it is known, and again with its pictures. This may take any time and memory, and may
// crash, so it belongs in a process of its own.
void gradeFile(const Assignment& assignment, const std::string& path, const Backends& backends,
               const std::function<void(const Grade&)>& tell);

// To pass a grade from one process to another, as one line.
std::string gradeToLine(const Grade& grade);
std::optional<Grade> gradeFromLine(std::string_view line);

// All tests weigh the same. The shown ones count only if a hidden one is passed too, since their results are known.
double pointsAt(const Assignment& assignment, const Grade& grade, size_t test);
double scoreOf(const Assignment& assignment, const Grade& grade);

}  // namespace pitchlab
