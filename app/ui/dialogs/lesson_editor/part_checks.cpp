#include "app/ui/dialogs/lesson_editor/part_checks.hpp"

#include <algorithm>

namespace pitchlab {

std::shared_ptr<const PartCheck> PartChecks::of(size_t index) const {
  const auto found = index < keys_.size() ? made_.find(keys_[index]) : made_.end();
  return found == made_.end() ? nullptr : found->second;
}

void PartChecks::follow(const LessonSource& source, size_t shown, const Backends& backends) {
  constexpr std::chrono::milliseconds kPauseInTyping{250};
  if (auto check = worker_.take()) {
    made_[std::exchange(underWay_, "")] =
        std::make_shared<const PartCheck>(*check ? std::move(**check) : PartCheck{{check->error()}, {}});
  }
  const bool isEdited = followed_ != source.json;
  if (isEdited) {
    followed_ = source.json;
    keys_.clear();
    for (size_t index = 0; index < source.partCount(); ++index)
      keys_.push_back(source.onlyPart(index).dump(-1, ' ', false, Json::error_handler_t::replace));
    std::erase_if(made_, [&](const auto& each) { return std::ranges::count(keys_, each.first) == 0; });
  }

  size_t next = shown;
  if (of(shown) != nullptr) {
    if (!underWay_.empty()) return;
    for (next = 0; next < keys_.size() && of(next) != nullptr;) ++next;
  }
  if (next >= keys_.size() || keys_[next] == underWay_) return;
  underWay_ = keys_[next];
  worker_.start(std::bind_front(checkPart, source, next, backends),
                isEdited && !made_.empty() ? kPauseInTyping : std::chrono::milliseconds());
}

}  // namespace pitchlab
