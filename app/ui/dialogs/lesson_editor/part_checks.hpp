#pragma once

#include <map>

#include "app/lesson/part_check.hpp"
#include "core/document/background.hpp"

namespace pitchlab {

// Keeps a check of each part of the lesson that is being edited. They are made in the background, one at a time, and
// the part on show comes first. A part that has only moved keeps its check.
class PartChecks {
 public:
  explicit PartChecks(std::function<void()> wake) : worker_(std::move(wake)) {}

  // Every frame.
  void follow(const LessonSource& source, size_t shown, const Backends& backends);
  // Null until it has been made.
  std::shared_ptr<const PartCheck> of(size_t index) const;
  bool isIdle() const { return worker_.isIdle(); }

 private:
  Json followed_;
  // For each part, all that its check depends on.
  std::vector<std::string> keys_;
  std::map<std::string, std::shared_ptr<const PartCheck>> made_;
  std::string underWay_;
  Background<PartCheck> worker_;
};

}  // namespace pitchlab
