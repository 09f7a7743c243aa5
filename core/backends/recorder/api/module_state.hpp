#pragma once

#include "core/backends/recorder/address_book.hpp"

namespace pitchlab {

// What a program has set for a kernel, and what its module says of it.
struct KernelSettings {
  std::optional<Bytes> sharedLimit = {};
  int carveout = -1;
  // These two are set for a kernel of a loaded module.
  std::optional<int> target = {};
  std::optional<Bytes> constantBytes = {};
};

// Two lists in the program.
struct JitOptions {
  uint32_t count = 0;
  Address names = 0;
  Address values = 0;
};

// A module or a library. Its kernels and variables go by their names in its PTX.
struct LoadedModule {
  std::map<std::string, Address> functions;
  std::map<std::string, BufferId> variables;
};

struct ModuleState {
  struct Link {
    JitOptions options;
    std::vector<std::string> inputs;
  };

  std::map<Address, LoadedModule> loaded;
  // Those without variables that were ever loaded, by their PTX.
  std::map<std::string, LoadedModule> plain;
  std::map<Address, Link> links;
  // Of the kernels that the assembler was asked about later, by their names in the PTX.
  std::map<std::string, KernelResources> resources;
};

}  // namespace pitchlab
