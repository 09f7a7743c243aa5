#include <algorithm>
#include <functional>

#include "core/edit/launch_edits.hpp"
#include "core/edit/sampling_grid.hpp"
#include "core/edit/step_writing.hpp"
#include "core/edit/timeline.hpp"
#include "core/engine/effects.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/scene/names.hpp"

namespace pitchlab {
namespace {

// Of a new fetch's points, along each axis.
constexpr int64_t kLargestGrid = 16;

CallId allocationFreedBy(CallId release) {
  switch (release) {
    case CallId::CuMemFree: return CallId::CuMemAlloc;
    case CallId::CudaFreeArray: return CallId::CudaMallocArray;
    case CallId::CudaFreeMipmappedArray: return CallId::CudaMallocMipmappedArray;
    case CallId::CudaFreeHost: return CallId::CudaMallocHost;
    case CallId::Free: return CallId::Malloc;
    default: return CallId::CudaMalloc;
  }
}

// Makes a working example of a call. It goes by the call's description, that is its family and the roles of its
// parameters, so a new copy or memset needs nothing here. It looks for the latest buffers that suit, and first
// adds the steps, symbols and kernels that are missing.
class StepMaker {
 public:
  StepMaker(const Scene& scene, const Plan& plan, size_t at, const CallInfo& call)
      : scene_(scene), plan_(plan), at_(at), call_(call) {}

  Scene make() {
    switch (call_.family) {
      case Family::Allocate: call_.has({Role::Type}) ? addAllocation() : addLevel(); break;
      case Family::Release: addFree(); break;
      case Family::Fill: addFill(); break;
      case Family::Copy: addCopy(); break;
      case Family::ChooseDevice: chooseDevice(1 - device_); break;
      case Family::CreateTexture: addObject(); break;
      case Family::Fetch: addFetch(); break;
      case Family::Launch: addLaunch(); break;
      case Family::Order: addOrdering(); break;
      // The window offers none of these.
      case Family::LinearAlgebra: break;
    }
    Scene scene = Change{{}, {{at_, 0, steps_}}}.appliedTo(scene_);
    scene.source = source_;
    return scene;
  }

 private:
  using Test = std::function<bool(BufferId, const Layout&)>;

  bool isVolume() const { return (call_.has({Role::Depth}) && !call_.has({Role::Level})) || call_.id == CallId::Tex3D; }
  bool isFlat() const { return !call_.has({Role::Height}); }
  bool isPeerCopy() const { return call_.has({Role::Device, Side::Destination}); }
  int64_t valueOf(const std::string& text) { return variables_.tryEvaluate(text).value_or(1); }

  // The shape of a buffer that has none to take after.
  BufferText example() const {
    BufferText text{{}, Space::Host, {Scalar::Float}, isVolume() ? "6" : "10"};
    text.height = call_.id == CallId::Tex1D ? "1" : "5";
    if (isVolume()) text.depth = "3";
    return text;
  }

  bool hasData(BufferId id) const {
    for (size_t step = 0; step < at_; ++step) {
      // A launch counts whatever its verdict, since the plan does not know what its threads do.
      const PlannedStep& planned = plan_.steps[step];
      if (planned.verdict.problem && planned.call().family != Family::Launch) continue;
      if (std::ranges::count(effectsOf(plan_, step).writes, id, &Access::buffer) > 0) return true;
    }
    return plan_.buffers[id].symbol != nullptr;
  }

  // Whether it starts with values, or one copy or memset wrote as many bytes as it has data.
  bool isFull(BufferId id, const Layout& layout) const {
    if (plan_.buffers[id].values.form != Values::Form::Unwritten) return true;
    return std::ranges::any_of(std::span(plan_.steps).first(at_), [&](const PlannedStep& step) {
      const Access* written = step.access(Side::Destination);
      return !step.verdict.problem && written != nullptr && written->buffer == id &&
             written->region.size() >= layout.rowBytes * layout.rowCount();
    });
  }

  // The newest buffer that suits, among those that are alive and on the host or the current device.
  std::optional<BufferText> latest(const Test& suits) {
    for (BufferId id = plan_.buffers.size(); id-- > 0;) {
      const Buffer& buffer = plan_.buffers[id];
      const bool isThere = buffer.symbol != nullptr || (at_ > 0 && buffer.isAliveAfter(at_ - 1));
      if (!isThere || buffer.size.isZero() || (isOnDevice(buffer.space) && buffer.device != device_)) continue;
      const Layout layout = drawingLayout(plan_, id);
      if (isWholeMatrix(buffer, layout) && suits(id, layout)) return spellBuffer(scene_, plan_, id, layout, variables_);
    }
    return std::nullopt;
  }

