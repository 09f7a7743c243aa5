// Makes a step of a call's arguments.
#include <algorithm>
#include <cmath>

#include "core/backends/recorder/api/api.hpp"
#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

// Larger sizes fail every check alike, and this one still fits a scene's arithmetic.
constexpr uint64_t kHugeSize = uint64_t{1} << 62;

// Writes a step from the raw values of a call's parameters. Pointers become buffers with offsets, and each number gets
// the words that the program has for it, if they give that very number.
class StepDrafter {
 public:
  StepDrafter(ApiCall& call, const CallInfo& info, const std::vector<Field>& fields)
      : call_(call), session_(call.session), info_(info), fields_(fields), draft_(info) {}

  StepDraft write() {
    draft_.recorded.line = call_.stack.line();
    draft_.recorded.call = call_.name;
    // A bad choice refuses the call before any memory is looked at, and sizes are worded by the memory's type.
    for (const Field& field : fields_) {
      if (info_.find(field.path)->kind == Kind::Choice) setChoice(field);
    }
    for (const Field& field : fields_) {
      if (info_.find(field.path)->namesMemory() && (field.value != 0 || field.argument)) setMemory(field);
    }
    for (const Field& field : fields_) {
      const Parameter& parameter = *info_.find(field.path);
      if (parameter.kind == Kind::Integer && (field.value != 0 || parameter.required)) setNumber(field, parameter);
    }
    return std::move(draft_);
  }

 private:
  int64_t numberOf(Role role, Side side = Side::Neither) const {
    const Parameter* parameter = info_.find(Slot{role, side});
    const auto found = parameter != nullptr ? std::ranges::find(fields_, parameter->path, &Field::path) : fields_.end();
    return found == fields_.end() ? 0 : static_cast<int64_t>(std::min(found->value, kHugeSize));
  }

  // The array that makes cudaMemcpy3D count elements.
  const Buffer* countedArray() const {
    for (const Side side : {Side::Source, Side::Destination}) {
      const auto array = session_.addresses.onDevice(static_cast<Address>(numberOf(Role::Array, side)));
      if (array && info_.countsArrayElements()) return &session_.plan().buffers[array->buffer.value_or(0)];
    }
    return nullptr;
  }

  // How far past its pointer the call goes on that side.
  Bytes reachOn(Side side) const {
    if (info_.family != Family::Copy) return Bytes(2);
    const Bytes unit = countedArray() != nullptr ? countedArray()->type.size() : Bytes(1);
    const Bytes row = unit * saturatingAdd(numberOf(Role::X, side), numberOf(Role::Width));
    const int64_t rows = saturatingAdd(numberOf(Role::Y, side), std::max<int64_t>(numberOf(Role::Height), 1));
    const int64_t slices = saturatingAdd(numberOf(Role::Z, side), std::max<int64_t>(numberOf(Role::Depth), 1));
    const Bytes pitch = std::max(Bytes(numberOf(Role::Pitch, side)), row);
    return std::max(pitch * std::max(numberOf(Role::YSize, side), rows) * (slices - 1) + pitch * (rows - 1) + row,
                    Bytes(1));
  }

  bool expectsDevice(const Parameter& parameter) const {
    const Side side = parameter.slot.side;
    if (!info_.has({Role::Direction}))
      return parameter.slot.role != Role::HostPointer && !parameter.path.ends_with("Host");
    const auto kind = static_cast<Direction>(numberOf(Role::Direction));
    return kind == Direction::DeviceToDevice ||
           kind == (side == Side::Source ? Direction::DeviceToHost : Direction::HostToDevice);
  }

