#include "core/scene/calls/call.hpp"

#include <algorithm>
#include <array>

namespace pitchlab {
namespace {

// By their bits.
std::span<const std::string_view> arrayFlagNames() {
  constexpr std::array kFlags{"cudaArrayLayered", "cudaArraySurfaceLoadStore", "cudaArrayCubemap",
                              "cudaArrayTextureGather"};
  static const auto names = [&] {
    std::vector<std::string> combined{"cudaArrayDefault"};
    for (const std::string flag : kFlags) {
      for (size_t i = 0, count = combined.size(); i < count; ++i)
        combined.push_back(i == 0 ? flag : combined[i] + " | " + flag);
    }
    return combined;
  }();
  static const std::vector<std::string_view> views(names.begin(), names.end());
  return views;
}

}  // namespace

std::span<const std::string_view> choicesFor(Role role) {
  static constexpr auto kDirections =
      std::to_array<std::string_view>({"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                                       "cudaMemcpyDeviceToDevice", "cudaMemcpyDefault"});
  static constexpr auto kMemoryTypes = std::to_array<std::string_view>(
      {"", "CU_MEMORYTYPE_HOST", "CU_MEMORYTYPE_DEVICE", "CU_MEMORYTYPE_ARRAY", "CU_MEMORYTYPE_UNIFIED"});
  static constexpr auto kResourceTypes = std::to_array<std::string_view>(
      {"cudaResourceTypeArray", "cudaResourceTypeMipmappedArray", "cudaResourceTypeLinear", "cudaResourceTypePitch2D"});
  static constexpr auto kAddressModes = std::to_array<std::string_view>(
      {"cudaAddressModeWrap", "cudaAddressModeClamp", "cudaAddressModeMirror", "cudaAddressModeBorder"});
  static constexpr auto kFilters = std::to_array<std::string_view>({"cudaFilterModePoint", "cudaFilterModeLinear"});
  static constexpr auto kReadModes =
      std::to_array<std::string_view>({"cudaReadModeElementType", "cudaReadModeNormalizedFloat"});
  static constexpr auto kStreamFlags = std::to_array<std::string_view>({"cudaStreamDefault", "cudaStreamNonBlocking"});
  static constexpr auto kTranspositions =
      std::to_array<std::string_view>({"CUBLAS_OP_N", "CUBLAS_OP_T", "CUBLAS_OP_C"});
  static constexpr auto kPointerModes =
      std::to_array<std::string_view>({"CUBLAS_POINTER_MODE_HOST", "CUBLAS_POINTER_MODE_DEVICE"});
  switch (role) {
    case Role::Transpose: return kTranspositions;
    case Role::PointerMode: return kPointerModes;
    case Role::StreamFlags: return kStreamFlags;
    case Role::ArrayFlags: return arrayFlagNames();
    case Role::Direction: return kDirections;
    case Role::MemoryType: return kMemoryTypes;
    case Role::ResourceType: return kResourceTypes;
    case Role::AddressMode: return kAddressModes;
    case Role::Filter: return kFilters;
    case Role::ReadMode: return kReadModes;
    default: return {};
  }
}

std::string_view Parameter::parent() const {
  const size_t dot = path.find('.');
  return dot == std::string::npos ? std::string_view() : std::string_view(path).substr(0, dot);
}

std::string_view Parameter::part() const { return std::string_view(path).substr(path.find('.') + 1); }

bool Parameter::isListItem() const { return path.back() >= '0' && path.back() <= '9'; }

bool Parameter::isForDrawing() const {
  const Role role = slot.role;
  return role == Role::Shape || role == Role::RowPitch || role == Role::SampleOffset || role == Role::SampleScale ||
         role == Role::SampleRotation || role == Role::Variable;
}

bool Parameter::isPassed() const {
  return kind != Kind::NewName && kind != Kind::Type && kind != Kind::PitchVariable && !isForDrawing() &&
         !makesAsynchronous();
}

std::string Parameter::label() const {
  return isListItem() ? std::string(parent()) + "[" + std::string(part()) + "]" : path;
}

std::string Parameter::defaultText() const {
  if (!defaultArgument.empty()) return std::string(defaultArgument);
  if (kind == Kind::Choice) return std::string(choicesFor(slot.role).front());
  if (namesMemory()) return "NULL";
  return slot.role == Role::Shape || slot.role == Role::SampleScale ? "1" : "0";
}

const Parameter* CallInfo::find(std::string_view path) const {
  const auto found = std::ranges::find(parameters, path, &Parameter::path);
  return found == parameters.end() ? nullptr : &*found;
}

const Parameter* CallInfo::find(Slot slot) const {
  const auto found = std::ranges::find(parameters, slot, &Parameter::slot);
  return found == parameters.end() ? nullptr : &*found;
}

bool CallInfo::countsArrayElements() const {
  const Parameter* width = find(Slot{Role::Width});
  return width != nullptr && width->unit == Unit::ByteOrElement;
}

bool CallInfo::needsProgram() const {
  return id == CallId::HostWrite || api == Api::Cublas || (family == Family::Order && findCall(name) == nullptr);
}

const CallInfo& callInfo(CallId id) {
  const auto found = std::ranges::find(allCalls(), id, &CallInfo::id);
  return found != allCalls().end() ? *found : *std::ranges::find(recordedCalls(), id, &CallInfo::id);
}

const CallInfo* findAnyCall(std::string_view name) {
  if (const auto routine = std::ranges::find(cublasCalls(), name, &CallInfo::name); routine != cublasCalls().end())
    return &*routine;
  const auto found = std::ranges::find(recordedCalls(), name, &CallInfo::name);
  return found == recordedCalls().end() ? findCall(name) : &*found;
}

const CallInfo* findPlainForm(std::string_view asyncName) {
  constexpr std::string_view kSuffix = "Async";
  if (!asyncName.ends_with(kSuffix)) return nullptr;
  const CallInfo* call = findAnyCall(asyncName.substr(0, asyncName.size() - kSuffix.size()));
  return call != nullptr && call->hasAsyncForm() ? call : nullptr;
}

Bytes fillUnit(CallId id) {
  if (id == CallId::CuMemsetD16 || id == CallId::CuMemsetD2D16) return Bytes(2);
  return Bytes(id == CallId::CuMemsetD32 || id == CallId::CuMemsetD2D32 ? 4 : 1);
}

const CallInfo* findCall(std::string_view name) {
  const auto found = std::ranges::find(allCalls(), name, &CallInfo::name);
  return found == allCalls().end() ? nullptr : &*found;
}

size_t fetchDimensions(CallId id) {
  if (id == CallId::Tex3D) return 3;
  return id == CallId::Tex2D ? 2 : 1;
}

}  // namespace pitchlab