  // Adds the allocation of a buffer with the type and shape of `like`.
  BufferText allocate(CallId call, BufferText like) {
    const char* name = "d";
    like.space = Space::Device;
    if (callInfo(call).makesArray()) {
      name = call == CallId::CudaMallocMipmappedArray ? "mipmap" : "array";
      like.space = Space::Array;
    } else if (callInfo(call).takesValues()) {
      name = "h";
      like.space = Space::Host;
    }
    like.pointer = names_.claim(name);
    like.isSymbol = false;
    like.device = device_;
    like.pitch = like.rowBytes = timesSizeof(like.columns, like.type);
    if (callInfo(call).has({Role::PitchVariable})) like.pitch = names_.claim(like.pointer + "Pitch");
    steps_.push_back(allocationStep(call, like));
    if (call_.id == CallId::Tex1D) steps_.back().set(Slot{Role::Height}, "");
    return like;
  }

  // An example buffer that holds 0, 1, 2, ...
  BufferText allocateFilled(CallId call) {
    const BufferText made = allocate(call, example());
    if (isOnDevice(made.space)) {
      std::ranges::copy(uploadSteps(made, names_.claim("h")), std::back_inserter(steps_));
    } else {
      steps_.back().values = {Values::Form::Index, 0, {}};
    }
    return made;
  }

  // Adds a line to the source, so the scene has to be compiled before it plans.
  BufferText declareSymbol(BufferText like, bool withValues) {
    const int64_t columns = valueOf(like.columns);
    const int64_t rows = valueOf(like.height) * valueOf(like.depth);
    const bool isSmall = like.type.size() * columns * rows <= Bytes(4096);
    like.pointer = names_.claim("table");
    like.space = isSmall ? Space::Constant : Space::Device;
    like.isSymbol = true;
    like.pitch = like.rowBytes = timesSizeof(like.columns, like.type);
    source_.push_back((isSmall ? "__constant__ " : "__device__ ") + like.type.name() + " " + like.pointer + "[" +
                      std::to_string(rows) + "][" + std::to_string(columns) + "]" +
                      (withValues ? " = {{1, 2, 3}, {4, 5, 6}};" : ";"));
    return like;
  }

  // The allocation whose rows and slices are like the call's.
  CallId deviceAllocation() const {
    if (isFlat()) return CallId::CudaMalloc;
    return isVolume() ? CallId::CudaMalloc3D : CallId::CudaMallocPitch;
  }

  // The allocating call for a side that can be only one kind of memory.
  std::optional<CallId> requiredOn(Side side) const {
    const auto space = spaceRequiredOn(call_, side);
    if (!space) return std::nullopt;
    if (space == Space::Device) return deviceAllocation();
    return space == Space::Array ? CallId::CudaMallocArray : CallId::Malloc;
  }

  // Whether the call can take the whole buffer on that side. `required` allocates the memory that it wants there.
  bool suits(BufferId id, const Layout& layout, Side side, std::optional<CallId> required) const {
    const Buffer& buffer = plan_.buffers[id];
    if (call_.has({Role::Symbol, side}) || buffer.symbol != nullptr)
      return call_.has({Role::Symbol, side}) && buffer.symbol != nullptr;
    if ((layout.depth > 1) != isVolume() || (isFlat() && layout.pitch != layout.rowBytes)) return false;
    if (required == CallId::CudaMallocArray || buffer.space == Space::Array)
      return required == CallId::CudaMallocArray && buffer.space == Space::Array;
    // The array will be made for this buffer's type, so that must be one which arrays can hold.
    const bool feedsArray =
        side == Side::Source && call_.has({Role::Array, Side::Destination}) && call_.structName.empty();
    return (!feedsArray || hasChannelFormat(buffer.type)) &&
           (!required || isOnDevice(buffer.space) == (required != CallId::Malloc));
  }

