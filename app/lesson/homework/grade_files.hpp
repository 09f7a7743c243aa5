#pragma once

#include "app/lesson/homework/grading.hpp"

// What grading writes. The table is the lecturer's, and the rest is for students and tells nothing of the hidden sizes.
namespace pitchlab {

// What a hand-in is called.
struct HandInNames {
  // In UTF-8.
  std::string file;
  // For a hand-in that names no student: its file's name, and its folder's too if others have that name.
  std::string name;
  // Fit for a file, and unlike any other's even where case does not count.
  std::string tag;
};
std::vector<HandInNames> namesOfHandIns(const std::vector<std::string>& paths);

// A CSV is this and then the rows.
std::string gradeTableHead();
std::string gradeTableRow(const Assignment& assignment, const HandInNames& names, const Grade& grade,
                          const std::string& page);
extern const FileKind kGradeTable;

std::string feedbackPage(const Assignment& assignment, const HandInNames& names, const Grade& grade);

std::string gradescopeResults(const Assignment& assignment, const Grade& grade);
extern const FileKind kGradescopeResults;

}  // namespace pitchlab
