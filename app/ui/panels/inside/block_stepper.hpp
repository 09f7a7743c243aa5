#pragma once

#include "app/view/launch/threads.hpp"
#include "core/analysis/account/describe.hpp"
#include "core/analysis/subject/subject.hpp"
#include "core/base/text.hpp"
#include "core/document/background.hpp"

namespace pitchlab {

// Runs the block in focus again in the background, whenever its shared arrays or its steps are on show. After that, a
// step in either direction runs nothing.
class BlockStepper {
 public:
  BlockStepper(Compiler& compiler, std::function<void()> wake) : compiler_(compiler), worker_(std::move(wake)) {}

  // Before the picture is drawn. `isCurrent` says whether the subject shows the open scene and its step.
  void follow(ThreadView& threads, const std::shared_ptr<const Subject>& subject, bool isCurrent, Radix radix);
  bool isIdle() const { return worker_.isIdle(); }

 private:
  void fetchBlock(ThreadView& threads, const std::shared_ptr<const Subject>& subject);

  Compiler& compiler_;
  // The launch and the block that were last asked for, and the answer.
  std::weak_ptr<const LaunchReport> launch_;
  std::optional<int64_t> wanted_;
  std::shared_ptr<const BlockSteps> block_;
  // What the trail's words were made for.
  std::pair<Language, Radix> toldIn_;
  Background<std::shared_ptr<const BlockSteps>> worker_;
};

}  // namespace pitchlab
