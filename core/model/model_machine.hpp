#pragma once

#include <vector>

#include "core/model/contents.hpp"
#include "core/model/plan.hpp"

namespace pitchlab {

// Carries out a plan's steps on the CPU. Where behaviour is undefined it does what stays inside the
// scene's buffers, and leaves undefined every byte that it cannot know.
class ModelMachine {
 public:
  explicit ModelMachine(const Plan& plan) : plan_(plan), memory_(plan.buffers.size()) {}

  // Steps must come in order.
  void execute(size_t step);

  // By BufferId. A buffer that is not alive is empty.
  std::vector<Contents>& memory() { return memory_; }

 private:
  void allocate(BufferId id);
  void transfer(const Transfer& transfer, const Verdict& verdict);
  void fill(const Fill& fill);
  void fetch(const Fetch& fetch);

  const Plan& plan_;
  std::vector<Contents> memory_;
};

}  // namespace pitchlab
