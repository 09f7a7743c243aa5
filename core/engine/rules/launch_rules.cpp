#include <algorithm>
#include <bit>
#include <cstring>

#include "core/base/text.hpp"
#include "core/engine/module/module.hpp"
#include "core/engine/module/occupancy.hpp"
#include "core/engine/module/resources.hpp"
#include "core/engine/ptx/program.hpp"
#include "core/engine/rules/rules.hpp"

namespace pitchlab {
namespace {

using Form = ParameterPart::Form;

// These hold for every GPU that CUDA 13 supports.
constexpr int64_t kMostThreads = 1024;
constexpr Extent kLargestBlock{1024, 1024, 64};
constexpr Extent kLargestGrid{2147483647, 65535, 65535};

const Kernel& findKernel(const RuleContext& context) {
  const std::string name = kernelNameIn(context.scene, context.step);
  static const std::vector<Kernel> none;
  const std::vector<Kernel>& kernels = context.plan.module ? context.plan.module->kernels : none;
  const auto count = std::ranges::count(kernels, name, &Kernel::name);
  if (count == 1) return *std::ranges::find(kernels, name, &Kernel::name);
  if (count > 1) throw InputError(tr("scene.overloaded_kernel", excerpt(name)));
  std::vector<std::string> names;
  std::ranges::transform(kernels, std::back_inserter(names), &Kernel::name);
  throw InputError(names.empty() ? tr("scene.no_kernels", excerpt(name))
                                 : tr("scene.unknown_kernel", excerpt(name), excerpt(listed(names))));
}

// Converts as C++ does when it passes the argument.
uint64_t bitsOf(const Argument& argument, const ParameterPart& part) {
  const bool isReal = argument.kind == Kind::Real;
  if (part.form == Form::Bool) return (isReal ? argument.real != 0 : argument.number != 0) ? 1 : 0;
  if (part.form != Form::Real)
    return static_cast<uint64_t>(isReal ? static_cast<int64_t>(std::clamp(argument.real, -9e18, 9e18))
                                        : argument.number);
  const double real = isReal ? argument.real : static_cast<double>(argument.number);
  if (part.size == Bytes(8)) return std::bit_cast<uint64_t>(real);
  return std::bit_cast<uint32_t>(static_cast<float>(convertedTo(Scalar::Float, real)));
}

// Puts one scalar into the launch's parameters. An address is only noted, since each backend has its own.
void pass(Launch& launch, size_t index, const ParameterPart& part, const Argument& argument, bool isRecorded) {
  const KernelParameter& parameter = launch.kernel->parameters[index];
  const bool isNull = argument.kind == Kind::Integer && argument.number == 0;
  bool fits = (part.form == Form::Pointer) == (argument.kind == Kind::Pointer) || isNull;
  // A texture or a CUdeviceptr.
  const bool takesHandle = part.form == Form::Unsigned && part.size == Bytes(8);
  if (argument.kind == Kind::Texture) fits = takesHandle;
  if (argument.kind == Kind::Pointer && isRecorded) fits = fits || takesHandle;
  // The address of a device function or of a block of the device's heap, which a program has read back.
  if (argument.kind == Kind::Integer && isRecorded) fits = true;
  if (!fits || argument.kind == Kind::KernelArgument)
    throw InputError(tr("scene.argument_type", excerpt(parameter.type)));
  if (argument.kind == Kind::Pointer || argument.kind == Kind::Texture) {
    launch.addresses.push_back({index, part.offset, argument.pointer, argument.texture, !parameter.pointsToConst()});
    return;
  }
  const uint64_t bits = bitsOf(argument, part);
  std::memcpy(&launch.parameters[part.offset.asSize()], &bits, std::min(part.size.asSize(), sizeof bits));
}

// A struct is passed member by member.
void passArgument(Launch& launch, size_t index, const Argument& argument, bool isRecorded) {
  const KernelParameter& parameter = launch.kernel->parameters[index];
  launch.parameters.resize((parameter.offset + parameter.size).asSize());
  if (!parameter.isStruct) return pass(launch, index, parameter.parts.front(), argument, isRecorded);
  if (parameter.parts.empty()) throw InputError(tr("scene.opaque_parameter", excerpt(parameter.type)));
  const std::vector<Argument> members =
      argument.kind == Kind::KernelArgument ? argument.members : std::vector{argument};
  if (members.size() != parameter.parts.size())
    throw InputError(tr("scene.member_count", excerpt(parameter.type), std::ssize(parameter.parts)));
  for (size_t i = 0; i < members.size(); ++i) pass(launch, index, parameter.parts[i], members[i], isRecorded);
}

void passArguments(Launch& launch, const RuleContext& context) {
  const std::vector<KernelParameter>& parameters = launch.kernel->parameters;
  size_t given = 0;
  for (size_t i = 0; i < kMostKernelArguments; ++i)
    given = context.step.field(kernelArgument(i)).empty() ? given : i + 1;
  if (given != parameters.size()) {
    throw InputError(tr("scene.argument_count", excerpt(launch.kernel->name),
                        counted("count.arguments", std::ssize(parameters)), static_cast<int64_t>(given)));
  }
  for (size_t i = 0; i < given; ++i) {
    try {
      passArgument(launch, i, context.arguments[kernelArgument(i)], static_cast<bool>(context.scene.recording));
    } catch (const InputError& error) {
      throw InputError(tr("place.field", context.step.call->find(kernelArgument(i))->label(), error.what()));
    }
  }
}

// The sizes of the block and the grid.
std::optional<Problem> checkConfiguration(const Launch& launch) {
  const auto problem = [](std::string message, Slot slot) {
    return Problem{FindingKind::BadLaunch, std::move(message), slot};
  };
  const int64_t threads = volumeOf(launch.block);
  if (threads > kMostThreads) return problem(tr("rule.block_threads", threads, kMostThreads), {Role::Block});
  for (size_t axis = 0; axis < 3; ++axis) {
    for (const Role role : {Role::Grid, Role::Block}) {
      const int64_t size = (role == Role::Grid ? launch.grid : launch.block).at(axis);
      const int64_t largest = (role == Role::Grid ? kLargestGrid : kLargestBlock).at(axis);
      const std::string name = (role == Role::Grid ? "gridDim." : "blockDim.") + std::string(1, "xyz"[axis]);
      if (size >= 1 && size <= largest) continue;
      return problem(size == 0 ? tr("rule.empty_launch", name) : tr("rule.launch_axis", name, size, largest),
                     {role, Side::Neither, static_cast<int>(axis)});
    }
  }
  if (const int64_t bound = launch.kernel->mostThreads; bound > 0 && threads > bound)
    return problem(tr("rule.launch_bounds", threads, bound), {Role::Block});
  return std::nullopt;
}

std::optional<Problem> checkSharedMemory(const Launch& launch) {
  const Bytes own = launch.kernel->staticShared;
  const Bytes wanted = own + launch.sharedMemory;
  const Bytes limit = launch.sharedLimit ? own + *launch.sharedLimit : kUsualShared;
  if (limit > kMostOptInShared)
    return Problem{FindingKind::BadLaunch, tr("rule.shared_size", limit, kMostOptInShared), {Role::SharedLimit}};
  if (wanted <= limit) return std::nullopt;
  std::vector<std::string> parts{tr("rule.shared_size", wanted, limit)};
  if (wanted <= kMostOptInShared)
    parts.push_back(tr("rule.shared_opt_in", excerpt(launch.kernel->name), launch.sharedMemory));
  return Problem{FindingKind::BadLaunch, sentences(parts), {Role::SharedSize}};
}

// The blocks of a cooperative launch must all be on the device at once.
std::optional<Problem> checkResidence(const Launch& launch) {
  if (!launch.isCooperative) return std::nullopt;
  const int64_t each = residentBlocks(
      {volumeOf(launch.block), launch.kernel->resources.registers, launch.kernel->staticShared + launch.sharedMemory});
  if (volumeOf(launch.grid) <= each * kMultiprocessors) return std::nullopt;
  return Problem{FindingKind::BadLaunch,
                 tr("rule.cooperative_size", volumeOf(launch.grid), each * kMultiprocessors, each, kMultiprocessors),
                 {Role::Grid}};
}

std::optional<Problem> checkRegisters(const Launch& launch) {
  const int64_t registers = launch.kernel->resources.registers;
  const int64_t threads = volumeOf(launch.block);
  if (threads <= mostThreadsWith(registers)) return std::nullopt;
  return Problem{FindingKind::BadLaunch,
                 tr("rule.registers", excerpt(launch.kernel->name), registers, mostThreadsWith(registers), threads),
                 {Role::Block}};
}

// The driver raises the limit to a kernel's own frame where that is larger, and leaves it so for later launches.
Bytes stackLimitOf(const Launch& launch, const RuleContext& context) {
  Bytes limit = context.step.recorded ? context.step.recorded->stackLimit : Bytes();
  if (limit.isZero() || launch.kernel->resources.frames.size() < 2) return {};
  const auto raiseFor = [&](const Kernel& kernel) {
    limit = std::max(limit, frameOf(context.plan.module->program->routines[kernel.routine], kernel.resources));
  };
  raiseFor(*launch.kernel);
  for (const Kernel* earlier : context.plan.launchedKernels) raiseFor(*earlier);
  return limit;
}

std::optional<Problem> checkStreamsDevice(const Launch& launch, const RuleContext& context) {
  const StreamId id = context.arguments.handle(Role::Stream).value_or(kDefaultStream);
  const NamedHandle& stream = context.plan.streams[id];
  if (id <= kPerThreadStream || stream.device == launch.device) return std::nullopt;
  return Problem{FindingKind::WrongDevice,
                 tr("rule.stream_elsewhere", excerpt(stream.label), stream.device, launch.device),
                 {Role::Stream}};
}

// Each device has its own copy of a symbol, unless that is managed, and the model has only the first device's.
bool usesSymbols(const Kernel& kernel, const Module& module) {
  const auto isSymbol = [&](const ptx::Preset& preset) {
    if (preset.origin != ptx::Origin::Variable) return false;
    const ptx::Variable* variable = &module.program->variables[static_cast<size_t>(preset.index)];
    const auto symbol = std::ranges::find(module.symbols, variable, &Symbol::variable);
    return symbol != module.symbols.end() && (!symbol->isManaged || symbol->isReference);
  };
  return std::ranges::any_of(module.program->reachableFrom(kernel.routine), [&](const ptx::Routine* routine) {
    return std::ranges::any_of(routine->presets, isSymbol);
  });
}

// In host code these are the addresses of variables on the host, which the model has no place for.
std::optional<Problem> checkAddresses(const Launch& launch, const RuleContext& context) {
  for (const PassedAddress& passed : launch.addresses) {
    const Slot slot = kernelArgument(passed.parameter);
    const std::string label = context.step.call->find(slot)->label();
    if (passed.pointer.isAddressOfPointer)
      return Problem{FindingKind::AddressOfPointer, tr("rule.address_of_pointer", label), slot};
    if (const auto id = passed.pointer.buffer;
        id && context.plan.buffers[*id].symbol != nullptr && !passed.pointer.isSymbolAddress)
      return Problem{FindingKind::NotASymbol, tr("rule.symbol_as_argument", excerpt(context.plan.buffers[*id].name)),
                     slot};
  }
  return std::nullopt;
}

}  // namespace

Ruling ruleOnLaunch(const RuleContext& context) {
  const Plan& plan = context.plan;
  Launch launch;
  for (int axis = 0; axis < 3; ++axis) {
    launch.grid.at(static_cast<size_t>(axis)) = context.arguments[{Role::Grid, Side::Neither, axis}].number;
    launch.block.at(static_cast<size_t>(axis)) = context.arguments[{Role::Block, Side::Neither, axis}].number;
  }
  launch.sharedMemory = context.arguments.bytes(Role::SharedSize);
  if (!context.step.field(Slot{Role::SharedLimit}).empty())
    launch.sharedLimit = context.arguments.bytes(Role::SharedLimit);
  launch.isCooperative = context.arguments.number(Role::Cooperative) != 0;
  if (!plan.sourceError.empty())
    return {launch, {Status::Unfinished, Problem{FindingKind::BadSource, tr("rule.no_source"), {Role::Kernel}}, false}};
  launch.kernel = &findKernel(context);
  launch.device = plan.currentDevice();
  launch.hasPeerAccess = plan.hasPeerAccess.at(static_cast<size_t>(launch.device));
  if (launch.device != 0 && usesSymbols(*launch.kernel, *plan.module))
    throw InputError(tr("scene.symbol_on_second_device"));
  passArguments(launch, context);
  if (auto problem = checkStreamsDevice(launch, context))
    return {launch, {Status::InvalidResourceHandle, std::move(problem), false}};
  auto refusal = checkConfiguration(launch);
  if (!refusal) refusal = checkSharedMemory(launch);
  if (refusal) {
    // CUDA would cut a larger size to 32 bits, and might then run a kernel that the model never checked.
    const bool isSafe = launch.sharedMemory < Bytes(int64_t{1} << 31) && !launch.sharedLimit;
    return {launch, {Status::InvalidValue, std::move(refusal), isSafe}};
  }
  // Another GPU may need fewer, so it is not asked.
  if (auto problem = checkRegisters(launch)) return {launch, {Status::LaunchOutOfResources, std::move(problem), false}};
  if (auto problem = checkResidence(launch))
    return {launch, {Status::CooperativeLaunchTooLarge, std::move(problem), false}};
  launch.stackLimit = stackLimitOf(launch, context);
  if (context.step.recorded) launch.heapLimit = context.step.recorded->heapLimit;
  if (auto problem = checkAddresses(launch, context))
    return {launch, {Status::IllegalAddress, std::move(problem), false}};
  return {launch, {}};
}

}  // namespace pitchlab