  // Where the program may have spelled the value.
  std::vector<Tokens> candidatesFor(const Field& field, const Parameter& parameter) const {
    const ProgramText& text = session_.wording.text();
    const int line = call_.stack.line();
    if (field.argument) return argumentOfEach(text.callsNear(call_.name, line), *field.argument);

    std::vector<Tokens> candidates;
    std::string member(parameter.part());
    if (parameter.isListItem()) {
      const bool isExtent = parameter.parent() == "extent";
      const auto axis = static_cast<size_t>(member[0] - '0');
      candidates = argumentOfEach(text.callsBefore(isExtent ? "make_cudaExtent" : "make_cudaPos", line), axis);
      member = (isExtent ? std::array{"width", "height", "depth"} : std::array{"x", "y", "z"}).at(axis);
    } else if (!parameter.parent().empty()) {
      constexpr std::array kMembers{Role::Pointer, Role::Pitch, Role::XSize, Role::YSize};
      const auto place = static_cast<size_t>(std::ranges::find(kMembers, parameter.slot.role) - kMembers.begin());
      candidates = argumentOfEach(text.callsBefore("make_cudaPitchedPtr", line), place);
    }
    std::ranges::copy(text.valuesOf(member, line), std::back_inserter(candidates));
    return candidates;
  }

  void setChoice(const Field& field) {
    const Role role = info_.find(field.path)->slot.role;
    const auto choices = choicesFor(role);
    const auto value = static_cast<uint32_t>(field.value);
    if (value >= choices.size())
      throw Refusal(role == Role::Direction ? cudaErrorInvalidMemcpyDirection : cudaErrorInvalidValue);
    // That a mode was left at zero matters to the findings.
    if (value != 0 || (role != Role::AddressMode && role != Role::ArrayFlags))
      draft_.set(field.path, std::string(choices[value]));
  }

  // C++ takes a symbol by reference, so any other expression arrives as the address of its value.
  std::string symbolText(Address address) {
    const AddressBook& addresses = session_.addresses;
    const auto symbolAt = [&](Address at) {
      const auto symbol = AddressBook::find(addresses.symbolStandIns, at, session_.plan());
      return symbol ? symbol : AddressBook::find(addresses.pinned, at, session_.plan());
    };
    if (const auto symbol = symbolAt(address)) return addresses.textOf(*symbol);
    const Address value = session_.program.peek(address).value_or(0);
    if (const auto symbol = symbolAt(value))
      return addresses.textOf({symbol->buffer, symbol->offset, symbol->offset.isZero()});
    for (const Address text : {address, value}) {
      if (const std::string name = session_.program.textAt(text); session_.code.standInOf(name) != 0)
        return '"' + name + '"';
    }
    const auto pointer = knownPointerAt(session_, value);
    return addresses.textOf(pointer ? *pointer : pointerAt(session_, call_.stack, address, {.isArgument = false}));
  }

  // Bytes that are added to a typed host pointer lead far beyond its memory, and perhaps into some other variable. Such
  // a pointer still belongs to the memory that it started from.
  Pointer pointerFor(Address address, const std::vector<Tokens>& candidates, const PointerUse& use) {
    const bool isOnDevice = session_.addresses.onDevice(address).has_value();
    for (const Tokens spelling : session_.wording.spellingsOf(candidates, call_.stack.line())) {
      const auto base = isOnDevice ? std::nullopt : Wording::baseOf(call_.stack, spelling);
      if (!base || base->type->size < 2 || address <= base->address) continue;
      const Wording::Phrase added = session_.wording.offsetIn(call_.stack, spelling);
      const Bytes offset = Bytes(base->type->size) * added.value.value_or(0);
      if (!added.hasSize || offset.asSize() != address - base->address) continue;
      Pointer pointer = pointerAt(session_, call_.stack, base->address, use);
      pointer.offset = pointer.offset + offset;
      if (pointer.buffer && !pointer.isAddressOfPointer) return pointer;
    }
    return pointerAt(session_, call_.stack, address, use);
  }

  // The call gets only an integer, so a real number that was passed for it is kept beside the step's fields.
  void keepRealValue(const Field& field, const Parameter& parameter) {
    const std::vector<Tokens> candidates = candidatesFor(field, parameter);
    if (candidates.size() != 1) return;
    const auto real = session_.wording.realIn(call_.stack, session_.program, candidates.front());
    if (real && std::isfinite(*real)) draft_.worded.unknown.push_back({"", "valueBeforeConversion", exactText(*real)});
  }

