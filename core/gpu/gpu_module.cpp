#include "core/gpu/gpu_module.hpp"

#include <fatbinary_section.h>

#include <algorithm>
#include <deque>

#include "core/gpu/cuda_api.hpp"

// cudaMemcpyToSymbol knows only the symbols that were registered the way nvcc's host code does it.
extern "C" {
void** registerImage(void* wrapper) asm("__cudaRegisterFatBinary");
void finishRegistration(void** handle) asm("__cudaRegisterFatBinaryEnd");
void registerVariable(void** handle, char* hostVariable, const char* deviceAddress, const char* deviceName,
                      int isExtern, size_t size, int isConstant, int isGlobal) asm("__cudaRegisterVar");
}

namespace pitchlab {

struct GpuModule::Registration {
  std::shared_ptr<const Module> module;
  __fatBinC_Wrapper_t wrapper{};
  std::vector<char> hostVariables;
  // As the GPU loaded them.
  std::vector<std::vector<uint8_t>> initialBytes;
};

namespace {

std::mutex& turns() {
  static std::mutex mutex;
  return mutex;
}

// Modules stay for good: after one is unregistered, the runtime can mistake a later one for it.
GpuModule::Registration& registrationOf(const std::shared_ptr<const Module>& module) {
  static auto& all = *new std::deque<GpuModule::Registration>();
  const auto known = std::ranges::find_if(all, [&](const auto& each) { return each.module->ptx == module->ptx; });
  if (known != all.end()) return *known;

  GpuModule::Registration& added = all.emplace_back();
  added.module = module;
  added.wrapper = {FATBINC_MAGIC, FATBINC_VERSION, reinterpret_cast<const unsigned long long*>(module->ptx.c_str()),
                   nullptr};
  added.hostVariables.resize(module->symbols.size());
  void** handle = registerImage(&added.wrapper);
  for (size_t i = 0; i < module->symbols.size(); ++i) {
    const Symbol& symbol = module->symbols[i];
    registerVariable(handle, &added.hostVariables[i], symbol.ptxName.c_str(), symbol.ptxName.c_str(), 0,
                     symbol.size.asSize(), symbol.isConstant ? 1 : 0, 0);
  }
  finishRegistration(handle);
  return added;
}

}  // namespace

GpuModule::GpuModule(const std::shared_ptr<const Module>& module)
    : turn_(turns()), registration_(&registrationOf(module)) {
  auto& initial = registration_->initialBytes;
  for (size_t i = 0; i < module->symbols.size(); ++i) {
    const Symbol& symbol = module->symbols[i];
    if (i < initial.size()) {
      require(cudaMemcpy(addressOf(symbol), initial[i].data(), initial[i].size(), cudaMemcpyDefault), "cudaMemcpy");
      continue;
    }
    std::vector<uint8_t> bytes(symbol.size.asSize());
    require(cudaMemcpy(bytes.data(), addressOf(symbol), bytes.size(), cudaMemcpyDefault), "cudaMemcpy");
    initial.push_back(std::move(bytes));
  }
}

const void* GpuModule::handleOf(const Symbol& symbol) const {
  const std::vector<Symbol>& symbols = registration_->module->symbols;
  const auto found = std::ranges::find(symbols, symbol.ptxName, &Symbol::ptxName);
  return &registration_->hostVariables.at(static_cast<size_t>(found - symbols.begin()));
}

void* GpuModule::addressOf(const Symbol& symbol) const {
  void* address = nullptr;
  require(cudaGetSymbolAddress(&address, handleOf(symbol)), "cudaGetSymbolAddress");
  return address;
}

}  // namespace pitchlab
