#pragma once

#include "core/engine/plan.hpp"

// What the rules of all families of calls are given, and the parts of them that others need too.
namespace pitchlab {

struct RuleContext {
  const Scene& scene;
  const Step& step;
  const Arguments& arguments;
  // Holds the steps before this one. A rule adds the buffer or texture that its call creates.
  Plan& plan;
};

Buffer bufferOfSymbol(const Symbol& symbol);
// The call that frees memory of this sort.
CallId freeingCall(const Buffer& buffer);
// The memory's type, unless the texture has a `channelFormat` of its own.
ElementType texelTypeOf(const Arguments& creation, const Buffer& memory);
// The step that fetches from a texture of this sort. Only a kernel can use a surface, layers, faces or smaller levels.
std::optional<CallId> fetchFor(const Texture& texture);
// The device function that suits it, such as "tex2DLayered". For a surface it is the start of two: "surf2D".
std::string functionFor(const Texture& texture);
// That name from its parts. `dimensions` is 0 for linear memory.
std::string functionName(bool isSurface, int dimensions, bool isCube, bool isLayered);
// Why that function cannot fetch from the texture at this point of the plan. `name` is for the message.
std::optional<Problem> checkFetch(const Plan& plan, size_t step, TextureId id, std::string_view function,
                                  const std::string& name);

// For the calls that make arrays, and for cudaGetMipmappedArrayLevel.
Ruling ruleOnArray(const RuleContext& context, Buffer array);
Ruling ruleOnMipmapLevel(const RuleContext& context);
// The buffer that a cudaGetMipmappedArrayLevel names, which an earlier step may have made. Nothing for other steps.
std::optional<BufferId> levelNamedBy(const PlannedStep& step, const Plan& plan);
// Nothing if the argument names a live mipmapped array.
std::optional<Verdict> checkMipmap(const RuleContext& context, Slot argument);

// Gives nothing if the model has the device that the argument on that side names.
std::optional<Verdict> checkDeviceNumber(const Arguments& arguments, Side side);
// Such a step stays on the model, since only one real GPU is used.
bool needsSecondDevice(const PlannedStep& step, const Plan& plan);

// Whether arrays and textures can hold the type: 1, 2 or 4 channels of at most 32 bits.
bool hasChannelFormat(const ElementType& type);

}  // namespace pitchlab