  // Shaped like the latest buffer, since a copy between the two is likely to follow.
  void addAllocation() {
    const auto like = latest([&](BufferId id, const Layout& layout) {
      return (layout.depth > 1) == isVolume() && hasChannelFormat(plan_.buffers[id].type);
    });
    allocate(call_.id, like.value_or(example()));
    if (call_.takesValues()) steps_.back().values = {Values::Form::Index, 0, {}};
  }

  // The first level without a name of the latest mipmapped array that has one, or else of a new array.
  void addLevel() {
    int64_t level = 1;
    auto array = latest([&](BufferId id, const Layout& /*layout*/) {
      const auto& levels = plan_.buffers[id].levels;
      const auto unnamed = std::ranges::find(levels, std::optional<BufferId>());
      if (unnamed != levels.end()) level = unnamed - levels.begin();
      return unnamed != levels.end();
    });
    if (!array) array = allocate(CallId::CudaMallocMipmappedArray, example());
    const std::string number = std::to_string(level);
    steps_.push_back(stepOf(
        call_.id, {{"name", names_.claim("level" + number)}, {"mipmappedArray", array->pointer}, {"level", number}}));
  }

  // Of a buffer that this function may free, and that no later step needs.
  void addFree() {
    const CallId same = call_.id == CallId::CuMemFree ? CallId::CudaFree : call_.id;
    auto buffer = latest([&](BufferId id, const Layout& /*layout*/) {
      const Buffer& each = plan_.buffers[id];
      const auto isUsedLater = [&](const Step& step) { return usesName(step, each.name); };
      return each.symbol == nullptr && !each.mipmap && freeingCall(each) == same &&
             std::ranges::none_of(std::span(scene_.steps).subspan(at_), isUsedLater);
    });
    if (!buffer) buffer = allocate(allocationFreedBy(call_.id), example());
    steps_.push_back(stepOf(call_.id, {{call_.parameters.front().path, buffer->pointer}}));
  }

  ExtentText wholeOf(const BufferText& buffer) const {
    return {isFlat() ? productText(productText(buffer.rowBytes, buffer.height), buffer.depth) : buffer.rowBytes,
            buffer.height, buffer.depth};
  }

  void addFill() {
    const auto required = requiredOn(Side::Destination);
    auto buffer =
        latest([&](BufferId id, const Layout& layout) { return suits(id, layout, Side::Destination, required); });
    if (!buffer) buffer = allocate(required.value_or(CallId::CudaMalloc), example());
    steps_.push_back(fillStep(call_, *buffer, "0", wholeOf(*buffer)));
  }

  // The latest buffer that has data, or else a new one.
  BufferText copySource() {
    const auto required = requiredOn(Side::Source);
    if (auto found = latest([&](BufferId id, const Layout& layout) {
          return suits(id, layout, Side::Source, required) && hasData(id);
        }))
      return *found;
    return call_.has({Role::Symbol, Side::Source}) ? declareSymbol(example(), true)
                                                   : allocateFilled(required.value_or(CallId::Malloc));
  }

  // On the other side of the bus from the source, unless the call has no such choice.
  BufferText copyDestination(const BufferText& source) {
    const CallId call =
        requiredOn(Side::Destination).value_or(isOnDevice(source.space) ? CallId::Malloc : deviceAllocation());
    if (isPeerCopy()) {
      chooseDevice(1 - device_);
      return allocate(call, source);
    }
    // A drawing is not overwritten unasked.
    const auto found = latest([&](BufferId id, const Layout& layout) {
      const Buffer& buffer = plan_.buffers[id];
      const bool isAlike = buffer.type == source.type && layout.rowBytes.count == valueOf(source.rowBytes) &&
                           layout.height == valueOf(source.height) && layout.depth == valueOf(source.depth);
      const bool isFree = buffer.name != source.pointer && (buffer.symbol != nullptr || !hasData(id));
      return isAlike && isFree && suits(id, layout, Side::Destination, call);
    });
    if (found) return *found;
    return call_.has({Role::Symbol, Side::Destination}) ? declareSymbol(source, false) : allocate(call, source);
  }

  // A peer copy's destination is made on the other device, and the copy on the first again.
  void addCopy() {
    const BufferText source = copySource();
    const BufferText destination = copyDestination(source);
    if (isPeerCopy()) chooseDevice(1 - device_);
    steps_.push_back(copyStep(call_, source, destination, wholeOf(source)));
  }

  void chooseDevice(int device) {
    device_ = device;
    steps_.push_back(stepOf(CallId::CudaSetDevice, {{"device", std::to_string(device)}}));
  }

