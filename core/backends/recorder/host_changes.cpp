#include <algorithm>

#include "core/backends/recorder/host_bytes.hpp"
#include "core/backends/recorder/host_memory.hpp"
#include "core/base/free_memory.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Each becomes a buffer and a step.
constexpr size_t kMostHostTargets = 64;

// The `pointers` field of a write: each place that holds an address or a texture, and what that leads to.
std::string pointersText(Session& session, CallStack& stack, BufferId id, Bytes from, std::span<const uint8_t> bytes) {
  std::vector<std::string> items;
  size_t hostTargets = 0;
  for (const auto& [at, value] : pointersIn(session, session.addresses.memories[id], from, bytes)) {
    std::string text;
    if (const auto texture = session.addresses.textureAt(value)) {
      text = session.addresses.textures[*texture].placeholder;
    } else if (knownPointerAt(session, value) || ++hostTargets <= kMostHostTargets) {
      const Pointer pointer = pointerAt(session, stack, value, {.isArgument = false});
      if (!pointer.buffer) continue;
      session.addresses.memories[*pointer.buffer].isExposed = true;
      text = session.addresses.textOf(pointer);
    }
    if (!text.empty()) items.insert(items.end(), {std::to_string((at - from).count), text});
  }
  return items.empty() ? "" : "{" + joined(items, ", ") + "}";
}

// Writes runs of a buffer to the program. Short runs that follow each other go together, and the gaps between them get
// back the bytes that the program has there.
class RunWriter {
 public:
  RunWriter(Session& session, BufferId id)
      : program_(session.program),
        memory_(session.addresses.memories[id]),
        expected_(session, session.contentsOf(id)) {}

  // Pieces end at multiples of their size, and so never inside a pointer.
  void add(Bytes from, Bytes to) {
    while (from < to) {
      const Bytes end = std::min(roundUp(from + Bytes(1), ExpectedBytes::kPiece), to);
      const bool fitsBatch =
          !runs_.empty() && from >= runs_.back().end() && end - runs_.front().offset <= ExpectedBytes::kPiece;
      if (!fitsBatch) flush();
      runs_.push_back({from, end - from});
      from = end;
    }
  }

  void flush() {
    if (runs_.empty()) return;
    const Bytes first = runs_.front().offset;
    const Bytes size = runs_.back().end() - first;
    const Address address = memory_.address + first.asSize();
    std::vector<uint8_t> batch;
    if (runs_.size() > 1) {
      batch.resize(size.asSize());
      program_.readInto(address, batch);
      for (const Region& run : runs_)
        std::ranges::copy(expected_.at(run.offset, run.width), batch.begin() + (run.offset - first).count);
    }
    if (!program_.write(address, batch.empty() ? expected_.at(first, size) : batch))
      throw ProgramEnd({Ending::Reason::Crash, 0, tr("ending.read_only", memory_.placeholder)});
    runs_.clear();
  }

 private:
  RunningProgram& program_;
  const Memory& memory_;
  ExpectedBytes expected_;
  std::vector<Region> runs_;
};

}  // namespace

void takeHostWrites(Session& session, CallStack& stack, BufferId id, Bytes from, Bytes to) {
  const Memory& memory = session.addresses.memories[id];
  const Buffer& buffer = session.plan().buffers[id];
  from = std::max(from - from % Bytes(8), Bytes(0));
  to = std::min(roundUp(to, Bytes(8)), buffer.size);
  if (!memory.isInProgram || to <= from || buffer.freedAt || memory.isFreed) return;
  HostChanges changes = hostChangesIn(session, memory, session.contentsOf(id), from, to);
  for (const Region& run : changes.runs) {
    const std::span part = changes.bytesOf(run);
    StepDraft draft(CallId::HostWrite);
    draft.set("dest", session.addresses.textOf({id, run.offset}));
    draft.set("count", std::to_string(run.width.count));
    draft.set("pointers", pointersText(session, stack, id, run.offset, part));
    if (part.size() == changes.bytes.size()) {
      draft.plain.values = Values::packed(std::exchange(changes.bytes, {}), Scalar::UnsignedChar);
    } else {
      requireMemory(run.width);
      draft.plain.values = Values::packed({part.begin(), part.end()}, Scalar::UnsignedChar);
    }
    draft.recorded.line = stack.line();
    session.add(std::move(draft));
  }
}

void giveToHost(Session& session, BufferId id, const Region& region) {
  const Bytes size = session.contentsOf(id).size();
  if (!session.addresses.memories[id].isInProgram || region.isEmpty()) return;
  // Rows at a pitch of 0 are all the same one.
  const auto countOf = [&](int64_t count, Bytes stride) {
    return std::min(count, stride.isZero() ? 1 : size / stride + 1);
  };
  RunWriter writer(session, id);
  for (int64_t slice = 0; slice < countOf(region.depth, region.slicePitch); ++slice) {
    for (int64_t row = 0; row < countOf(region.height, region.pitch); ++row) {
      writer.add(std::max(region.at({Bytes(0), row, slice}), Bytes(0)),
                 std::min(region.at({region.width, row, slice}), size));
    }
  }
  writer.flush();
}

void share(Session& session, BufferId id, Address address) {
  Memory& memory = session.addresses.memories[id];
  const Bytes size = session.plan().buffers[id].size;
  memory.address = address;
  memory.isInProgram = true;
  std::map<Address, BufferId>& pinned = session.addresses.pinned;
  pinned.erase(pinned.lower_bound(address), pinned.lower_bound(address + size.asSize()));
  pinned[address] = id;
}

}  // namespace pitchlab
