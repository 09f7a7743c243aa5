#include "core/formats/scene_saving.hpp"

#include <algorithm>

#include "core/base/free_memory.hpp"
#include "core/base/program_paths.hpp"
#include "core/base/text.hpp"
#include "core/formats/private_data.hpp"
#include "core/formats/scene_loading.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

// A scene with one of these is more than its steps.
constexpr std::array<std::string_view, 2> kTeachingFields{kLessonField, "assignment"};

bool isForTeaching(const Scene& scene) {
  return std::ranges::any_of(kTeachingFields, [&](std::string_view key) {
    return std::ranges::count(scene.unknown, key, &UnknownField::key) > 0;
  });
}

// A PNG may carry a scene too, but it is a picture first of all and must not be replaced by JSON.
Result<Scene> sceneIn(const std::string& path) {
  bool wasPng = false;
  auto scene = readSceneFile(path, &wasPng);
  return wasPng ? Failure{} : std::move(scene);
}

// Whether the file starts as sceneToJson lays out a scene that is no lesson and no assignment. That spares reading all
// of a large file.
bool beginsLikeAPlainScene(const std::string& path) {
  const std::string start = startOfFile(path);
  return start.starts_with("{\n  \"format\": " + std::to_string(kSceneFormat) + ",\n") &&
         start.find("\n  \"steps\": [\n    {\"call\": ") != std::string::npos &&
         std::ranges::all_of(kTeachingFields, [&](std::string_view key) {
           return start.find('"' + std::string(key) + '"') == std::string::npos;
         });
}

bool holdsScene(const std::string& path) { return beginsLikeAPlainScene(path) || sceneIn(path); }

bool holdsPlainScene(const std::string& path) {
  if (beginsLikeAPlainScene(path)) return true;
  const auto scene = sceneIn(path);
  return scene && !isForTeaching(*scene);
}

Result<Done> write(const Scene& scene, const std::string& path, const FileKind& kind) {
  const auto refusal = [&](const std::string& cause) {
    return Failure{tr("file.unwritable", withoutControlCharacters(path), cause)};
  };
  if (isSourcePath(path)) return refusal(tr("file.named_like_program"));
  const auto json = catchLackOfMemory([&] { return savedJson(scene); });
  if (!json) return refusal(json.error());
  if (json->size() > limits::kSceneFile.asSize()) return refusal(tr("limit.file", limits::kSceneFile.count >> 20));
  return writeFileAtomically(path, *json, kind);
}

}  // namespace

const FileKind kSceneFile{"file.a_scene", holdsScene};
const FileKind kPlainSceneFile{"file.a_plain_scene", holdsPlainScene};

std::string savedJson(const Scene& scene) { return sceneToJson(withoutPrivateData(scene)); }

Result<Done> saveScene(const Scene& scene, const std::string& path) { return write(scene, path, kSceneFile); }

Result<Done> saveSceneOver(const Scene& scene, const std::string& path) { return write(scene, path, kAnyFile); }

}  // namespace pitchlab