  void setMemory(const Field& field) {
    const Parameter& parameter = *info_.find(field.path);
    const Side side = parameter.slot.side;
    if (parameter.kind == Kind::Symbol) return draft_.set(field.path, symbolText(field.value));
    const PointerUse use{reachOn(side), expectsDevice(parameter)};
    const std::vector<Tokens> candidates = field.argument ? candidatesFor(field, parameter) : std::vector<Tokens>();
    const Pointer pointer = pointerFor(field.value, candidates, use);
    draft_.set(field.path, session_.addresses.textOf(pointer), wordsFor(call_, candidates, pointer));
    if (!pointer.buffer || pointer.isAddressOfPointer) return;
    const BufferId id = *pointer.buffer;
    buffers_[side] = id;
    if (const auto& element = session_.addresses.memories[id].element; element && element->name.empty())
      type_ = element->type;
    if (info_.family == Family::CreateTexture) session_.addresses.memories[id].isExposed = true;
    if (info_.family == Family::Release) return;
    // What host code has left where a flat copy is about to write matters to nobody.
    const bool isReplaced = info_.family == Family::Copy && side == Side::Destination && !info_.has({Role::Height}) &&
                            pointer.offset + use.reach <= session_.plan().buffers[id].size;
    if (!isReplaced) {
      takeHostWrites(session_, call_.stack, id, pointer.offset,
                     info_.family == Family::Copy ? pointer.offset + use.reach : Bytes(kHugeSize));
    }
    const Buffer& buffer = session_.plan().buffers[id];
    if (buffer.space == Space::Host && pointer.offset + use.reach > buffer.size)
      draft_.recorded.separateRows = separateRowsBehind(session_, call_.stack, id);
  }

  void setNumber(const Field& field, const Parameter& parameter) {
    const Role role = parameter.slot.role;
    const bool isInt = role == Role::FillValue || role == Role::Device || role == Role::AccessSize;
    int64_t value = isInt ? static_cast<int32_t>(field.value) : static_cast<int64_t>(std::min(field.value, kHugeSize));
    if (role == Role::FillValue && call_.isDriver())
      value = floorModulo(value, int64_t{1} << (8 * fillUnit(info_.id).count));
    if (role == Role::FillValue) keepRealValue(field, parameter);
    if (role == Role::AccessSize || role == Role::Level) value = static_cast<uint32_t>(value);
    const bool isBytes =
        parameter.unit == Unit::Byte || (parameter.unit == Unit::ByteOrElement && countedArray() == nullptr);
    const std::string number = std::to_string(value);
    std::string words =
        wordsFor(call_, candidatesFor(field, parameter), value, isBytes ? std::optional(type_) : std::nullopt);
    // A whole cudaPitchedPtr is often handed on.
    if (const auto own = buffers_.find(parameter.slot.side);
        role == Role::Pitch && own != buffers_.end() && (words.empty() || words.starts_with("_p"))) {
      const Buffer& buffer = session_.plan().buffers[own->second];
      if (buffer.isPitched && buffer.layout.pitch == Bytes(value)) words = "_p" + buffer.name.substr(2);
    }
    draft_.set(field.path, number, words.empty() ? number : words);
  }

  ApiCall& call_;
  Session& session_;
  const CallInfo& info_;
  const std::vector<Field>& fields_;
  StepDraft draft_;
  std::map<Side, BufferId> buffers_;
  ElementType type_{Scalar::Char};
};

}  // namespace

std::vector<uint8_t> ApiCall::readStruct(Address address, size_t size) {
  stopIfOnDevice(address, Ending::Reason::DeviceRead);
  std::vector<uint8_t> bytes = session.program.read(address, size);
  if (bytes.size() < size) throw Refusal(cudaErrorInvalidValue);
  for (size_t at = 0; at + 4 <= size; at += 4) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    if (word != session.addresses.unwritten) continue;
    std::memset(&bytes[at], 0, sizeof word);
    concern = HostEvent::Concern::UnsetMembers;
  }
  return bytes;
}

void ApiCall::stopIfOnDevice(Address address, Ending::Reason reason) const {
  if (const auto pointer = session.addresses.onDevice(address))
    throw ProgramEnd({reason, stack.line(), session.addresses.memories[pointer->buffer.value_or(0)].placeholder,
                      pointer->offset.count});
}

