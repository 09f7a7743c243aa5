#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/result.hpp"
#include "core/language/element_type.hpp"
#include "core/scene/recording.hpp"
#include "core/scene/scene.hpp"

namespace pitchlab {

class Compiler;

namespace ptx {
struct Program;
struct Variable;
}  // namespace ptx

// A __device__ or __constant__ variable that host code can name.
struct Symbol {
  std::string name;
  // Points into the module's program.
  const ptx::Variable* variable = nullptr;
  bool isConstant = false;
  Bytes size;
  // Bytes stand in for a type that scenes do not have, such as a struct.
  ElementType type;
  // Of an array, the fastest axis first.
  std::vector<int64_t> extents;
  bool isManaged = false;
  // See RecordedSymbol.
  bool isReference = false;
};

struct KernelParameter {
  // As C++ writes it: "float const*".
  std::string type;
  // Empty if the source does not show it plainly.
  std::string name;
  Bytes offset;
  Bytes size;
  bool isStruct = false;
  // None for a struct whose members could not be found out.
  std::vector<ParameterPart> parts;

  bool isPointer() const { return !isStruct && parts.front().form == ParameterPart::Form::Pointer; }
  bool pointsToConst() const { return type.ends_with("const*"); }
  std::optional<ElementType> pointee() const;
};

struct Kernel {
  std::string name;
  // Its index among the program's routines.
  size_t routine = 0;
  std::vector<KernelParameter> parameters;
  Bytes staticShared;
  int64_t mostThreads = 0;
  KernelResources resources = {};
};

// A scene's source, compiled.
struct Module {
  std::string ptx;
  std::shared_ptr<const ptx::Program> program;
  std::vector<Symbol> symbols;
  std::vector<Kernel> kernels;
};

struct Compiled {
  // Null if there are errors.
  std::shared_ptr<const Module> module;
  std::vector<CompilerError> errors;
  // What it was made from.
  std::vector<std::string> source = {};
  std::vector<std::string> instances = {};
  Shared<Recording> recording = {};

  // The first few errors in one line.
  std::string summary() const;
};

// The scene with its source compiled, including the instances of templates that it launches. This is quick if the
// scene already carries that result, and it needs no compiler for a recorded program, whose PTX is in the scene.
// A source with mistakes still gives a scene, whose `compiled` has the errors.
Scene withCompiledSource(Scene scene, Compiler& compiler, const std::stop_token& stop = {});

// True after an edit of the source or of a template's arguments. Such a scene does not plan until it is compiled.
bool needsCompiling(const Scene& scene);

// A source as the compiler gets it. Throws InputError if it is too long.
std::string textToCompile(const std::vector<std::string>& lines);

// For a scene with a recording.
std::shared_ptr<const Compiled> loadRecordedModule(const Scene& scene);

// The kernel that a launch names, with the values of defines in a template's arguments.
std::string kernelNameIn(const Scene& scene, const Step& launch);

}  // namespace pitchlab
