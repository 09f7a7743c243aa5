#include "core/formats/scene_loading.hpp"

#include "core/base/files.hpp"
#include "core/base/limits.hpp"
#include "core/base/program_paths.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/formats/image/png.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {

Result<Scene> readSceneFile(const std::string& path, bool* wasPng) {
  const auto contents = readFile(path, limits::kSceneFile);
  if (!contents) return Failure{contents.error()};
  if (wasPng != nullptr) *wasPng = isPng(*contents);
  if (!isPng(*contents)) return parseScene(*contents);
  const auto texts = readPngTexts(*contents);
  if (!texts) return Failure{texts.error()};
  const auto json = texts->find(kScenePngKeyword);
  return json != texts->end() ? parseScene(json->second) : Failure{tr("png.no_scene")};
}

Result<Scene> loadScene(const std::string& path, Compiler& compiler, bool* wasPng) {
  Result<Scene> scene = readSceneFile(path, wasPng);
  if (!scene) return scene;
  return withCompiledSource(std::move(*scene), compiler);
}

bool isProgramPath(const std::string& path) { return isSourcePath(path) || isExecutableFile(path); }

Result<RecordedProgram> loadOrRecord(const std::string& path, const Backends& backends, const ProgramOptions& options) {
  const auto load = [&] { return RecordedProgram{required(loadScene(path, *backends.compiler))}; };
  auto loaded = isProgramPath(path) ? backends.recordProgram(path, options, {}) : catchInputError(load);
  const Recording* recording = loaded ? loaded->scene.recording.get() : nullptr;
  if (recording == nullptr || recording->errors.empty()) return loaded;
  std::string text = tr("ending.not_built");
  for (const CompilerError& error : recording->errors)
    text += "\n" + placeText(*recording, error.line) + ": error: " + withoutControlCharacters(error.text);
  return Failure{text};
}

}  // namespace pitchlab
