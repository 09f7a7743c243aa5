#pragma once

#include <cuda_runtime_api.h>

#include "core/backends/recorder/address_book.hpp"

namespace pitchlab {

struct MemoryPool {
  int device = 0;
  bool isDefault = false;
  // 0 for no limit.
  uint64_t mostBytes = 0;
  // By cudaMemPoolAttr. What is missing is 0.
  std::map<int, uint64_t> attributes{{cudaMemPoolReuseFollowEventDependencies, 1},
                                     {cudaMemPoolReuseAllowOpportunistic, 1},
                                     {cudaMemPoolReuseAllowInternalDependencies, 1}};
  // Those that are in use, after that many steps.
  std::set<BufferId> buffers = {};
  size_t steps = 0;
};

struct PoolState {
  std::map<Address, MemoryPool> all;
  // By device.
  std::map<int, Address> chosen;
};

// What cuMemAddressReserve, cuMemCreate, cuMemMap and cuMemSetAccess have made.
struct VirtualMemory {
  // Sizes, by their start.
  using Spans = std::map<Address, uint64_t>;
  struct Physical {
    uint64_t size = 0;
    bool wasMapped = false;
  };

  Spans reserved;
  std::map<Address, Physical> created;
  Spans mapped;
  Spans opened;
  // Of the last reservation.
  Address end = AddressBook::kFirstReservable;
};

}  // namespace pitchlab
