#pragma once

#include <deque>
#include <set>

#include "core/backends/recorder/debug/call_stack.hpp"
#include "core/backends/recorder/debug/host_types.hpp"
#include "core/engine/plan.hpp"

namespace pitchlab {

// What the recording knows of a buffer besides the plan.
struct Memory {
  // As the program sees it.
  Address address = 0;
  // Its name in the steps, until the recording is over.
  std::string placeholder;
  std::string path = {};
  std::string pitchPath = {};
  // How many more calls may show a better name: that of main's variable, not of some helper's.
  int namingTries = 2;
  const HostType* hostType = nullptr;
  std::optional<Element> element = {};
  std::vector<int64_t> extents = {};
  // Its bytes are in the program's process too, unlike those of device memory.
  bool isInProgram = false;
  // A kernel may have been given its address.
  bool isExposed = false;
  // A heap block whose freeing the program will report.
  bool isWatched = false;
  // Although its step may still be waiting.
  bool isFreed = false;
  bool hasMainsName = false;
  // Pinned by cudaHostRegister, and so still the program's own.
  bool isRegistered = false;
  // Of pinned or managed memory that CUDA has taken away from the program. Otherwise 0.
  int freeingLine = 0;
  std::optional<CopiedOwner> owner = {};

  void learnFrom(const HostObject& holder, const CallStack& stack);
};

struct TextureName {
  std::string placeholder;
  std::string path;
  bool isDestroyed = false;
};

// The program's addresses and handles, and the buffers and textures behind them.
class AddressBook {
 public:
  // What the program's memory holds where nothing has written.
  uint32_t unwritten = 0;
  // By BufferId and TextureId.
  std::deque<Memory> memories;
  std::vector<TextureName> textures;
  // What the failed calls would have made, by placeholder.
  std::map<std::string, Memory> refused;
  // By their start. Pinned memory may lie inside other host memory.
  std::map<Address, BufferId> pinned;
  std::map<Address, BufferId> heap;
  std::map<Address, BufferId> symbolStandIns;
  std::map<std::tuple<Address, int64_t, const HostType*>, BufferId> variables;
  // Where host code has been seen to overrun a block.
  std::set<int> overrunLines;

  // Puts a buffer in the middle of a range of its own, at an address that data is unlikely to equal. Throws InputError
  // once there is no room left.
  Address placeOnDevice(BufferId id, Bytes size);
  // Makes addresses that the program has already lead to another buffer.
  void lend(Address start, Bytes size, BufferId id) { lent_[start] = {id, start, start + size.asSize()}; }
  // The addresses that a program can reserve.
  static constexpr Address kFirstReservable = protocol::kFirstDeviceAddress + 0x40'0000'0000;
  static constexpr Address kReservableEnd = protocol::kFirstDeviceAddress + 0x100'0000'0000;
  static Address handleOf(TextureId id);
  // For streams, events and contexts.
  static Address otherHandle(size_t number);

  std::optional<Pointer> onDevice(Address address) const;
  std::optional<TextureId> textureAt(Address handle) const;
  // One past a buffer's end counts as in it.
  static std::optional<Pointer> find(const std::map<Address, BufferId>& starts, Address address, const Plan& plan);
  // As a scene writes it, with the placeholder.
  std::string textOf(const Pointer& pointer) const;

 private:
  // Each starts where the one before it ends.
  struct Range {
    BufferId id = 0;
    Address address = 0;
    Address end = 0;
  };
  std::vector<Range> ranges_;
  // By their start.
  std::map<Address, Range> lent_;
};

// "_b7". They mean nothing outside the recording.
inline std::string placeholder(char sort, size_t step) { return std::string{'_', sort} + std::to_string(step); }

}  // namespace pitchlab
