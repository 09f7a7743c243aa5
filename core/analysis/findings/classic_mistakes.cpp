#include "core/analysis/findings/classic_mistakes.hpp"

#include <algorithm>
#include <cmath>

#include "core/analysis/findings/step_context.hpp"
#include "core/edit/change.hpp"
#include "core/edit/sampling_grid.hpp"

namespace pitchlab {
namespace {

// Breaks a step in each classic way that applies to it. A mistake is offered once, and only if it changes the scene and
// the scene still plans.
class MistakeMaker {
 public:
  MistakeMaker(const Scene& scene, const Plan& plan, size_t step) : context_(scene, plan) { context_.moveTo(step); }

  std::vector<Mistake> run() {
    const Family family = context_.call().family;
    // A level and a surface take nothing but an array.
    if (context_.call().id == CallId::CudaGetMipmappedArrayLevel ||
        context_.call().id == CallId::CudaCreateSurfaceObject)
      return {};
    if (family == Family::Allocate) breakAllocation();
    if (family == Family::Release)
      offer("mistake.free_twice", FindingKind::BadFree, {context_.step(), context_.step()});
    if (family == Family::Fetch) breakFetch();
    if (context_.uses().empty()) return std::move(mistakes_);
    breakUnits();
    for (const Use& use : context_.uses()) breakPitch(use);
    if (family == Family::CreateTexture) {
      breakTexture();
    } else {
      breakExtent();
      breakPointers();
    }
    if (family == Family::Copy) breakCopy();
    if (family == Family::Fill && sizeOf(context_.elementType().scalar) > Bytes(1))
      offer("mistake.memset_one", FindingKind::MemsetValue, {Role::FillValue}, "1");
    return std::move(mistakes_);
  }

 private:
  void offerChange(const char* key, FindingKind kind, const Change& change) {
    const bool isOffered = std::ranges::count(mistakes_, std::string_view(key), &Mistake::key) > 0;
    Scene scene = change.appliedTo(context_.scene());
    if (isOffered || scene == context_.scene() || !planScene(scene)) return;
    mistakes_.push_back({key, kind, std::move(scene), change.placeOf(context_.index()).second - 1});
  }

  void offer(const char* key, FindingKind kind, std::vector<Step> steps) {
    offerChange(key, kind, {{}, {replacing(context_.scene(), context_.index(), std::move(steps))}});
  }

  // The usual case: one argument is wrong.
  void offer(const char* key, FindingKind kind, Slot slot, const std::string& text) {
    offer(key, kind, {context_.with(slot, text)});
  }

  // Takes the sizeof out of an argument.
  void offerInElements(const char* key, FindingKind kind, Slot slot, const ElementType& type) {
    if (const auto text = context_.asElements(slot, type)) offer(key, kind, slot, *text);
  }

  void offerWidthInElements(bool isFlat, const ElementType& type) {
    if (isFlat) {
      offerInElements("mistake.size_in_elements", FindingKind::SizeInElements, context_.widthSlot(), type);
    } else {
      offerInElements("mistake.width_in_elements", FindingKind::WidthInElements, {Role::Width}, type);
    }
  }

  // Puts a sizeof into a width that counts elements.
  void offerInBytes(const ElementType& type) {
    const Slot width{Role::Width};
    if (type.size() > Bytes(1))
      offer("mistake.extent_in_bytes", FindingKind::ExtentInBytes, width, timesSizeof(context_.text(width), type));
  }

  void breakAllocation() {
    const auto* allocation = context_.planned().as<Allocation>();
    if (allocation == nullptr) return;
    const Buffer& buffer = context_.plan().buffers[allocation->buffer];
    if (buffer.space == Space::Array) offerInBytes(buffer.type);
    if (buffer.space == Space::Device) offerWidthInElements(!buffer.isPitched, buffer.type);
  }

  // Bytes where the call takes elements, or elements where it takes bytes.
  void breakUnits() {
    const ElementType type = context_.elementType();
    if (context_.countsElements() || (context_.makesTexture() && !context_.isFlat())) {
      offerInBytes(type);
      return;
    }
    offerWidthInElements(context_.isFlat(), type);
    for (const Use& use : context_.uses())
      offerInElements("mistake.x_in_elements", FindingKind::WidthInElements, {Role::X, use.side}, type);
  }