  // Adds a texture that the fetch function can sample, and gives its size in texels.
  std::array<int64_t, 3> addTexture(CallId fetch) {
    const bool isIndexed = fetch == CallId::Tex1Dfetch;
    CallId call = fetch == CallId::Tex2D ? CallId::CudaMallocPitch : CallId::CudaMalloc3DArray;
    if (isIndexed) call = CallId::CudaMalloc;
    auto memory = latest([&](BufferId id, const Layout& layout) {
      const Buffer& buffer = plan_.buffers[id];
      if (!hasChannelFormat(buffer.type) || !isFull(id, layout)) return false;
      if (isIndexed)
        return buffer.space == Space::Device && layout.pitch == layout.rowBytes && buffer.symbol == nullptr;
      if (fetch == CallId::Tex2D && buffer.isPitched && layout.depth == 1) return true;
      return std::cmp_equal(buffer.dimensions, fetchDimensions(fetch)) && !buffer.flags.hasLayers();
    });
    if (!memory) memory = allocateFilled(call);
    Step& texture = steps_.emplace_back(stepOf(CallId::CudaCreateTextureObject, {{"name", names_.claim("tex")}}));
    const ResourceType resource = isIndexed ? ResourceType::Linear : ResourceType::Pitch2D;
    setTextureResource(texture, memory->space == Space::Array ? ResourceType::Array : resource, *memory);
    if (isIndexed) return {valueOf(memory->columns) * valueOf(memory->height) * valueOf(memory->depth), 1, 1};
    setAddressModes(texture, static_cast<int>(fetchDimensions(fetch)), AddressMode::Clamp);
    return {valueOf(memory->columns), valueOf(memory->height), valueOf(memory->depth)};
  }

  // A texture, or a surface on an array that was made for one.
  void addObject() {
    if (call_.id != CallId::CudaCreateSurfaceObject) {
      addTexture(CallId::Tex2D);
      return;
    }
    auto array = latest([&](BufferId id, const Layout& /*layout*/) {
      return plan_.buffers[id].flags.has(ArrayFlag::SurfaceLoadStore);
    });
    if (!array) {
      array = allocateFilled(CallId::CudaMallocArray);
      steps_.front().set("flags", constantName(Role::ArrayFlags, ArrayFlag::SurfaceLoadStore));
    }
    steps_.push_back(stepOf(call_.id, {{"name", names_.claim("surface")},
                                       {"resType", constantName(Role::ResourceType, ResourceType::Array)},
                                       {"array", array->pointer}}));
  }

  // Right after a 2D surface is made, the example is a kernel that uses it. Gives whether it adds one.
  bool addSurfaceLaunch() {
    const auto* creation = at_ > 0 ? plan_.steps[at_ - 1].as<TextureCreation>() : nullptr;
    if (creation == nullptr) return false;
    const Texture& surface = plan_.textures[creation->texture];
    if (functionFor(surface) != "surf2D" || surface.texel.scalar == Scalar::Half) return false;
    const std::string name = names_.claim("flip");
    if (!source_.empty()) source_.emplace_back();
    std::ranges::copy(exampleSurfaceKernel(name, surface.texel), std::back_inserter(source_));
    const BufferText array =
        spellBuffer(scene_, plan_, surface.buffer, plan_.buffers[surface.buffer].layout, variables_);
    steps_.push_back(exampleSurfaceLaunch(name, scene_.steps[at_ - 1].field("name"), array));
    return true;
  }

