// Modules and libraries that a program loads while it runs. Their PTX joins the scene's one module.
#include <algorithm>

#include "core/backends/recorder/api/launch.hpp"
#include "core/backends/recorder/api/module_images.hpp"
#include "core/backends/recorder/build/toolchain.hpp"
#include "core/base/text.hpp"
#include "core/engine/module/compiler.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/ptx/syntax.hpp"

namespace pitchlab {
namespace {

// A log that does not fit is cut. Its size is given back in the size's place.
void giveLog(ApiCall& call, Address buffer, Address size, std::string log) {
  if (buffer == 0 || size == 0 || call.read<unsigned>(size) == 0) return;
  log.resize(std::min<size_t>(log.size(), call.read<unsigned>(size) - 1));
  call.session.program.write(buffer, {reinterpret_cast<const uint8_t*>(log.c_str()), log.size() + 1});
  call.give(size, log.size());
}

// The other options only tune the compiler.
void giveLogs(ApiCall& call, const JitOptions& options, const std::string& errors) {
  std::map<int, Address> places;
  for (uint32_t i = 0; i < options.count; ++i)
    places[call.read<int>(options.names + i * sizeof(CUjit_option))] = options.values + i * sizeof(Address);
  const auto valueOf = [&](CUjit_option name) { return places.contains(name) ? call.read<Address>(places[name]) : 0; };
  giveLog(call, valueOf(CU_JIT_INFO_LOG_BUFFER), places[CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES], "");
  giveLog(call, valueOf(CU_JIT_ERROR_LOG_BUFFER), places[CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES], errors);
  if (places.contains(CU_JIT_WALL_TIME)) call.give(places[CU_JIT_WALL_TIME], 0.0F);
}

// The model takes much that a driver would not, so NVIDIA's assembler has the first word.
void requireGoodPtx(ApiCall& call, const std::string& ptx, const JitOptions& options) {
  const std::string errors = errorsInPtx(ptx);
  giveLogs(call, options, errors);
  if (errors.empty()) return;
  call.session.note({call.stack.line(), "ptxas", errors.substr(0, errors.find('\n'))});
  const bool isTooNew = errors.find("Unsupported .version") != std::string::npos;
  throw Refusal(isTooNew ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION : CUDA_ERROR_INVALID_PTX);
}

// Each becomes a buffer by a step of its own, since the program has others by now.
void addVariables(ApiCall& call, size_t firstSymbol, const std::map<Address, std::string>& names,
                  LoadedModule& module) {
  Session& session = call.session;
  const std::vector<Symbol>& symbols = session.plan().module->symbols;
  for (const Symbol& symbol : std::span(symbols).subspan(firstSymbol)) {
    StepDraft draft(CallId::ModuleVariable);
    draft.set("name", symbol.name);
    draft.set("type", symbol.type.name());
    draft.recorded = {call.stack.line(), call.name};
    session.wording.reserve(symbol.name);
    submit(call, std::move(draft));
    const BufferId id = module.variables[names.at(session.code.standInOf(symbol.name))] =
        session.addresses.memories.size();
    session.addresses.memories.push_back({.address = session.addresses.placeOnDevice(id, symbol.size),
                                          .placeholder = symbol.name,
                                          .namingTries = 0,
                                          .element = Element{symbol.type}});
  }
}

LoadedModule addModule(ApiCall& call, const std::string& original) {
  Session& session = call.session;
  if (original.find(".managed") != std::string::npos) call.stopAsNotModelled("__managed__");
  const size_t firstSymbol = session.plan().module ? session.plan().module->symbols.size() : 0;
  const std::string ptx = withUsualHeading(original);
  const ptx::Syntax syntax = ptx::parse(ptx, kSourceName);
  const size_t image = session.code.addImage(ptx);
  for (const Define& define : session.wording.defines()) session.code.reserve(define.name);

  Bytes constantBytes;
  std::map<Address, std::string> names;
  for (const ptx::Variable& variable : syntax.variables) {
    if (variable.space == ptx::StateSpace::Constant) constantBytes = constantBytes + Bytes(variable.size);
    if (variable.space == ptx::StateSpace::Shared || variable.isExtern) continue;
    session.code.addSymbol(image, names.emplace(call.newHandle(), variable.name).first->first, variable.name, false);
  }
  LoadedModule module;
  for (const ptx::Function& function : syntax.functions) {
    if (!function.isKernel || !function.hasBody) continue;
    const Address handle = module.functions[function.name] = call.newHandle();
    session.code.addKernel(image, handle, function.name);
    call.state.settings.functions[handle] = {.target = targetOf(original), .constantBytes = constantBytes};
  }
  session.extendModule();
  addVariables(call, firstSymbol, names, module);
  return module;
}

uint64_t load(ApiCall& call, const std::string& ptx, const JitOptions& options) {
  if (call.argument(0) == 0) return cudaErrorInvalidValue;
  const Address handle = call.newHandle();
  // A loop may load the same code again and again. Without variables, one copy serves.
  if (const auto known = call.state.modules.plain.find(ptx); known != call.state.modules.plain.end()) {
    giveLogs(call, options, "");
    call.state.modules.loaded[handle] = known->second;
  } else {
    requireGoodPtx(call, ptx, options);
    const LoadedModule& module = call.state.modules.loaded[handle] = addModule(call, ptx);
    if (ptx.find(".global .") == std::string::npos && module.variables.empty()) call.state.modules.plain[ptx] = module;
  }
  return call.give(call.argument(0), handle);
}

uint64_t loadModule(ApiCall& call) {
  const bool isFile = call.name == "cuModuleLoad" || call.name.ends_with("FromFile");
  JitOptions options;
  if (call.name.ends_with("Ex"))
    options = {static_cast<uint32_t>(call.argument(2)), call.argument(3), call.argument(4)};
  if (call.name.find("Library") != std::string::npos)
    options = {static_cast<uint32_t>(call.argument(4)), call.argument(2), call.argument(3)};
  return load(call, isFile ? ptxInFile(call, call.argument(1)) : ptxInProgram(call, call.argument(1)), options);
}

LoadedModule& moduleAt(ApiCall& call, size_t argument) {
  const auto found = call.state.modules.loaded.find(call.argument(argument));
  if (found == call.state.modules.loaded.end()) throw Refusal(cudaErrorInvalidResourceHandle);
  return found->second;
}

// The name follows the module among the arguments.
template <class Value>
Value namedIn(ApiCall& call, const std::map<std::string, Value>& all, size_t argument) {
  if (call.argument(argument) == 0) throw Refusal(cudaErrorInvalidValue);
  const auto found = all.find(call.session.program.textAt(call.argument(argument)));
  if (found == all.end()) throw Refusal(CUDA_ERROR_NOT_FOUND);
  return found->second;
}

uint64_t giveVariable(ApiCall& call) {
  const BufferId id = namedIn(call, moduleAt(call, 2).variables, 3);
  if (call.argument(0) != 0) call.give(call.argument(0), call.session.addresses.memories[id].address);
  return call.argument(1) != 0 ? call.give(call.argument(1), call.session.plan().buffers[id].size.count) : 0;
}

uint64_t listFunctions(ApiCall& call) {
  size_t given = 0;
  for (const auto& [name, handle] : moduleAt(call, 2).functions) {
    if (given < static_cast<uint32_t>(call.argument(1))) call.give(call.argument(0) + given++ * sizeof handle, handle);
  }
  return cudaSuccess;
}

uint64_t unloadModule(ApiCall& call) {
  moduleAt(call, 0);
  call.state.modules.loaded.erase(call.argument(0));
  return cudaSuccess;
}

ModuleState::Link& linkAt(ApiCall& call) {
  const auto found = call.state.modules.links.find(call.argument(0));
  if (found == call.state.modules.links.end()) throw Refusal(cudaErrorInvalidResourceHandle);
  return found->second;
}

uint64_t addToLink(ApiCall& call) {
  ModuleState::Link& link = linkAt(call);
  if (call.integer(1) != CU_JIT_INPUT_PTX && call.integer(1) != CU_JIT_INPUT_FATBINARY)
    call.stopAsNotModelled(tr("record.no_ptx"));
  const bool isFile = call.name == "cuLinkAddFile";
  link.inputs.push_back(isFile ? ptxInFile(call, call.argument(2)) : ptxInProgram(call, call.argument(2)));
  return cudaSuccess;
}

// The program takes the result for machine code, and it is PTX.
uint64_t completeLink(ApiCall& call) {
  const ModuleState::Link& link = linkAt(call);
  const std::string ptx = linkedPtx(link.inputs);
  requireGoodPtx(call, ptx, link.options);
  if (call.argument(2) != 0) call.give(call.argument(2), ptx.size() + 1);
  return call.give(call.argument(1), textInProgram(call, ptx));
}

}  // namespace

bool isUnloaded(const ApiState& state, Address function) {
  const auto hasIt = [&](const auto& module) {
    return std::ranges::any_of(module.second.functions, [&](const auto& each) { return each.second == function; });
  };
  return function >= AddressBook::otherHandle(0) && function < AddressBook::otherHandle(state.handles) &&
         std::ranges::none_of(state.modules.loaded, hasIt);
}

std::vector<ApiFunction> moduleFunctions() {
  using enum Needs;
  return {
      {"cuModuleLoad cuModuleLoadData cuModuleLoadDataEx cuModuleLoadFatBinary", Context, loadModule},
      {"cuLibraryLoadData cuLibraryLoadFromFile cudaLibraryLoadData cudaLibraryLoadFromFile", Driver, loadModule},
      {"cuModuleUnload cuLibraryUnload cudaLibraryUnload", Driver, unloadModule},
      {"cuModuleGetFunction cuLibraryGetKernel cudaLibraryGetKernel", Driver,
       [](ApiCall& call) { return call.give(call.argument(0), namedIn(call, moduleAt(call, 1).functions, 2)); }},
      {"cuModuleGetGlobal cuLibraryGetGlobal cudaLibraryGetGlobal", Context, giveVariable},
      {"cuModuleGetFunctionCount cuLibraryGetKernelCount cudaLibraryGetKernelCount", Driver,
       [](ApiCall& call) {
         return call.give(call.argument(0), static_cast<unsigned>(moduleAt(call, 1).functions.size()));
       }},
      {"cuModuleEnumerateFunctions cuLibraryEnumerateKernels cudaLibraryEnumerateKernels", Driver, listFunctions},
      {"cuLibraryGetModule", Context,
       [](ApiCall& call) {
         moduleAt(call, 1);
         return call.give(call.argument(0), call.argument(1));
       }},
      {"cuModuleGetLoadingMode", Driver,
       [](ApiCall& call) { return call.give(call.argument(0), CU_MODULE_LAZY_LOADING); }},
      {"cuLinkCreate", Context,
       [](ApiCall& call) {
         const Address handle = call.newHandle();
         call.state.modules.links[handle].options = {static_cast<uint32_t>(call.argument(0)), call.argument(1),
                                                     call.argument(2)};
         return call.give(call.argument(3), handle);
       }},
      {"cuLinkAddData cuLinkAddFile", Context, addToLink},
      {"cuLinkComplete", Context, completeLink},
      {"cuLinkDestroy", Context,
       [](ApiCall& call) -> uint64_t {
         return call.state.modules.links.erase(call.argument(0)) > 0 ? cudaSuccess : cudaErrorInvalidResourceHandle;
       }},
  };
}

}  // namespace pitchlab
