#include <algorithm>

#include "core/analysis/findings/suspicions.hpp"
#include "core/base/text.hpp"
#include "core/edit/launch_edits.hpp"
#include "core/engine/rules/rules.hpp"
#include "core/language/expression.hpp"

// Proposes changes for a step that breaks a rule, going by the kind of the problem. The caller tries them in order, so
// a proposal need not be certain to work.
namespace pitchlab {
namespace {

using Changes = std::vector<Change>;

// The name in the blamed argument, without casts, offsets or an &.
std::string bareName(const StepContext& context, Slot blamed) {
  const std::vector<std::string_view> names = identifiersIn(context.step().field(blamed));
  const auto found = std::ranges::find_if(names, isUsableName);
  return found == names.end() ? "NULL" : std::string(*found);
}

// A second free is deleted. Any other gets the bare pointer, or the function that goes with the allocation.
void freeRightly(const StepContext& context, Slot blamed, Changes& changes) {
  const auto& id = context.planned().arguments[blamed].pointer.buffer;
  const Buffer* buffer = id ? &context.plan().buffers[*id] : nullptr;
  if (buffer != nullptr && (buffer->symbol != nullptr || !buffer->isAliveAfter(context.index()))) {
    changes.push_back({tr("fix.delete"), {{context.index(), 1, {}}}});
    return;
  }
  changes.push_back(rewriting(context, blamed, bareName(context, blamed)));
  if (buffer != nullptr) changes.push_back(usingCall(context, freeingStep(*buffer)));
}

void passTheNameAlone(const StepContext& context, Slot blamed, Changes& changes) {
  Change change = rewriting(context, blamed, bareName(context, blamed));
  const Bytes offset = context.planned().arguments[blamed].pointer.offset;
  const Slot x{Role::X, blamed.side};
  // An offset that was added to a symbol belongs in the call's `offset`.
  if (blamed.role == Role::Symbol && !offset.isZero())
    change.splices[0].steps[0].set(x, std::to_string(saturatingAdd(offset.count, context.number(x))));
  changes.push_back(std::move(change));
}

// For a flat copy with a symbol on one side.
Step symbolCopy(const StepContext& context, BufferText source, BufferText destination, const ExtentText& extent) {
  const Use& symbol = context.uses()[source.isSymbol ? 0 : 1];
  (source.isSymbol ? source : destination).pointer = symbol.buffer->name;
  Step step = copyStep(source.isSymbol ? CallId::CudaMemcpyFromSymbol : CallId::CudaMemcpyToSymbol, source, destination,
                       extent);
  step.set("offset", std::to_string(symbol.region.offset.count));
  return step;
}

// The memset or the copy that is meant for the memory which the arguments name.
void useTheSuitingCall(const StepContext& context, const Use* use, Changes& changes) {
  const std::vector<Use>& uses = context.uses();
  ExtentText extent{context.text({Role::Width}), context.text({Role::Height})};
  if (context.call().family == Family::Fill && use != nullptr && context.isFlat()) {
    const CallInfo& suiting = callInfo(isOnDevice(use->buffer->space) ? CallId::CudaMemset : CallId::Memset);
    changes.push_back(
        usingCall(context, fillStep(suiting, context.spellAsPassed(*use), context.text({Role::FillValue}), extent)));
  }
  if (uses.size() < 2 || context.call().has({Role::Depth})) return;
  BufferText source = context.spellAsPassed(uses[0]);
  BufferText destination = context.spellAsPassed(uses[1]);
  if (source.isSymbol != destination.isSymbol) {
    if (context.isFlat()) changes.push_back(usingCall(context, symbolCopy(context, source, destination, extent)));
    return;
  }
  // An array takes a rectangle, so a flat count is cut into the array's rows.
  const auto array = std::ranges::find_if(uses, &Use::isArray);
  if (array != uses.end() && context.isFlat()) {
    const Bytes count = array->region.width;
    const bool hasWholeRows = (count % array->layout.rowBytes).isZero();
    if (hasWholeRows) extent.width = context.spell(*array).rowBytes;
    extent.height = std::to_string(hasWholeRows ? count / array->layout.rowBytes : 1);
    if (!uses[0].isPadded()) source.pitch = extent.width;
    if (!uses[1].isPadded()) destination.pitch = extent.width;
  }
  const bool staysFlat = array == uses.end() && context.isFlat();
  const CallId call = staysFlat ? CallId::CudaMemcpy : rectangleCopyFor(source.space, destination.space);
  changes.push_back(usingCall(context, copyStep(call, source, destination, extent)));
}

// Copies the texels to a new allocation, which is on the device and aligned, and makes the texture from that.
void sampleACopy(const StepContext& context, const Use* use, Changes& changes) {
  if (use == nullptr) return;
  BufferText copy{context.names().unused(use->buffer->name + "Aligned"), Space::Device, use->buffer->type};
  Step allocation = stepOf(context.isFlat() ? CallId::CudaMalloc : CallId::CudaMallocPitch,
                           {{"name", copy.pointer}, {"type", copy.type.name()}});
  const ExtentText extent{
      context.isFlat() ? context.text({Role::ResourceSize}) : timesSizeof(context.text({Role::Width}), copy.type),
      context.text({Role::Height})};
  copy.pitch = context.names().unused(copy.pointer + "Pitch");
  allocation.set(Slot{Role::PitchVariable}, copy.pitch);
  allocation.set(Slot{Role::Width}, extent.width);
  allocation.set(Slot{Role::Height}, extent.height);
  Step texture = context.step();
  texture.set("devPtr", copy.pointer);
  if (!context.isFlat()) texture.set("pitchInBytes", copy.pitch);
  const Step filling =
      copyStep(context.isFlat() ? CallId::CudaMemcpy : CallId::CudaMemcpy2D, context.spellAsPassed(*use), copy, extent);
  changes.push_back(
      replacingStep(context, tr("fix.sample_a_copy", allocation.call->name), {allocation, filling, texture}));
}

// The fetch function that suits the texture, or the read mode and filter that suit the texels.
void suitTheType(const StepContext& context, Slot blamed, Changes& changes) {
  Step step = context.step();
  if (const auto* fetch = context.planned().as<Fetch>(); fetch != nullptr && fetch->texture) {
    const std::optional<CallId> function = fetchFor(context.plan().textures[*fetch->texture]);
    if (!function) return;
    step.call = &callInfo(*function);
    // A function with fewer coordinates would lose the others.
    if (fetchDimensions(step.call->id) >= fetchDimensions(context.call().id))
      changes.push_back(usingCall(context, step));
  } else if (context.makesTexture() && !context.uses().empty()) {
    suitSamplingToType(step, context.uses().front().buffer->type);
    const bool isAboutFilter = step.field("filterMode") == "cudaFilterModePoint" && blamed.role == Role::Filter;
    const char* changed = isAboutFilter ? "filterMode" : "readMode";
    changes.push_back(replacingStep(context, tr("fix.write", step.field(changed)), {step}));
  }
}

// Moves the free behind this step.
void freeLater(const StepContext& context, Slot blamed, Changes& changes) {
  std::optional<BufferId> id = context.planned().arguments[blamed].pointer.buffer;
  if (const auto texture = context.effects().texture) id = context.plan().textures[*texture].buffer;
  const auto freedAt = id ? context.plan().buffers[*id].freedAt : std::nullopt;
  if (!freedAt) return;
  changes.push_back(
      {tr("fix.free_later"), {{*freedAt, 1, {}}, {context.index() + 1, 0, {context.scene().steps[*freedAt]}}}});
}

// An overlapping copy becomes two, out to a new buffer and back.
void goThroughATemporary(const StepContext& context, Changes& changes) {
  if (context.uses().size() < 2) return;
  const Use& source = context.uses().front();
  BufferText between{context.names().unused("temporary"), Space::Device, source.buffer->type};
  between.pitch = between.rowBytes = context.text({Role::Width});
  if (!context.isFlat()) between.height = context.text({Role::Height});
  if (context.call().has({Role::Depth})) between.depth = context.text({Role::Depth});
  const auto out = sameCopyBetween(context, context.spellAsPassed(source), between);
  const auto back = sameCopyBetween(context, between, context.spellAsPassed(context.uses().back()));
  if (!out || !back) return;
  const Step allocation = stepOf(
      CallId::CudaMalloc, {{"name", between.pointer}, {"type", between.type.name()}, {"size", between.allBytes()}});
  changes.push_back(replacingStep(context, tr("fix.temporary"), {allocation, *out, *back}));
}

// Fewer slices, fewer rows, or a smaller width, in that order.
void shrinkToFit(const StepContext& context, const Use* use, Changes& changes) {
  if (use == nullptr || context.makesTexture() || use->region.isEmpty()) return;
  const Region& region = use->region;
  const auto offer = [&](Role role, int64_t fitting, const std::string& text) {
    if (!context.call().has({role}) || fitting < 1 || fitting >= context.number({role})) return;
    changes.push_back(
        replacingStep(context, tr("fix.shrink", context.label({role}), text), {context.with({role}, text)}));
  };
  const auto offerStrided = [&](Role role, Bytes stride, int64_t count) {
    const int64_t fitting = stride.isZero() ? 0 : count - divideUp(region.end() - use->buffer->size, stride);
    offer(role, fitting, std::to_string(fitting));
  };
  offerStrided(Role::Depth, region.slicePitch, region.depth);
  offerStrided(Role::Height, region.pitch, region.height);
  // An array's rectangle must end with its row. Anything else must end with the buffer.
  const bool hasRowEnd = use->isArray() && !context.isFlat();
  const Bytes width = hasRowEnd ? use->layout.rowBytes - region.offset % use->layout.pitch
                                : region.width - (region.end() - use->buffer->size);
  const ElementType type = context.elementType();
  const std::string elements = std::to_string(width / type.size());
  if (context.countsElements()) {
    offer(Role::Width, width / type.size(), elements);
  } else {
    const bool needsSizeof = (width % type.size()).isZero() && type.size() > Bytes(1);
    offer(Role::Width, width.count, needsSizeof ? timesSizeof(elements, type) : std::to_string(width.count));
  }
}

// "N/256" becomes "(N + 255)/256".
std::string roundingUp(const std::string& blocks) {
  const size_t slash = blocks.rfind('/');
  if (slash == std::string::npos) return "1";
  return blocksFor(blocks.substr(0, slash), std::string(trimmed(blocks.substr(slash + 1))));
}

}  // namespace

std::vector<Change> remediesFor(const StepContext& context, const Problem& problem) {
  const FindingKind kind = problem.kind;
  const Slot blamed = problem.argument;
  const Use* use = context.use(blamed.side);
  Changes changes;
  if (context.call().family == Family::Release) {
    freeRightly(context, blamed, changes);
  } else if (kind == FindingKind::AddressOfPointer || kind == FindingKind::NotASymbol) {
    passTheNameAlone(context, blamed, changes);
    useTheSuitingCall(context, use, changes);
  } else if (context.makesTexture() &&
             (kind == FindingKind::TextureMisaligned || kind == FindingKind::DeviceReadsHost)) {
    sampleACopy(context, use, changes);
  } else if (kind == FindingKind::ArrayAsPointer || kind == FindingKind::HostReadsDevice ||
             kind == FindingKind::DeviceReadsHost) {
    useTheSuitingCall(context, use, changes);
  } else if (kind == FindingKind::TextureTypeMismatch) {
    suitTheType(context, blamed, changes);
  } else if (kind == FindingKind::UseAfterFree) {
    freeLater(context, blamed, changes);
  } else if (kind == FindingKind::Overlap) {
    goThroughATemporary(context, changes);
  } else if (kind == FindingKind::OutOfBounds) {
    shrinkToFit(context, use, changes);
  } else if (blamed.role == Role::AccessSize) {
    changes.push_back(rewriting(context, blamed, "4"));
  }
  return changes;
}

std::vector<Change> remediesForLaunch(const StepContext& context) {
  const auto& launch = std::get<Launch>(context.planned().operation);
  if (launch.kernel == nullptr) return {};
  // Three guesses: a division rounded the grid down to 0, grid and block are swapped, or the block is too large.
  Step swapped = context.step();
  Step smaller = context.step();
  Step roundedUp = context.step();
  const int64_t threads = volumeOf(launch.block);
  Extent usual{256, 1, 1};
  if (launch.block[1] > 1) usual = {16, 16, 1};
  if (launch.block[2] > 1) usual = {8, 8, 4};
  for (size_t axis = 0; axis < 3; ++axis) {
    const Slot gridSlot = slotOnAxis(Role::Grid, axis);
    const Slot blockSlot = slotOnAxis(Role::Block, axis);
    const std::string grid = context.text(gridSlot);
    swapped.set(gridSlot, context.step().field(blockSlot));
    swapped.set(blockSlot, context.step().field(gridSlot));
    if (launch.block.at(axis) > usual.at(axis)) {
      const std::string size = std::to_string(usual.at(axis));
      smaller.set(blockSlot, size);
      smaller.set(gridSlot, blocksFor(productText(grid, context.text(blockSlot)), size));
    }
    if (launch.grid.at(axis) == 0) roundedUp.set(gridSlot, roundingUp(grid));
  }
  std::vector<Change> remedies;
  if (volumeOf(launch.grid) == 0) remedies.push_back(replacingStep(context, tr("fix.round_up"), {roundedUp}));
  if (volumeOf(launch.grid) % 32 == 0 && threads > volumeOf(launch.grid))
    remedies.push_back(replacingStep(context, tr("fix.swap_launch"), {swapped}));
  remedies.push_back(replacingStep(context, tr("fix.smaller_blocks"), {smaller}));
  return remedies;
}

}  // namespace pitchlab
