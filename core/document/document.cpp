#include "core/document/document.hpp"

#include <unordered_set>
#include <utility>

#include "core/base/packed_bytes.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/plan.hpp"
#include "core/formats/image/png.hpp"
#include "core/formats/scene_loading.hpp"
#include "core/formats/scene_saving.hpp"
#include "core/scene/scene_file.hpp"

namespace pitchlab {
namespace {

// Undo forgets the oldest scenes beyond either of these.
constexpr size_t kUndoSteps = 500;
constexpr size_t kUndoBytes = size_t{512} << 20;

// 0 for a file that cannot be read, which saving over would lose nothing of.
uint64_t digestOfFile(const std::string& path) {
  const auto contents = readFile(path, limits::kSceneFile);
  return contents ? checksumOf(*contents) : 0;
}

}  // namespace

Result<Document> Document::load(const std::string& path, Compiler& compiler, const std::stop_token& stop) try {
  const std::string contents = required(readFile(path, limits::kSceneFile));
  const bool isPicture = isPng(contents);
  Scene scene = withCompiledSource(required(isPicture ? readSceneFile(path) : parseScene(contents)), compiler, stop);
  required(planScene(scene));
  // Saving must not put JSON in the place of the picture.
  return Document(std::move(scene), isPicture ? "" : path, checksumOf(contents));
} catch (const InputError& error) {
  return Failure{tr("notice.not_opened", withoutControlCharacters(path), error.what())};
}

void Document::edit(Scene edited) {
  if (edited == scene_) return;
  if (!inGesture_) past_.push_back(std::move(scene_));
  inGesture_ = true;
  scene_ = std::move(edited);
  future_.clear();
}

void Document::editAsOneGesture(Scene edited) {
  endGesture();
  edit(std::move(edited));
  endGesture();
}

void Document::endGesture() {
  if (!std::exchange(inGesture_, false)) return;
  if (past_.back() == scene_) past_.pop_back();

  // Forget the oldest. Scenes share their lists of values, so each is counted once. The rest of a step is a rough
  // guess.
  std::unordered_set<const void*> counted;
  size_t bytes = 0;
  size_t kept = 0;
  for (auto scene = past_.rbegin(); scene != past_.rend() && kept < kUndoSteps && bytes < kUndoBytes; ++scene, ++kept) {
    for (const Step& step : scene->steps) {
      const auto& values = step.values.list.items();
      bytes += sizeof(Step) + step.fields.size() * 128;
      if (!values.empty() && counted.insert(&values).second) bytes += values.size() * sizeof(double);
      if (const auto& packed = step.values.bytes.items(); counted.insert(&packed).second) bytes += packed.size();
    }
  }
  past_.erase(past_.begin(), past_.end() - static_cast<std::ptrdiff_t>(kept));
}

void Document::cancelGesture() {
  if (inGesture_) scene_ = past_.back();
  endGesture();
}

void Document::moveThroughHistory(std::deque<Scene>& from, std::deque<Scene>& to) {
  endGesture();
  if (from.empty()) return;
  to.push_back(std::exchange(scene_, std::move(from.back())));
  from.pop_back();
}

Result<Done> Document::saveAs(const std::string& path, const std::optional<CarriedKernels>& kernels) {
  if (kernels) scene_.kernels = *kernels;
  auto result = path == path_ ? saveSceneOver(scene_, path) : saveScene(scene_, path);
  if (!result) return result;
  path_ = path;
  saved_ = scene_;
  fileDigest_ = digestOfFile(path_);
  return result;
}

bool Document::hasFileChanged() const {
  const uint64_t now = digestOfFile(path_);
  return now != 0 && now != fileDigest_;
}

void Document::reload(const Document& fresh) {
  editAsOneGesture(fresh.scene_);
  saved_ = scene_;
  fileDigest_ = fresh.fileDigest_;
}

}  // namespace pitchlab
