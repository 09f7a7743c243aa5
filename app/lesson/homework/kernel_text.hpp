#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/scene/scene.hpp"

// Cuts a program's text down to what a scene's source can hold, and a solution's to what students start from. All goes
// by the look of the text: nothing is compiled or run, and no macro is expanded.
namespace pitchlab {

// The kernels, device functions and device variables, with the types, constants and macros that they or `alsoFor`
// mention. Every line keeps its number.
std::string kernelTextOf(std::string_view program, std::string_view alsoFor = {});

// A recorded program's main file, with its own headers in the place of their #include, and then its other files.
std::string wholeTextOf(const Scene& recorded);

// Whether it has a line with BEGIN SOLUTION or END SOLUTION.
bool marksSolution(std::string_view text);
// Without what lies between those. Throws InputError if they do not pair up.
std::string withoutMarkedSolution(std::string_view text);
// With empty kernels, and without device functions, macros that take arguments, and comments.
std::string withEmptyKernels(std::string_view text);

// As a scene's source. The second also drops the gaps that cutting has left.
std::vector<std::string> sourceLinesOf(std::string_view text);
std::vector<std::string> tidySourceOf(std::string_view text);

// Gives the value to each #define of that name, and says whether there was one.
bool setMacro(std::vector<std::string>& source, const Define& macro);
// Whether anything mentions it but its own #ifndef and #define.
bool usesMacro(const std::vector<std::string>& source, std::string_view name);

}  // namespace pitchlab
