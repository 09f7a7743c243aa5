#pragma once

#include <functional>
#include <set>

#include "core/analysis/findings/buffer_timeline.hpp"
#include "core/base/text.hpp"
#include "core/edit/step_writing.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/memory/drawing_layout.hpp"
#include "core/scene/names.hpp"

namespace pitchlab {

// The memory on one side of a copy, a memset or a texture, if that is a live buffer.
struct Use {
  size_t step = 0;
  Side side = Side::Neither;
  BufferId id = 0;
  const Buffer* buffer = nullptr;
  // The argument that names the buffer.
  Slot pointer{Role::Pointer};
  Region region;
  // The buffer's own rows. They are only a guess for drawing unless `hasRows`.
  Layout layout;
  bool hasRows = false;

  bool isArray() const { return buffer->space == Space::Array; }
  bool isPadded() const { return hasRows && layout.pitch > layout.rowBytes; }
  Access access() const { return {id, region}; }
  // For a message.
  std::string name() const { return excerpt(buffer->name); }
};

// Walks through a planned scene, and answers what suspicions ask about the current step: which memory it uses, how its
// arguments are written, and whether an expression looks like a number of bytes or of elements. It also writes changed
// copies of the step, for fixes. Keeps references to its arguments.
class StepContext {
 public:
  StepContext(const Scene& scene, const Plan& plan, const LaunchReports& launches = kNoLaunchReports);

  // Only forwards.
  void moveTo(size_t step);

  const Scene& scene() const { return scene_; }
  const Plan& plan() const { return plan_; }
  size_t index() const { return index_; }
  const Step& step() const { return scene_.steps[index_]; }
  const PlannedStep& planned() const { return plan_.steps[index_]; }
  const LaunchReports& launches() const { return launches_; }
  // Null unless the step is a launch that has run.
  const LaunchReport* report() const { return launches_.at(index_); }
  const Verdict& verdict() const { return verdictOf(planned(), report()); }
  const Layout& layoutOf(BufferId id) const { return layouts_.of(id); }
  const CallInfo& call() const { return *step().call; }
  const Names& names() const { return names_; }
  Effects effects() const { return effectsOf(plan_, index_, report()); }
  // Also if CUDA refuses the texture.
  bool makesTexture() const { return call().family == Family::CreateTexture; }
  // Whether arguments are members of a struct, where one that is never set is quietly 0.
  bool takesStruct() const { return !call().structName.empty() || call().has({Role::YSize, Side::Destination}); }
  // The step that made a buffer. Not for a symbol, which no step makes.
  const Step& creationOf(const Buffer& buffer) const { return scene_.steps[buffer.createdAt]; }
  Access whole(BufferId id) const { return {id, {Bytes(0), plan_.buffers[id].size}}; }

  // The source comes first.
  const std::vector<Use>& uses() const { return usesByStep_[index_]; }
  const std::vector<Use>& usesAt(size_t step) const { return usesByStep_[step]; }
  // Null if that side has no live buffer.
  const Use* use(Side side) const;
  const Use* useOpposite(const Use& one) const { return use(oppositeOf(one.side)); }
  // In the whole scene.
  const std::vector<Use>& usesOf(BufferId id) const { return usesByBuffer_[id]; }
  // Unlike the uses, it takes in what kernels did.
  const BufferTimeline& timeline() const;
  // What the step moves. A side that is plain bytes leaves it to the other.
  ElementType elementType() const;
  // Whether the step treats memory as one run of bytes, and the argument that says how long its runs are.
  bool isFlat() const;
  Slot widthSlot() const;
  // Whether the width and the x positions count elements.
  bool countsElements() const;

  // What the call names an argument, for a message.
  std::string label(Slot slot) const;
  // As the program spells it, which may be an Async form.
  std::string callName() const { return step().recorded ? excerpt(step().recorded->call) : std::string(call().name); }
  // These two include the x and y that are written as pointer arithmetic.
  std::string text(Slot slot) const;
  int64_t number(Slot slot) const;
  // The argument's text without its sizeof. Empty unless its number could be the bytes of whole elements.
  std::optional<std::string> asElements(Slot slot, const ElementType& type) const;
  // A copy of the current step, with one argument rewritten.
  Step with(Slot slot, const std::string& text) const;
  void set(Step& step, Slot slot, const std::string& text) const;
  // A use's buffer in the scene's own words, such as `W*sizeof(float)`.
  BufferText spell(const Use& use) const;
  // A use's whole pointer, with the pitch and slice height that the call gives it.
  BufferText spellAsPassed(const Use& use) const;
  std::optional<int64_t> evaluate(std::string_view text) const { return variables_.tryEvaluate(text); }
  bool isPitchOfAnotherBuffer(Bytes pitch, BufferId id) const;

  // Signs of an expression's unit, each looking through defines. This one: it grows with a sizeof or a pitch variable.
  bool countsBytes(const std::string& text) const;
  // That, or it has a factor that could be the size of an element, as in W*4.
  bool mayCountBytes(const std::string& text, const ElementType& type) const;
  // It uses a define that some shape takes as a number of elements.
  bool usesElementCount(const std::string& text) const;
  bool usesPitchVariable(const std::string& text) const;

 private:
  void collectUses(size_t step);
  void noteElementCountsIn(const std::string& size);
  void inferRowsFromWriter(Use& use) const;
  // Whether the text, or the definition of a name in it, passes the test.
  bool anyExpansion(const std::string& text, const std::function<bool(const std::string&)>& test) const;

  const Scene& scene_;
  const Plan& plan_;
  const LaunchReports& launches_;
  mutable DrawingLayouts layouts_{plan_, launches_};
  Names names_{scene_};
  size_t index_ = 0;
  std::vector<std::vector<Use>> usesByStep_{scene_.steps.size()};
  std::vector<std::vector<Use>> usesByBuffer_{plan_.buffers.size()};
  // The defines that are known to count elements.
  std::set<std::string, std::less<>> elementCounts_;
  std::map<Bytes, std::set<BufferId>> buffersByPitch_;
  // Evaluating fills their caches. In the second, every sizeof and pitch is twice as large, so an expression that has a
  // larger value there counts bytes.
  mutable Variables variables_;
  mutable Variables doubled_;
  // Made when first asked for.
  mutable std::optional<BufferTimeline> timeline_;
};

}  // namespace pitchlab
