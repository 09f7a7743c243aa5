#pragma once

#include "core/analysis/findings/launch/missteps.hpp"
#include "core/analysis/findings/suspicions.hpp"

// Looks for the causes of what a launch's threads did. A kernel is judged by its LaunchReport, never by its text. Each
// family of causes has a file, and what no cause explains is reported as a symptom.
namespace pitchlab {

struct LaunchSuspicion {
  Finding finding;
  // The likeliest first. They have not been tried.
  std::vector<Change> fixes = {};
  // What to change in the kernel. It ends the message, unless one of the fixes does the work.
  std::string advice = {};
};

// An integer among a kernel's arguments.
struct IntegerArgument {
  Slot slot;
  int64_t value = 0;
  // Of the kernel's parameter, which may have none.
  std::string name;
  bool isSizeT = false;
};

// One buffer, and what the launch did to it.
struct BufferEvidence {
  BufferId id = 0;
  const Buffer& buffer;
  const BufferUse& use;
  // Only a guess for drawing unless `hasRows`.
  Layout rows;
  bool hasRows = false;
  // The accesses that went wrong, the gravest first: misaligned, outside, onto another thread's cell, or into padding.
  std::vector<const Incident*> badAccesses;

  // Null if there is none of that kind.
  const Incident* badAccess(IncidentKind kind) const;
  // The writes if there are any, else the reads.
  const std::vector<Region>& touched() const { return use.written.empty() ? use.read : use.written; }
};

// What the checks of one launch share: the evidence, and the suspicions that they have raised so far.
class LaunchContext {
 public:
  // The current step must be a launch that has run.
  explicit LaunchContext(const StepContext& current);

  // The scene, at this launch.
  const StepContext& at;
  const Launch& launch;
  const LaunchReport& report;
  std::vector<BufferEvidence> buffers;
  std::vector<IntegerArgument> integers;
  // Of the whole grid, along each axis.
  Extent threads{};

  std::vector<LaunchSuspicion> found;
  // The buffers whose symptoms have a cause among `found`.
  std::set<BufferId> explained;

  // Whether the kernel is given that integer, as an argument or in a struct.
  bool passes(int64_t value) const;
  // A number as the kernel calls it, and as host code does. Each is the number itself if it has no name there.
  std::string nameOf(int64_t value) const;
  std::string textOf(int64_t value) const;
  // Whether the part that the kernel did not read was given data, or the part that it did not write is read later, and
  // no other step takes care of that part.
  bool isRestWanted(const BufferEvidence& evidence, bool ofWrites) const;
  // The argument that leads to a buffer, or else the kernel's name.
  Slot argumentFor(BufferId id) const;
  // What the kernel calls the buffer.
  std::string parameterFor(BufferId id) const;
  BufferText spell(const BufferEvidence& evidence) const;
  // A finding with the witness's line and thread. `text` is what to say about that line.
  LaunchSuspicion& add(FindingKind kind, const Witness& witness, const std::string& text);
  // The same for the cause of a buffer's bad accesses. One mistake that shows in several buffers gives one finding.
  LaunchSuspicion& addCause(FindingKind kind, const BufferEvidence& evidence, const Witness& witness,
                            const std::string& cause, const std::string& advice = {});
  // The same for a wrong step through the buffer. It adds where the step takes a thread.
  LaunchSuspicion& addStrideCause(FindingKind kind, const BufferEvidence& evidence, const Witness& witness,
                                  const std::string& cause, const std::string& advice);
};

// Whether a launch is given that integer. Without a step, it is the current one.
bool passesInteger(const StepContext& context, int64_t value, std::optional<size_t> step = {});

// Whether a launch is given a pointer into the buffer. For the second, it must not be to the start.
bool passesBuffer(const Launch& launch, BufferId id);
bool passesWithOffset(const Launch& launch, BufferId id);

// The distinct distances between neighbouring threads' addresses, the shortest first.
std::vector<Bytes> distancesOf(const Strides& strides);

// An error if the launch cannot finish, or if its result is undefined or depends on the order of the threads.
Severity severityOf(const Incident& incident);

// The bytes that an incident's witnesses touched.
std::vector<Access> cellsOf(const Incident& incident);

// The rows that the data has on the other side of the copy which brings it or fetches it, or that this copy gives it.
std::optional<Layout> rowsOfCopy(const StepContext& context, const BufferEvidence& evidence, bool ofWrites);

// The shapes whose sides are among the kernel's integers, the factors of the allocation's size and the rows of its
// copy. Failing those, the shapes that the grid would just cover.
std::vector<Shape> shapesFor(const LaunchContext& context, const BufferEvidence& evidence, const Walk& walk,
                             bool ofWrites);

// pitch-in-elements, in the launch's own arguments. It must come first.
void suspectScaledArguments(LaunchContext& context);
// pitch-in-elements, pitch-ignored, wrong-pitch and wrong-slice-height
void suspectStrides(LaunchContext& context);
// wrong-stride
void suspectIndices(LaunchContext& context);
void suspectTexelIndices(LaunchContext& context);
void blameMisstep(LaunchContext& context, const BufferEvidence& evidence, const Witness& witness,
                  const Misstep& misstep, bool isVolume = false);
// no-bounds-check, grid-too-small and size-in-elements
void suspectGridSize(LaunchContext& context);
// half-texel-offset, wrong-address-mode and texture-type-mismatch
void suspectFetches(LaunchContext& context);
// width-in-elements, in a surface's x
void suspectSurfaces(LaunchContext& context);
// What has no other explanation. Memory in `tainted` lacks its data through an earlier mistake.
void reportSymptoms(LaunchContext& context, const std::set<BufferId>& tainted);

// Tries each fix by running the changed scene, as long as `budget` has the instructions for that.
std::vector<Finding> examineLaunch(const StepContext& context, const std::set<BufferId>& tainted, int64_t& budget,
                                   const std::stop_token& stop);

}  // namespace pitchlab