  // Only where there are several rows, since a pitch has no effect on one.
  void breakPitch(const Use& use) {
    const Slot pitch{Role::Pitch, use.side};
    if (use.isArray() || context_.isFlat() || use.region.height < 2) return;
    const BufferText own = context_.spell(use);
    const Use* other = context_.useOpposite(use);
    offerInElements("mistake.pitch_in_elements", FindingKind::PitchInElements, pitch, context_.elementType());
    if (use.isPadded()) {
      offer("mistake.pitch_ignored", FindingKind::PitchIgnored, pitch, own.rowBytes);
    } else if (other != nullptr && other->isPadded()) {
      offer("mistake.other_pitch", FindingKind::WrongPitch, pitch, context_.spell(*other).pitch);
    }
    if (!use.isPadded() && use.region.width < use.region.pitch && !context_.countsElements()) {
      offer("mistake.width_as_pitch", FindingKind::WrongPitch, pitch, context_.text({Role::Width}));
    }
    if (use.isPadded() || other == nullptr) offer("mistake.pitch_zero", FindingKind::WrongPitch, pitch, "0");
    if (use.region.depth > 1) {
      const Slot rows{Role::YSize, use.side};
      offer("mistake.slice_height", FindingKind::WrongSliceHeight, rows, std::to_string(context_.number(rows) + 1));
    }
  }

  // Of the slowest axis: the depth if the call has one, and else the height.
  void breakExtent() {
    const Slot last{context_.call().has({Role::Depth}) ? Role::Depth : Role::Height};
    if (context_.takesStruct()) offer("mistake.unset", FindingKind::CopyFieldsUnset, last, "");
    if (context_.isFlat()) return;
    const Use& use = context_.uses().back();
    const Bytes stride = last.role == Role::Depth ? use.region.slicePitch : use.region.pitch;
    if (stride.isZero()) return;
    // One row or slice more than the buffer has room for.
    const int64_t spare = std::max<int64_t>((use.buffer->size - use.region.end()) / stride, 0);
    offer("mistake.too_many", FindingKind::OutOfBounds, last, context_.text(last) + " + " + std::to_string(spare + 1));
  }

  // An & too many, and a free before the call.
  void breakPointers() {
    for (const Use& use : context_.uses()) {
      const std::string& name = use.buffer->name;
      if (use.pointer.role == Role::Symbol)
        offer("mistake.symbol_address", FindingKind::NotASymbol, use.pointer, "&" + name);
      if (use.buffer->symbol != nullptr || !isOnDevice(use.buffer->space)) continue;
      if (!use.isArray()) offer("mistake.address_of", FindingKind::AddressOfPointer, use.pointer, "&" + name);
      const Buffer& owner = context_.plan().buffers[use.buffer->mipmap.value_or(use.id)];
      offer("mistake.freed", FindingKind::UseAfterFree, {freeingStep(owner), context_.step()});
    }
  }

  void breakCopy() {
    if (context_.uses().size() < 2) return;
    const Use& from = context_.uses().front();
    const Use& to = context_.uses().back();
    const bool crosses = isOnDevice(from.buffer->space) != isOnDevice(to.buffer->space);
    const Direction backwards = directionBetween(to.buffer->space, from.buffer->space);
    if (crosses && context_.call().has({Role::Direction}))
      offer("mistake.direction", FindingKind::WrongDirection, {Role::Direction},
            constantName(Role::Direction, backwards));
    if (context_.call().has({Role::MemoryType, Side::Destination}))
      offer("mistake.memory_type", FindingKind::CopyFieldsUnset, {Role::MemoryType, Side::Destination}, "");
    if (from.buffer->symbol != nullptr || to.buffer->symbol != nullptr) return;

    // Another function that seems to do the same.
    const BufferText source = context_.spellAsPassed(from);
    const BufferText destination = context_.spellAsPassed(to);
    const Use& padded = to.isPadded() ? to : from;
    if (context_.isFlat() && crosses && !to.isArray()) {
      offer("mistake.memcpy", FindingKind::HostReadsDevice,
            {copyStep(CallId::Memcpy, source, destination, {context_.text({Role::Width})})});
    } else if (to.isArray() || from.isArray()) {
      offer("mistake.array_as_pointer", FindingKind::ArrayAsPointer,
            {copyStep(CallId::CudaMemcpy, source, destination, {context_.spell(to.isArray() ? to : from).allBytes()})});
    } else if (padded.isPadded() && padded.region.height > 1 && !context_.isFlat()) {
      const BufferText own = context_.spell(padded);
      offer("mistake.flat_copy", FindingKind::PitchIgnored,
            {copyStep(CallId::CudaMemcpy, context_.spell(from), context_.spell(to),
                      {productText(productText(own.rowBytes, own.height), own.depth)})});
    }
  }

