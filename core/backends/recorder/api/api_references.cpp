// Texture and surface references, and the other things that the headers for outdated code ask of the runtime.
//
// Binding makes an object. Kernels find it in a hidden symbol, which is written just before a launch. That write is
// host code's and waits for nothing, since a launch keeps the bindings that it was queued with.
#include <algorithm>
#include <climits>

#include "core/backends/recorder/api/api.hpp"
#include "core/base/present.hpp"
#include "core/engine/module/module.hpp"

namespace pitchlab {
namespace {

// The start of textureReference in assets/headers/pitchlab/references.h.
struct ReferenceMembers {
  cudaTextureObject_t object;
  ApiState::Reference::Sampler sampler;
  int sRGB;
  cudaChannelFormatDesc format;
};

// The one whose variable on the host is there.
ApiState::Reference& referenceAt(ApiCall& call, Address address) {
  const std::vector<Buffer>& buffers = call.session.plan().buffers;
  for (BufferId id = 0; id < buffers.size() && buffers[id].symbol != nullptr; ++id) {
    if (!buffers[id].symbol->isReference || call.session.code.standInOf(buffers[id].name) != address) continue;
    ApiState::Reference& reference = call.state.references[address];
    reference.symbol = id;
    return reference;
  }
  throw Refusal(cudaErrorInvalidTexture);
}

void release(ApiCall& call, ApiState::Reference& reference) {
  if (reference.object) call.session.addresses.textures[*reference.object].isDestroyed = true;
  reference.object.reset();
}

void setSampler(StepDraft& draft, const ApiState::Reference::Sampler& sampler) {
  const auto choose = [&](const std::string& path, Role role, unsigned value) {
    if (value >= choicesFor(role).size()) throw Refusal(cudaErrorInvalidValue);
    draft.set(path, constantName(role, value));
  };
  const auto [normalized, filter, x, y, z, readMode] = sampler;
  draft.set("normalizedCoords", normalized != 0 ? "1" : "");
  choose("filterMode", Role::Filter, filter);
  choose("addressMode.0", Role::AddressMode, x);
  choose("addressMode.1", Role::AddressMode, y);
  choose("addressMode.2", Role::AddressMode, z);
  choose("readMode", Role::ReadMode, readMode);
}

// Adds the step that makes the reference's object, under the reference's name.
uint64_t makeObject(ApiCall& call, Address address, ApiState::Reference& reference) {
  Session& session = call.session;
  release(call, reference);
  StepDraft draft = present(reference.binding);
  if (reference.sampler) setSampler(draft, *reference.sampler);
  const auto variable = call.stack.objectAt(address, 1);
  const TextureName name{placeholder('t', session.claimNumber()), variable ? variable->path : ""};
  draft.set("name", name.placeholder);
  const PlannedStep& planned = session.add(std::move(draft));
  if (planned.as<TextureCreation>() == nullptr) {
    session.addresses.refused[name.placeholder].path = name.path;
  } else {
    reference.object = session.addresses.textures.size();
    session.addresses.textures.push_back(name);
  }
  return static_cast<uint64_t>(statusCode(planned.verdict.status, Api::Runtime));
}

uint64_t bindTexture(ApiCall& call, Address address, const std::vector<Field>& fields,
                     const std::optional<ElementType>& format = {}) {
  ApiState::Reference& reference = referenceAt(call, address);
  const auto members = call.read<ReferenceMembers>(address);
  if (members.sRGB != 0) call.stopAsNotModelled("sRGB");
  reference.binding = draftOf(call, callInfo(CallId::CudaCreateTextureObject), fields);
  if (format) reference.binding->set("channelFormat", format->name());
  reference.sampler = members.sampler;
  const uint64_t status = makeObject(call, address, reference);
  call.isStep = true;
  return status;
}

// A pointer that is not aligned is bound from further back, if the program takes the offset to add to its fetches.
uint64_t bindMemory(ApiCall& call) {
  referenceAt(call, call.argument(1));
  const bool hasFormat = call.argument(3) != 0;
  const ElementType texel = typeOfFormat(call, hasFormat ? call.read<cudaChannelFormatDesc>(call.argument(3))
                                                         : call.read<ReferenceMembers>(call.argument(1)).format);
  const auto pointer = knownPointerAt(call.session, call.argument(2));
  const bool takesOffset = call.argument(0) != 0;
  const uint64_t offset =
      takesOffset && pointer ? (pointer->offset % call.session.plan().profile.textureAlignment).asSize() : 0;
  if (takesOffset) call.give(call.argument(0), offset);

  const auto size = [&](const char* path, size_t index, uint64_t added) {
    return Field{path, call.argument(index) + added, hasFormat ? index : index - 1};
  };
  std::vector<Field> fields{{"devPtr", call.argument(2) - offset, 2}};
  if (call.name == "cudaBindTexture2D") {
    fields.insert(fields.end(), {{"resType", cudaResourceTypePitch2D},
                                 size("width", 4, offset / texel.size().asSize()),
                                 size("height", 5, 0),
                                 size("pitchInBytes", 6, 0)});
    return bindTexture(call, call.argument(1), fields, texel);
  }
  fields.insert(fields.end(), {{"resType", cudaResourceTypeLinear}, size("sizeInBytes", 4, offset)});
  // Without a size, the texture has the rest of the allocation.
  if (const Buffer* buffer = knownBufferAt(call.session, call.argument(2));
      buffer != nullptr && pointer && call.argument(4) == UINT_MAX)
    fields.back().value = std::max(buffer->size - pointer->offset, Bytes(0)).asSize() + offset;
  return bindTexture(call, call.argument(1), fields, texel);
}

std::vector<Field> arrayFields(const ApiCall& call) {
  return {{"resType", cudaResourceTypeArray}, {"array", call.argument(1), 1}};
}

uint64_t bindSurface(ApiCall& call) {
  ApiState::Reference& reference = referenceAt(call, call.argument(0));
  reference.binding = draftOf(call, callInfo(CallId::CudaCreateSurfaceObject), arrayFields(call));
  const uint64_t status = makeObject(call, call.argument(0), reference);
  call.isStep = true;
  return status;
}

uint64_t unbind(ApiCall& call) {
  release(call, referenceAt(call, call.argument(0)));
  return cudaSuccess;
}

void writeSymbol(ApiCall& call, ApiState::Reference& reference) {
  const AddressBook& addresses = call.session.addresses;
  StepDraft draft(CallId::HostWrite);
  draft.set("dest", addresses.textOf({reference.symbol, Bytes(0)}));
  draft.set("count", std::to_string(sizeof(cudaTextureObject_t)));
  if (reference.object) draft.set("pointers", "{0, " + addresses.textures[*reference.object].placeholder + "}");
  draft.plain.values = Values::packed(std::vector<uint8_t>(sizeof(cudaTextureObject_t)), Scalar::UnsignedChar);
  draft.recorded.line = call.stack.line();
  call.session.add(std::move(draft));
  reference.inSymbol = reference.object;
}

// The measured devices have banks of four bytes, whatever is asked for.
uint64_t giveBankSize(ApiCall& call) { return call.give(call.argument(0), cudaSharedMemBankSizeFourByte); }

}  // namespace

void applyReferences(ApiCall& call) {
  for (auto& [address, reference] : call.state.references) {
    // A reset has destroyed it.
    if (reference.object && call.session.addresses.textures[*reference.object].isDestroyed) reference.object.reset();
    if (reference.object && reference.sampler) {
      const auto sampler = call.read<ReferenceMembers>(address).sampler;
      const bool hasChanged = std::exchange(reference.sampler, sampler) != sampler;
      if (const uint64_t status = hasChanged ? makeObject(call, address, reference) : 0; status != cudaSuccess) {
        // That step has the finding.
        call.isStep = true;
        throw Refusal(static_cast<int>(status));
      }
    }
    if (reference.inSymbol != reference.object) writeSymbol(call, reference);
  }
}

std::vector<ApiFunction> referenceFunctions() {
  using enum Needs;
  return {
      {"cudaBindTexture cudaBindTexture2D", Context, bindMemory},
      {"cudaBindTextureToArray", Context,
       [](ApiCall& call) { return bindTexture(call, call.argument(0), arrayFields(call)); }},
      {"cudaBindSurfaceToArray", Context, bindSurface},
      {"cudaUnbindTexture", Context, unbind},
      {"cudaDeviceGetSharedMemConfig cuCtxGetSharedMemConfig", Driver, giveBankSize},
      {"__cudaDeviceAttribute", Nothing,
       [](ApiCall& call) { return static_cast<uint64_t>(deviceAttribute(call.integer(0))); }},
  };
}

}  // namespace pitchlab
