#pragma once

#include "core/backends/recorder/session.hpp"

// A host buffer's bytes as the program has them, beside the model's. There is no third copy to compare with, and large
// memory is looked at in pieces, so that what has not changed costs no memory.
namespace pitchlab {

// What the program's memory holds if its host code has not written since the model last heard of it.
class ExpectedBytes {
 public:
  // Small enough to stay in the processor's cache.
  static constexpr Bytes kPiece{256 << 10};

  ExpectedBytes(Session& session, const Contents& contents) : session_(session), contents_(contents) {}

  // The model's bytes, with the program's own addresses, and the pattern where nothing has written. The answer lasts
  // until the next.
  std::span<const uint8_t> at(Bytes from, Bytes count);

 private:
  void translateAddresses(Bytes from);
  void markUnwritten(Bytes from);

  Session& session_;
  const Contents& contents_;
  std::vector<uint8_t> piece_;
  // The pattern over and over, as far as it has been needed.
  std::vector<uint8_t> unwritten_;
};

struct HostChanges {
  // A part of the program's memory, and where that starts in its buffer.
  Bytes from;
  std::vector<uint8_t> bytes;
  // What differs from the model there, in a few runs, without what was never written.
  std::vector<Region> runs;

  std::span<const uint8_t> bytesOf(const Region& run) const {
    return std::span(bytes).subspan((run.offset - from).asSize(), run.width.asSize());
  }
};

// Reads the program's memory from `from`, which is a multiple of 8, up to `to`. `known` is the model's.
HostChanges hostChangesIn(Session& session, const Memory& memory, const Contents& known, Bytes from, Bytes to);

// The places and values of what may be pointers or textures: any word with such a value, and whatever the memory's
// type says is one. The bytes start at `from` in their buffer.
std::vector<std::pair<Bytes, Address>> pointersIn(Session& session, const Memory& memory, Bytes from,
                                                  std::span<const uint8_t> bytes);

}  // namespace pitchlab