  void breakTexture() {
    const Use& use = context_.uses().front();
    if (!use.isArray())
      offer("mistake.misaligned", FindingKind::TextureMisaligned, use.pointer, use.buffer->name + " + 1");
    // Floats cannot be read as normalized, and integers that are not normalized cannot be filtered.
    const bool holdsFloats = isFloating(use.buffer->type.scalar);
    const ReadMode mode = holdsFloats ? ReadMode::NormalizedFloat : ReadMode::ElementType;
    Step mismatched = context_.with({Role::ReadMode}, constantName(Role::ReadMode, mode));
    if (!holdsFloats) mismatched.set("filterMode", constantName(Role::Filter, Filter::Linear));
    offer("mistake.read_mode", FindingKind::TextureTypeMismatch, {mismatched});
  }

  // Sets the texture's sampling, and moves each coordinate, given in texels.
  void offerSampling(const char* key, FindingKind kind, const Texture& texture, Step creation,
                     const std::function<double(double, double)>& move) {
    Step fetch = withPointsMoved(context_.step(), static_cast<size_t>(texture.dimensions), [&](double at, size_t axis) {
      const auto size = static_cast<double>(texture.size.at(axis));
      return move(at * (texture.normalizedCoords ? size : 1), size);
    });
    std::erase_if(fetch.fields, [](const auto& field) { return field.first.starts_with("sample"); });
    offerChange(key, kind, {{}, {{texture.createdAt, 1, {std::move(creation)}}, {context_.index(), 1, {fetch}}}});
  }

  void breakFetch() {
    const auto& fetch = std::get<Fetch>(context_.planned().operation);
    if (!fetch.isDefined || !fetch.texture) return;
    const Texture& texture = context_.plan().textures[*fetch.texture];
    // The function for linear memory on an array, or the reverse.
    Step other = context_.step();
    other.call = &callInfo(other.call->id == CallId::Tex1Dfetch ? CallId::Tex1D : CallId::Tex1Dfetch);
    if (texture.dimensions == 1) offer("mistake.other_fetch", FindingKind::TextureTypeMismatch, {other});
    if (texture.resource == ResourceType::Linear) return;

    // Wrapping needs normalized coordinates, so without them it clamps. That shows only for points outside the texture.
    Step creation = context_.scene().steps[texture.createdAt];
    creation.set("normalizedCoords", "0");
    Step wrapping = creation;
    setAddressModes(wrapping, texture.dimensions, AddressMode::Wrap);
    setAddressModes(creation, texture.dimensions, AddressMode::Clamp);
    const bool staysInside = std::ranges::all_of(fetch.at.items(), [&](const Coordinate& at) {
      return at[0] >= 0 && at[0] < (texture.normalizedCoords ? 1 : static_cast<double>(texture.size[0]));
    });
    offerSampling("mistake.wrap", FindingKind::WrongAddressMode, texture, wrapping,
                  [&](double texels, double size) { return staysInside ? texels + std::floor(size / 2) : texels; });
    creation.set("filterMode", constantName(Role::Filter, Filter::Linear));
    if (isFloating(texture.resultType().scalar))
      offerSampling("mistake.whole_numbers", FindingKind::HalfTexelOffset, texture, creation,
                    [](double texels, double /*size*/) { return std::floor(texels); });
  }

  StepContext context_;
  std::vector<Mistake> mistakes_;
};

}  // namespace

std::vector<Mistake> mistakesFor(const Scene& scene, const Plan& plan, size_t step) {
  return MistakeMaker(scene, plan, step).run();
}

}  // namespace pitchlab
