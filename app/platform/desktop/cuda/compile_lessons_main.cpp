// A step of the build: compiles the kernels of the lessons and of the starting scenes, and writes what NVRTC answered
// to the file that its first argument names. A build without CUDA is handed that file. With more arguments, it compiles
// those scenes instead.
#include <iostream>
#include <span>

#include "app/lesson/course.hpp"
#include "app/sharing/carried_kernels.hpp"
#include "core/backends/nvrtc/nvrtc.hpp"
#include "core/base/assets.hpp"
#include "core/base/files.hpp"
#include "core/edit/bench.hpp"
#include "core/edit/launch_edits.hpp"
#include "core/formats/scene_loading.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

void compileOwnScenes(const Backends& backends, CompilerLog& log) {
  const auto compile = [&](const Scene& scene) { compileAhead(scene, Carry::Everything, backends, log); };
  for (const std::string& id : courseIds()) compile(required(loadSceneOfLesson(id)));
  compile(required(loadSceneOfLesson(std::string(kTourId))));
  compile(required(parseScene(embeddedFile("assets/scenes/blur.json"))));
  compile(startingKernelScene());
  // What a first launch adds to a scene without a source.
  for (const char* type : {"unsigned char", "uchar4", "short", "int", "unsigned int", "float", "float4", "double"}) {
    Scene example;
    example.source = exampleKernel("mirror", parseElementType(type).value_or(ElementType()));
    compile(example);
  }
}

}  // namespace
}  // namespace pitchlab

int main(int argc, char** argv) try {
  using namespace pitchlab;
  if (argc < 2) throw std::invalid_argument("name the file to write");
  NvrtcCompiler nvrtc;
  CompilerLog log(nvrtc);
  const Backends backends{.compiler = &log, .choice = BackendChoice::Model};
  if (argc == 2) compileOwnScenes(backends, log);
  for (const char* path : std::span(argv, static_cast<size_t>(argc)).subspan(2)) {
    // Running it will say what is wrong with any other file.
    if (const auto scene = readSceneFile(path)) compileAhead(*scene, Carry::Everything, backends, log);
  }
  if (log.failure) throw std::runtime_error(*log.failure);
  required(writeFileAtomically(argv[1], log.answers.json(), kAnyFile));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "pitchlab_compile_lessons: " << error.what() << '\n';
  return 1;
}