void ApiCall::stopAsNotModelled(const std::string& what) const {
  throw ProgramEnd({Ending::Reason::NotModelled, stack.line(), what.empty() ? name : name + " (" + what + ")"});
}

std::optional<HostObject> receiverAt(ApiCall& call, Address address) {
  return call.stack.findHolder([&](const HostObject& holder, uint64_t /*value*/) { return holder.address == address; });
}

std::string wordsFor(ApiCall& call, const std::vector<Tokens>& candidates, int64_t value,
                     std::optional<ElementType> type) {
  const Wording::Phrase phrase = call.session.wording.choose(call.stack, candidates, value);
  // The findings would take pitch/4 for a number of bytes.
  if (phrase.value) return !type && phrase.hasSize && phrase.divides ? "" : phrase.text;
  if (!type || !phrase.hasSize) return {};
  if (!(Bytes(value) % type->size()).isZero()) type = {Scalar::Char};
  return std::to_string(Bytes(value) / type->size()) + "*sizeof(" + type->name() + ")";
}

std::string wordsFor(ApiCall& call, const std::vector<Tokens>& candidates, const Pointer& pointer) {
  const AddressBook& addresses = call.session.addresses;
  if (!pointer.buffer || pointer.offset <= Bytes(0) || pointer.isSymbolAddress) return addresses.textOf(pointer);
  for (const Tokens candidate : call.session.wording.spellingsOf(candidates, call.stack.line())) {
    const Memory& memory = addresses.memories[pointer.buffer.value_or(0)];
    const Wording::Phrase added = call.session.wording.offsetIn(call.stack, candidate);
    if (!added.value || (added.hasSize && added.divides)) continue;
    if (Bytes(*added.value) == pointer.offset) return "(char*)" + memory.placeholder + " + " + added.text;
    const bool hasPlainType = memory.element && memory.element->name.empty();
    const Bytes size = hasPlainType ? memory.element->type.size() : Bytes();
    if (size * *added.value == pointer.offset &&
        (call.session.plan().buffers[pointer.buffer.value_or(0)].size % size).isZero())
      return memory.placeholder + " + " + added.text;
  }
  return addresses.textOf(pointer);
}

std::vector<Field> leadingFields(const ApiCall& call, const CallInfo& info, size_t first) {
  std::vector<Field> fields;
  for (const Parameter& parameter : info.parameters) {
    if (!parameter.isPassed()) continue;
    fields.push_back({parameter.path, call.argument(first + fields.size()), first + fields.size()});
    // An enum fills only half of its register.
    if (parameter.kind == Kind::Choice) fields.back().value = static_cast<uint32_t>(fields.back().value);
  }
  return fields;
}

StepDraft draftOf(ApiCall& call, const CallInfo& info, const std::vector<Field>& fields) {
  return StepDrafter(call, info, fields).write();
}

uint64_t submit(ApiCall& call, StepDraft draft) {
  if (std::exchange(call.concern, HostEvent::Concern::None) == HostEvent::Concern::UnsetMembers)
    call.session.note({call.stack.line(), call.name, "…", HostEvent::Concern::UnsetMembers});
  // A plain free means the same on any device.
  if (call.stream || draft.plain.call->family != Family::Release) followDevice(call);
  if (draft.plain.call->family != Family::Launch && keepForGraph(call, draft)) return cudaSuccess;
  if (call.stream && draft.plain.call->has({Role::Stream}))
    draft.set("stream", call.session.plan().streams[*call.stream].name);
  const PlannedStep& planned = call.session.add(std::move(draft));
  call.isStep = true;
  const Access* written = planned.access(Side::Destination);
  if (const auto id = planned.writtenBuffer(); id && written != nullptr && planned.verdict.succeeds())
    giveToHost(call.session, *id, written->region);
  return static_cast<uint64_t>(
      statusCode(call.session.lastVerdict().status, call.isDriver() ? Api::Driver : Api::Runtime));
}

}  // namespace pitchlab
