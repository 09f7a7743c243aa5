// A step of the build: compiles the kernels of the lessons and of the starting scenes, and writes what NVRTC answered
// to the file that its argument names. A build without CUDA is handed that file.
#include <iostream>

#include "app/lesson/course.hpp"
#include "app/lesson/launch_facts.hpp"
#include "core/backends/nvrtc/nvrtc.hpp"
#include "core/backends/precompiled/precompiled.hpp"
#include "core/base/assets.hpp"
#include "core/base/files.hpp"
#include "core/edit/bench.hpp"
#include "core/engine/module/debug_build.hpp"
#include "core/engine/module/module.hpp"
#include "core/scene/scene_file.hpp"

int main(int argc, char** argv) try {
  using namespace pitchlab;
  if (argc != 2) throw std::invalid_argument("name the file to write");
  NvrtcCompiler nvrtc;
  CompilerLog log(nvrtc);
  for (const std::string& id : courseIds()) {
    const Lesson lesson = withCompiledScenes(required(loadLesson(id)), log);
    // A page's moment is one of the debug build.
    for (const LessonPage& page : lesson.pages) {
      if (looksInside(page.view)) debugBuildOf(page.scene, log, {});
    }
  }
  withCompiledScenes(required(loadLesson(std::string(kTourId))), log);
  withCompiledSource(required(parseScene(embeddedFile("assets/scenes/blur.json"))), log);
  withCompiledSource(startingKernelScene(), log);
  required(writeFileAtomically(argv[1], required(log.json()), kAnyFile));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "pitchlab_compile_lessons: " << error.what() << '\n';
  return 1;
}
