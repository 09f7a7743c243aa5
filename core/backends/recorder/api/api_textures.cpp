#include <algorithm>
#include <cmath>

#include "core/backends/recorder/api/api.hpp"
#include "core/backends/recorder/api/mipmap_handles.hpp"
#include "core/base/numbers.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/language/float_text.hpp"

namespace pitchlab {
namespace {

// The type of a texel, from a cudaChannelFormatKind and the bits of one channel.
ElementType elementType(int kind, int bits, int channels) {
  const auto isIt = [&](const ElementType& type) {
    const int own = isFloating(type.scalar) ? cudaChannelFormatKindFloat : static_cast<int>(isUnsigned(type.scalar));
    return own == kind && sizeOf(type.scalar).count * 8 == bits && type.channels == channels &&
           type.scalar != Scalar::Char && (sizeOf(type.scalar) != Bytes(2) || hasChannelFormat({type.scalar}));
  };
  const auto found = std::ranges::find_if(knownElementTypes(), isIt);
  if (found == knownElementTypes().end()) throw Refusal(cudaErrorInvalidChannelDescriptor);
  return *found;
}

// Names the texture or the surface after the variable that receives it, and runs the step.
uint64_t submitObject(ApiCall& call, StepDraft draft) {
  const auto holder = receiverAt(call, call.argument(0));
  const TextureName name{placeholder('t', call.session.claimNumber()), holder ? holder->path : ""};
  draft.set("name", name.placeholder);
  const uint64_t status = submit(call, std::move(draft));
  AddressBook& addresses = call.session.addresses;
  if (call.session.plan().steps.back().as<TextureCreation>() == nullptr) {
    addresses.refused[name.placeholder].path = name.path;
    return status;
  }
  addresses.textures.push_back(name);
  return call.give(call.argument(0), AddressBook::handleOf(addresses.textures.size() - 1));
}

// What the runtime's description has as members, and the driver's as flags.
struct SamplerSwitches {
  bool readsNormalized;
  bool hasNormalizedCoords;
  bool isExact;
  bool isSeamless;
};

template <class Sampler>
void setLevelsOfDetail(ApiCall& call, StepDraft& draft, const Sampler& sampler) {
  for (const auto& [path, value] : {std::pair("mipmapLevelBias", sampler.mipmapLevelBias),
                                    std::pair("minMipmapLevelClamp", sampler.minMipmapLevelClamp),
                                    std::pair("maxMipmapLevelClamp", sampler.maxMipmapLevelClamp)}) {
    if (std::isnan(value)) call.stopAsNotModelled(path);
    // An infinity does what any large number does.
    if (value != 0) draft.set(path, exactText(std::clamp(value, -1e6F, 1e6F)));
  }
}

// `sampler` is the runtime's or the driver's description.
template <class Sampler>
uint64_t create(ApiCall& call, std::vector<Field> fields, const std::optional<ElementType>& format,
                const Sampler& sampler, const SamplerSwitches& switches) {
  if (call.argument(3) != 0) call.stopAsNotModelled("resource view");
  for (size_t axis = 0; axis < std::size(sampler.addressMode); ++axis)
    fields.push_back({"addressMode." + std::to_string(axis), sampler.addressMode[axis]});
  fields.insert(fields.end(), {{"filterMode", sampler.filterMode},
                               {"readMode", switches.readsNormalized ? 1U : 0U},
                               {"normalizedCoords", switches.hasNormalizedCoords ? 1U : 0U},
                               {"maxAnisotropy", sampler.maxAnisotropy},
                               {"disableTrilinearOptimization", switches.isExact ? 1U : 0U},
                               {"seamlessCubemap", switches.isSeamless ? 1U : 0U}});
  if (sampler.mipmapFilterMode != 0) fields.push_back({"mipmapFilterMode", sampler.mipmapFilterMode});
  // Few programs set every member of these structs, and the rest seldom matter.
  call.concern = HostEvent::Concern::None;
  StepDraft draft = draftOf(call, callInfo(CallId::CudaCreateTextureObject), fields);
  if (draft.plain.field("resType") == "cudaResourceTypeMipmappedArray") setLevelsOfDetail(call, draft, sampler);
  if (format) draft.set("channelFormat", format->name());
  for (size_t i = 0; i < std::size(sampler.borderColor); ++i) {
    if (std::bit_cast<uint32_t>(sampler.borderColor[i]) != 0)
      draft.set("borderColor." + std::to_string(i), floatText(sampler.borderColor[i]));
  }
  // Zero is wrap, which does nothing unless the program asks for it by name.
  const auto asksForWrap = [](Tokens value) {
    return spelled(value).ends_with("Wrap") || spelled(value).ends_with("WRAP");
  };
  for (size_t axis = 0; axis < std::size(sampler.addressMode); ++axis) {
    if (sampler.addressMode[axis] == 0 &&
        std::ranges::any_of(call.session.wording.text().valuesOf("addressMode", call.stack.line()), asksForWrap))
      draft.set("addressMode." + std::to_string(axis), "cudaAddressModeWrap");
  }
  return submitObject(call, std::move(draft));
}

template <class Linear, class Pitched>
std::vector<Field> resourceFields(ApiCall& call, uint64_t type, const void* array, uint64_t pointer,
                                  const Linear& linear, const Pitched& pitched) {
  if (type == cudaResourceTypeMipmappedArray)
    return {{"resType", type}, {"array", arrayBehindMipmap(call, bitsOf(array))}};
  if (type == cudaResourceTypeArray) return {{"resType", type}, {"array", bitsOf(array)}};
  if (type == cudaResourceTypeLinear)
    return {{"resType", type}, {"devPtr", pointer}, {"sizeInBytes", linear.sizeInBytes}};
  return {{"resType", type},
          {"devPtr", pointer},
          {"width", pitched.width},
          {"height", pitched.height},
          {"pitchInBytes", pitched.pitchInBytes}};
}

uint64_t createByRuntime(ApiCall& call) {
  const auto resource = call.read<cudaResourceDesc>(call.argument(1));
  const auto description = call.read<cudaTextureDesc>(call.argument(2));
  const auto& memory = resource.res;
  if (description.sRGB != 0) call.stopAsNotModelled("sRGB");
  std::vector<Field> fields = resourceFields(call, resource.resType, memory.array.array, bitsOf(memory.linear.devPtr),
                                             memory.linear, memory.pitch2D);
  std::optional<ElementType> format;
  if (resource.resType >= cudaResourceTypeLinear) format = typeOfFormat(call, memory.linear.desc);
  const bool readsNormalized = description.readMode != cudaReadModeElementType;
  return create(call, std::move(fields), format, description,
                {readsNormalized, description.normalizedCoords != 0, description.disableTrilinearOptimization != 0,
                 description.seamlessCubemap != 0});
}

uint64_t createByDriver(ApiCall& call) {
  const auto resource = call.read<CUDA_RESOURCE_DESC>(call.argument(1));
  const auto description = call.read<CUDA_TEXTURE_DESC>(call.argument(2));
  const auto& memory = resource.res;
  if ((description.flags & CU_TRSF_SRGB) != 0) call.stopAsNotModelled("sRGB");
  std::vector<Field> fields =
      resourceFields(call, resource.resType, memory.array.hArray, memory.linear.devPtr, memory.linear, memory.pitch2D);
  std::optional<ElementType> format;
  if (resource.resType >= CU_RESOURCE_TYPE_LINEAR)
    format = typeOfFormat(call, memory.linear.format, memory.linear.numChannels);
  const Buffer* array = knownBufferAt(call.session, bitsOf(memory.array.hArray));
  const ElementType texel = format.value_or(array != nullptr ? array->type : ElementType());
  // The driver turns narrow integers into floats unless it is told not to, and leaves wide ones alone.
  const auto has = [&](unsigned flag) { return (description.flags & flag) != 0; };
  const bool readsNormalized =
      !has(CU_TRSF_READ_AS_INTEGER) && sizeOf(texel.scalar) <= Bytes(2) && !isFloating(texel.scalar);
  return create(call, std::move(fields), format, description,
                {readsNormalized, has(CU_TRSF_NORMALIZED_COORDINATES), has(CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
                 has(CU_TRSF_SEAMLESS_CUBEMAP)});
}

// The two APIs' descriptions begin alike, and a surface needs no more of them.
uint64_t createSurface(ApiCall& call) {
  const auto resource = call.read<cudaResourceDesc>(call.argument(1));
  call.concern = HostEvent::Concern::None;
  std::vector<Field> fields{{"resType", resource.resType}};
  const Address handle = bitsOf(resource.res.array.array);
  if (resource.resType == cudaResourceTypeArray) fields.push_back({"array", handle});
  if (resource.resType == cudaResourceTypeMipmappedArray) fields.push_back({"array", arrayBehindMipmap(call, handle)});
  return submitObject(call, draftOf(call, callInfo(CallId::CudaCreateSurfaceObject), fields));
}

uint64_t destroy(ApiCall& call) {
  const auto texture = call.session.addresses.textureAt(call.argument(0));
  if (texture) call.session.addresses.textures[*texture].isDestroyed = true;
  return texture || call.argument(0) == 0 ? cudaSuccess : cudaErrorInvalidValue;
}

// CUDA takes any number for a surface.
uint64_t destroySurface(ApiCall& call) {
  destroy(call);
  return cudaSuccess;
}

// The struct is returned through a hidden first argument.
uint64_t describeChannels(ApiCall& call) {
  call.give(call.argument(0),
            std::array{call.integer(1), call.integer(2), call.integer(3), call.integer(4), call.integer(5)});
  return call.argument(0);
}

}  // namespace

ElementType typeOfFormat(ApiCall& call, const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone) call.stopAsNotModelled("cudaChannelFormatKind");
  const std::array bits{format.x, format.y, format.z, format.w};
  const auto channels = std::ranges::find_if(bits, [&](int each) { return each != format.x; }) - bits.begin();
  if (std::count(bits.begin() + channels, bits.end(), 0) != 4 - channels)
    throw Refusal(cudaErrorInvalidChannelDescriptor);
  return elementType(format.f, format.x, static_cast<int>(channels));
}

ElementType typeOfFormat(ApiCall& call, CUarray_format format, unsigned channels) {
  const auto code = static_cast<int>(format);
  if (format == CU_AD_FORMAT_FLOAT) return elementType(cudaChannelFormatKindFloat, 32, static_cast<int>(channels));
  if (format == CU_AD_FORMAT_HALF) return elementType(cudaChannelFormatKindFloat, 16, static_cast<int>(channels));
  if (format > CU_AD_FORMAT_HALF) call.stopAsNotModelled("CUarray_format");
  const bool isSigned = format >= CU_AD_FORMAT_SIGNED_INT8;
  const int width = code - (isSigned ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8);
  return elementType(isSigned ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned, width < 0 ? 0 : 8 << width,
                     static_cast<int>(channels));
}

std::vector<ApiFunction> textureFunctions() {
  return {{"cudaCreateTextureObject", Needs::Context, createByRuntime},
          {"cuTexObjectCreate", Needs::Context, createByDriver},
          {"cudaDestroyTextureObject cuTexObjectDestroy", Needs::Context, destroy},
          {"cudaCreateSurfaceObject cuSurfObjectCreate", Needs::Context, createSurface},
          {"cudaDestroySurfaceObject cuSurfObjectDestroy", Needs::Context, destroySurface},
          {"cudaCreateChannelDesc", Needs::Nothing, describeChannels}};
}

}  // namespace pitchlab