  // From the latest texture that suits the function, or else from a new one.
  void addFetch() {
    const auto found =
        std::ranges::find_if(plan_.textures.rbegin(), plan_.textures.rend(), [&](const Texture& texture) {
          return texture.createdAt < at_ && fetchFor(texture) == call_.id && texture.device == device_ &&
                 plan_.buffers[texture.buffer].isAliveAfter(at_ - 1) && !texture.region().isEmpty();
        });
    const bool exists = found != plan_.textures.rend();
    const std::array<int64_t, 3> size = exists ? found->size : addTexture(call_.id);
    const bool isNormalized = exists && found->normalizedCoords && call_.id != CallId::Tex1Dfetch;
    Step fetch = stepOf(call_.id, {{"tex", (exists ? scene_.steps[found->createdAt] : steps_.back()).field("name")},
                                   {"name", names_.claim("out")}});
    const auto count = [&](size_t axis) {
      return std::min(size.at(axis), call_.id == CallId::Tex1Dfetch ? kLargestGrid * 4 : kLargestGrid);
    };
    if (call_.id == CallId::Tex2D) {
      setSamplingGrid(fetch, {count(0), count(1)}, size[0], size[1], isNormalized);
      steps_.push_back(std::move(fetch));
      return;
    }
    // Only tex2D gets a sampling grid. The others get a list of the first texels' centres.
    std::vector<Coordinate> centres;
    for (int64_t i = 0; i < count(0) * count(1) * count(2); ++i) {
      const std::array<int64_t, 3> texel{i % count(0), i / count(0) % count(1), i / count(0) / count(1)};
      Coordinate& at = centres.emplace_back();
      for (size_t axis = 0; axis < fetchDimensions(call_.id); ++axis) {
        at.at(axis) = (static_cast<double>(texel.at(axis)) + (call_.id == CallId::Tex1Dfetch ? 0 : 0.5)) /
                      (isNormalized ? static_cast<double>(size.at(axis)) : 1);
      }
    }
    for (size_t axis = 0; axis < 3 && isVolume(); ++axis)
      fetch.set(slotOnAxis(Role::Shape, axis), std::to_string(count(axis)));
    fetch.at = SharedList(std::move(centres));
    steps_.push_back(std::move(fetch));
  }

  // A kernel that the source has and no step launches, or else a new one.
  void addLaunch() {
    // The model has symbols on the first device alone.
    if (device_ != 0 && plan_.module && !plan_.module->symbols.empty()) chooseDevice(0);
    for (const Kernel& kernel : plan_.module ? std::span(plan_.module->kernels) : std::span<const Kernel>()) {
      const auto launchesIt = [&](const PlannedStep& step) {
        return step.as<Launch>() != nullptr && step.as<Launch>()->kernel == &kernel;
      };
      if (std::ranges::any_of(plan_.steps, launchesIt)) continue;
      steps_.push_back(launchOf(kernel, scene_, plan_, at_));
      return;
    }
    if (addSurfaceLaunch()) return;
    auto input = latest([&](BufferId id, const Layout& layout) {
      const Buffer& buffer = plan_.buffers[id];
      return buffer.space == Space::Device && buffer.symbol == nullptr && layout.depth == 1 && isFull(id, layout);
    });
    if (!input) input = allocateFilled(CallId::CudaMallocPitch);
    const std::string name = names_.claim("mirror");
    if (!source_.empty()) source_.emplace_back();
    std::ranges::copy(exampleKernel(name, input->type), std::back_inserter(source_));
    const BufferText output = allocate(CallId::CudaMallocPitch, *input);
    steps_.push_back(exampleLaunch(name, *input, output));
  }

  // The name of the latest stream or event, or else of a new one.
  std::string handleMadeBy(CallId creation, const char* name) {
    for (size_t step = at_; step-- > 0 && creation != call_.id;) {
      if (scene_.steps[step].call->id == creation) return scene_.steps[step].field("name");
    }
    return steps_.emplace_back(stepOf(creation, {{"name", names_.claim(name)}})).field("name");
  }

  void addOrdering() {
    Step step = stepOf(call_.id);
    if (call_.id == CallId::CudaStreamCreate || call_.has({Role::Stream}))
      step.set(Slot{Role::Stream}, handleMadeBy(CallId::CudaStreamCreate, "stream"));
    if (call_.id == CallId::CudaEventCreate || call_.has({Role::Event}))
      step.set(Slot{Role::Event}, handleMadeBy(CallId::CudaEventCreate, "event"));
    if (!call_.has({Role::Name})) steps_.push_back(std::move(step));
  }

  const Scene& scene_;
  const Plan& plan_;
  size_t at_;
  const CallInfo& call_;
  Names names_{scene_};
  Variables variables_ = variablesBefore(scene_, plan_, at_);
  // The source with the lines that are added, the steps that are added, and the current device after them.
  std::vector<std::string> source_ = scene_.source;
  std::vector<Step> steps_;
  int device_ = at_ > 0 ? plan_.steps[at_ - 1].device : 0;
};

}  // namespace

Scene withNewStep(const Scene& scene, const Plan& plan, size_t at, const CallInfo& call) {
  return StepMaker(scene, plan, at, call).make();
}

}  // namespace pitchlab
