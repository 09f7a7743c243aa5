// Every call that a scene can have. The helpers here each describe one parameter, or a group that calls share.
#include "core/scene/calls/call.hpp"

namespace pitchlab {
namespace {

using Parameters = std::vector<Parameter>;
constexpr Side kSource = Side::Source;
constexpr Side kDestination = Side::Destination;

Parameter number(std::string path, Slot slot, Unit unit) { return {std::move(path), slot, Kind::Integer, unit}; }
Parameter choice(std::string path, Slot slot) { return {std::move(path), slot, Kind::Choice}; }
Parameter real(std::string path, Slot slot) { return {std::move(path), slot, Kind::Real}; }
Parameter pointer(std::string path, Side side) { return {std::move(path), {Role::Pointer, side}, Kind::Pointer}; }
Parameter array(std::string path, Side side) { return {std::move(path), {Role::Array, side}, Kind::Array}; }
Parameter pitch(std::string path, Side side) { return number(std::move(path), {Role::Pitch, side}, Unit::Byte); }
Parameter x(std::string path, Side side) { return number(std::move(path), {Role::X, side}, Unit::Byte); }
Parameter y(std::string path, Side side) { return number(std::move(path), {Role::Y, side}, Unit::Row); }
Parameter width(std::string path, Unit unit = Unit::Byte) { return number(std::move(path), {Role::Width}, unit); }
Parameter height(std::string path) { return number(std::move(path), {Role::Height}, Unit::Row); }
Parameter direction() { return choice("kind", {Role::Direction}); }
Parameter name() { return {"name", {Role::Name}, Kind::NewName}; }
Parameter type() { return {"type", {Role::Type}, Kind::Type}; }
Parameter pitchVariable() { return {"pitch", {Role::PitchVariable}, Kind::PitchVariable, Unit::None, false}; }
Parameter fillValue() { return number("value", {Role::FillValue}, Unit::None); }

Parameter device(std::string path, Side side) { return number(std::move(path), {Role::Device, side}, Unit::None); }
Parameter symbol(Side side) { return {"symbol", {Role::Symbol, side}, Kind::Symbol}; }

Parameter stream() { return {"stream", {Role::Stream}, Kind::Stream}; }
Parameter streamOrDefault() { return {"stream", {Role::Stream}, Kind::Stream, Unit::None, false, "0"}; }
Parameter event(std::string path, Side side = Side::Neither) {
  return {std::move(path), {Role::Event, side}, Kind::Event};
}
// How a recorded program spells a stream or an event.
Parameter variable() { return {"variable", {Role::Variable}, Kind::Text, Unit::None, false}; }

Parameters operator+(Parameters first, const Parameters& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Parameters optionally(Parameters parameters) {
  for (Parameter& parameter : parameters) parameter.required = false;
  return parameters;
}

Parameters extent(Unit widthUnit) {
  return Parameters{width("extent.0", widthUnit)} +
         optionally({height("extent.1"), number("extent.2", {Role::Depth}, Unit::Slice)});
}

Parameters shape() {
  return optionally({number("shape.0", {Role::Shape, Side::Neither, 0}, Unit::Element),
                     number("shape.1", {Role::Shape, Side::Neither, 1}, Unit::Row),
                     number("shape.2", {Role::Shape, Side::Neither, 2}, Unit::Slice)});
}

Parameters allocation(const Parameters& own) { return Parameters{name(), type()} + own + shape(); }

Parameters arrayAllocation(const Parameters& own) {
  return allocation(own + optionally({choice("flags", {Role::ArrayFlags})}));
}

Parameters hostAllocation() {
  Parameters parameters = shape();
  parameters.front().required = true;
  return Parameters{name(), type()} + parameters;
}

Parameters flatAllocation(std::string size) {
  return allocation({width(std::move(size))}) + optionally({number("rowPitch", {Role::RowPitch}, Unit::Byte)});
}

Parameters memcpy2DSide(const std::string& prefix, Side side) {
  return {x(prefix + "XInBytes", side),
          y(prefix + "Y", side),
          choice(prefix + "MemoryType", {Role::MemoryType, side}),
          {prefix + "Host", {Role::HostPointer, side}, Kind::Pointer},
          pointer(prefix + "Device", side),
          array(prefix + "Array", side),
          pitch(prefix + "Pitch", side)};
}

Parameters memcpy2DMembers() {
  return optionally(memcpy2DSide("src", kSource) + memcpy2DSide("dst", kDestination) +
                    Parameters{width("WidthInBytes"), height("Height")});
}

Parameters driver3DSide(const std::string& prefix, Side side) {
  Parameters members = memcpy2DSide(prefix, side);
  members.insert(members.begin() + 2, number(prefix + "Z", {Role::Z, side}, Unit::Slice));
  members.push_back(number(prefix + "Height", {Role::YSize, side}, Unit::Row));
  return members;
}

Parameters driver3DMembers() {
  return optionally(driver3DSide("src", kSource) + driver3DSide("dst", kDestination) +
                    Parameters{width("WidthInBytes"), height("Height"), number("Depth", {Role::Depth}, Unit::Slice)});
}

Parameters pitchedPointer(const std::string& name, Side side) {
  return optionally({pointer(name + ".ptr", side), pitch(name + ".pitch", side),
                     number(name + ".xsize", {Role::XSize, side}, Unit::None),
                     number(name + ".ysize", {Role::YSize, side}, Unit::Row)});
}

Parameters memcpy3DSide(const std::string& prefix, Side side) {
  return Parameters{array(prefix + "Array", side), number(prefix + "Pos.0", {Role::X, side}, Unit::ByteOrElement),
                    y(prefix + "Pos.1", side), number(prefix + "Pos.2", {Role::Z, side}, Unit::Slice)} +
         pitchedPointer(prefix + "Ptr", side);
}

Parameters symbolCopy(Parameter to, Parameter from, Side symbolSide) {
  Parameter kind = direction();
  kind.defaultArgument = symbolSide == kDestination ? "cudaMemcpyHostToDevice" : "cudaMemcpyDeviceToHost";
  return Parameters{std::move(to), std::move(from), width("count")} + optionally({x("offset", symbolSide), kind});
}

Parameters memcpy3DMembers() {
  return optionally(memcpy3DSide("src", kSource) + memcpy3DSide("dst", kDestination) + extent(Unit::ByteOrElement) +
                    Parameters{direction()});
}

Parameters peer3DMembers() {
  return optionally(memcpy3DSide("src", kSource) + Parameters{device("srcDevice", kSource)} +
                    memcpy3DSide("dst", kDestination) + Parameters{device("dstDevice", kDestination)} +
                    extent(Unit::ByteOrElement));
}

Parameters textureMembers() {
  Parameters members{choice("resType", {Role::ResourceType}),
                     array("array", kSource),
                     pointer("devPtr", kSource),
                     number("sizeInBytes", {Role::ResourceSize}, Unit::Byte),
                     width("width", Unit::Element),
                     height("height"),
                     pitch("pitchInBytes", kSource),
                     {"channelFormat", {Role::ChannelFormat}, Kind::Type}};
  for (int axis = 0; axis < 3; ++axis) {
    members.push_back(choice("addressMode." + std::to_string(axis), {Role::AddressMode, Side::Neither, axis}));
  }
  members.push_back(choice("filterMode", {Role::Filter}));
  members.push_back(choice("readMode", {Role::ReadMode}));
  members.push_back(number("normalizedCoords", {Role::Normalized}, Unit::None));
  for (int channel = 0; channel < 4; ++channel) {
    members.push_back(real("borderColor." + std::to_string(channel), {Role::Border, Side::Neither, channel}));
  }
  members.push_back(choice("mipmapFilterMode", kMipmapFilter));
  for (int i = 0; const char* path : {"mipmapLevelBias", "minMipmapLevelClamp", "maxMipmapLevelClamp"})
    members.push_back(real(path, {Role::LevelOfDetail, Side::Neither, i++}));
  members.push_back(number("maxAnisotropy", {Role::Anisotropy}, Unit::None));
  members.push_back(number("disableTrilinearOptimization", {Role::ExactTrilinear}, Unit::None));
  members.push_back(number("seamlessCubemap", {Role::Seamless}, Unit::None));
  return Parameters{name()} + optionally(members);
}

Parameters fetch() {
  return Parameters{{"tex", {Role::Texture}, Kind::Texture}, name()} + shape() +
         optionally({real("sampleOffset.0", {Role::SampleOffset, Side::Neither, 0}),
                     real("sampleOffset.1", {Role::SampleOffset, Side::Neither, 1}),
                     real("sampleScale", {Role::SampleScale}), real("sampleRotation", {Role::SampleRotation})});
}

Parameters dim3(const std::string& name, Role role) {
  Parameters axes;
  for (int axis = 0; axis < 3; ++axis) {
    axes.push_back(
        {name + "." + std::to_string(axis), {role, Side::Neither, axis}, Kind::Integer, Unit::None, axis == 0, "1"});
  }
  return axes;
}

Parameters launch() {
  Parameters rest{number("sharedMem", {Role::SharedSize}, Unit::Byte)};
  for (size_t i = 0; i < kMostKernelArguments; ++i)
    rest.push_back({"args." + std::to_string(i), kernelArgument(i), Kind::KernelArgument});
  rest.push_back(stream());
  rest.push_back(number("maxSharedMem", {Role::SharedLimit}, Unit::Byte));
  rest.push_back(number("cooperative", {Role::Cooperative}, Unit::None));
  return Parameters{{"kernel", {Role::Kernel}, Kind::Text}} + dim3("grid", Role::Grid) + dim3("block", Role::Block) +
         optionally(rest);
}

// Nearly every copy and memset of CUDA's has a form that takes a stream after its other parameters.
std::vector<CallInfo> withAsyncForms(std::vector<CallInfo> calls) {
  for (CallInfo& call : calls) {
    const bool movesBytes = call.api != Api::C && (call.family == Family::Copy || call.family == Family::Fill);
    if (movesBytes && call.id != CallId::CudaMemcpy2DArrayToArray && call.id != CallId::CuMemcpy2DUnaligned)
      call.parameters = call.parameters + optionally({stream()});
  }
  return calls;
}

std::vector<CallInfo> describeCalls() {
  using enum CallId;
  using enum Api;
  using enum Family;
  // clang-format off
  return {
      {Malloc, "malloc", C, Allocate, hostAllocation()},
      {CudaMallocHost, "cudaMallocHost", Runtime, Allocate, hostAllocation()},
      {CudaMalloc, "cudaMalloc", Runtime, Allocate, flatAllocation("size")},
      {CuMemAlloc, "cuMemAlloc", Driver, Allocate, flatAllocation("bytesize")},
      {CudaMallocPitch, "cudaMallocPitch", Runtime, Allocate,
       allocation({pitchVariable(), width("width"), height("height")})},
      {CuMemAllocPitch, "cuMemAllocPitch", Driver, Allocate,
       allocation({pitchVariable(), width("WidthInBytes"), height("Height"),
                   number("ElementSizeBytes", {Role::AccessSize}, Unit::Byte)})},
      {CudaMalloc3D, "cudaMalloc3D", Runtime, Allocate, allocation(Parameters{pitchVariable()} + extent(Unit::Byte))},
      {CudaMallocArray, "cudaMallocArray", Runtime, Allocate,
       arrayAllocation(Parameters{width("width", Unit::Element)} + optionally({height("height")}))},
      {CudaMalloc3DArray, "cudaMalloc3DArray", Runtime, Allocate, arrayAllocation(extent(Unit::Element))},
      {CudaMallocMipmappedArray, "cudaMallocMipmappedArray", Runtime, Allocate,
       arrayAllocation(extent(Unit::Element) + Parameters{number("numLevels", {Role::Level}, Unit::None)})},
      {CudaGetMipmappedArrayLevel, "cudaGetMipmappedArrayLevel", Runtime, Allocate,
       {name(), array("mipmappedArray", kSource), number("level", {Role::Level}, Unit::None)}},

      {CudaFree, "cudaFree", Runtime, Release, {pointer("devPtr", kDestination)}},
      {CudaFreeArray, "cudaFreeArray", Runtime, Release, {array("array", kDestination)}},
      {CudaFreeMipmappedArray, "cudaFreeMipmappedArray", Runtime, Release, {array("mipmappedArray", kDestination)}},
      {CudaFreeHost, "cudaFreeHost", Runtime, Release, {pointer("ptr", kDestination)}},
      {CuMemFree, "cuMemFree", Driver, Release, {pointer("dptr", kDestination)}},
      {Free, "free", C, Release, {pointer("ptr", kDestination)}},

      {CudaMemset, "cudaMemset", Runtime, Fill, {pointer("devPtr", kDestination), fillValue(), width("count")}},
      {CudaMemset2D, "cudaMemset2D", Runtime, Fill,
       {pointer("devPtr", kDestination), pitch("pitch", kDestination), fillValue(), width("width"), height("height")}},
      {CudaMemset3D, "cudaMemset3D", Runtime, Fill,
       pitchedPointer("pitchedDevPtr", kDestination) + Parameters{fillValue()} + extent(Unit::Byte)},
      {Memset, "memset", C, Fill, {pointer("dest", kDestination), fillValue(), width("count")}},

      {CudaMemcpy, "cudaMemcpy", Runtime, Copy,
       {pointer("dst", kDestination), pointer("src", kSource), width("count"), direction()}},
      {CuMemcpyHtoD, "cuMemcpyHtoD", Driver, Copy,
       {pointer("dstDevice", kDestination), pointer("srcHost", kSource), width("ByteCount")}},
      {CuMemcpyDtoH, "cuMemcpyDtoH", Driver, Copy,
       {pointer("dstHost", kDestination), pointer("srcDevice", kSource), width("ByteCount")}},
      {CuMemcpyDtoD, "cuMemcpyDtoD", Driver, Copy,
       {pointer("dstDevice", kDestination), pointer("srcDevice", kSource), width("ByteCount")}},
      {CudaMemcpy2D, "cudaMemcpy2D", Runtime, Copy,
       {pointer("dst", kDestination), pitch("dpitch", kDestination), pointer("src", kSource), pitch("spitch", kSource),
        width("width"), height("height"), direction()}},
      {CudaMemcpyToArray, "cudaMemcpyToArray", Runtime, Copy,
       {array("dst", kDestination), x("wOffset", kDestination), y("hOffset", kDestination), pointer("src", kSource),
        width("count"), direction()}},
      {CudaMemcpy2DToArray, "cudaMemcpy2DToArray", Runtime, Copy,
       {array("dst", kDestination), x("wOffset", kDestination), y("hOffset", kDestination),
        pointer("src", kSource), pitch("spitch", kSource), width("width"), height("height"), direction()}},
      {CudaMemcpy2DFromArray, "cudaMemcpy2DFromArray", Runtime, Copy,
       {pointer("dst", kDestination), pitch("dpitch", kDestination),
        array("src", kSource), x("wOffset", kSource), y("hOffset", kSource),
        width("width"), height("height"), direction()}},
      {CudaMemcpy2DArrayToArray, "cudaMemcpy2DArrayToArray", Runtime, Copy,
       {array("dst", kDestination), x("wOffsetDst", kDestination), y("hOffsetDst", kDestination),
        array("src", kSource), x("wOffsetSrc", kSource), y("hOffsetSrc", kSource),
        width("width"), height("height"), direction()}},
      {CuMemcpy2D, "cuMemcpy2D", Driver, Copy, memcpy2DMembers(), "CUDA_MEMCPY2D"},
      {CuMemcpy2DUnaligned, "cuMemcpy2DUnaligned", Driver, Copy, memcpy2DMembers(), "CUDA_MEMCPY2D"},
      {CudaMemcpy3D, "cudaMemcpy3D", Runtime, Copy, memcpy3DMembers(), "cudaMemcpy3DParms"},
      {CuMemcpy3D, "cuMemcpy3D", Driver, Copy, driver3DMembers(), "CUDA_MEMCPY3D"},
      {CudaMemcpyToSymbol, "cudaMemcpyToSymbol", Runtime, Copy,
       symbolCopy(symbol(kDestination), pointer("src", kSource), kDestination)},
      {CudaMemcpyFromSymbol, "cudaMemcpyFromSymbol", Runtime, Copy,
       symbolCopy(pointer("dst", kDestination), symbol(kSource), kSource)},
      {CudaMemcpyPeer, "cudaMemcpyPeer", Runtime, Copy,
       {pointer("dst", kDestination), device("dstDevice", kDestination),
        pointer("src", kSource), device("srcDevice", kSource), width("count")}},
      {Memcpy, "memcpy", C, Copy, {pointer("dest", kDestination), pointer("src", kSource), width("count")}},

      {CudaSetDevice, "cudaSetDevice", Runtime, ChooseDevice, {device("device", Side::Neither)}},

      {CudaCreateTextureObject, "cudaCreateTextureObject", Runtime, CreateTexture, textureMembers()},
      {CudaCreateSurfaceObject, "cudaCreateSurfaceObject", Runtime, CreateTexture,
       Parameters{name()} + optionally({choice("resType", {Role::ResourceType}), array("array", kSource)})},
      {Tex1Dfetch, "tex1Dfetch", Runtime, Fetch, fetch()},
      {Tex1D, "tex1D", Runtime, Fetch, fetch()},
      {Tex2D, "tex2D", Runtime, Fetch, fetch()},
      {Tex3D, "tex3D", Runtime, Fetch, fetch()},

      {LaunchKernel, "launch", Runtime, Launch, launch()},

      {CudaStreamCreate, "cudaStreamCreate", Runtime, Order,
       Parameters{name(), variable()} + optionally({choice("flags", {Role::StreamFlags})})},
      {CudaEventCreate, "cudaEventCreate", Runtime, Order, {name(), variable()}},
      {CudaEventRecord, "cudaEventRecord", Runtime, Order, {event("event"), streamOrDefault()}},
      {CudaStreamWaitEvent, "cudaStreamWaitEvent", Runtime, Order, {stream(), event("event")}},
      {CudaStreamSynchronize, "cudaStreamSynchronize", Runtime, Order, {stream()}},
      {CudaEventSynchronize, "cudaEventSynchronize", Runtime, Order, {event("event")}},
      {CudaDeviceSynchronize, "cudaDeviceSynchronize", Runtime, Order, {}},
  };
  // clang-format on
}

}  // namespace

const std::vector<CallInfo>& recordedCalls() {
  using enum CallId;
  using enum Api;
  using enum Family;
  const auto flat = [](Unit unit) {
    return Parameters{pointer("dstDevice", kDestination), fillValue(), width("N", unit)};
  };
  const auto rows = [](Unit unit) {
    return Parameters{pointer("dstDevice", kDestination), pitch("dstPitch", kDestination), fillValue(),
                      width("Width", unit), height("Height")};
  };
  const auto inStream = [](const Parameters& parameters) { return parameters + Parameters{streamOrDefault()}; };
  const auto hostAccess = [] { return Parameters{pointer("ptr", kSource), width("count")} + optionally({stream()}); };
  static const std::vector<CallInfo> calls = withAsyncForms({
      {CudaMallocManaged, "cudaMallocManaged", Runtime, Allocate, flatAllocation("size")},
      // The plain calls, but in a stream's turn and without a wait.
      {CudaMalloc, "cudaMallocAsync", Runtime, Allocate, inStream(flatAllocation("size"))},
      {CuMemAlloc, "cuMemAllocAsync", Driver, Allocate, inStream(flatAllocation("bytesize"))},
      {CudaFree, "cudaFreeAsync", Runtime, Release, inStream({pointer("devPtr", kDestination)})},
      {CuMemFree, "cuMemFreeAsync", Driver, Release, inStream({pointer("dptr", kDestination)})},
      {CuMemsetD8, "cuMemsetD8", Driver, Fill, flat(Unit::Byte)},
      {CuMemsetD16, "cuMemsetD16", Driver, Fill, flat(Unit::Element)},
      {CuMemsetD32, "cuMemsetD32", Driver, Fill, flat(Unit::Element)},
      {CuMemsetD2D8, "cuMemsetD2D8", Driver, Fill, rows(Unit::Byte)},
      {CuMemsetD2D16, "cuMemsetD2D16", Driver, Fill, rows(Unit::Element)},
      {CuMemsetD2D32, "cuMemsetD2D32", Driver, Fill, rows(Unit::Element)},
      {Other, "cudaMemcpy3DPeer", Runtime, Copy, peer3DMembers(), "cudaMemcpy3DPeerParms"},
      {HostWrite, "hostWrite", C, Fill,
       Parameters{pointer("dest", kDestination), width("count")} +
           optionally({{"pointers", {Role::StoredPointers}, Kind::KernelArgument}})},
      {CudaEventElapsedTime,
       "cudaEventElapsedTime",
       Runtime,
       Order,
       {event("start", kSource), event("end", kDestination)}},
      {CudaDeviceReset, "cudaDeviceReset", Runtime, Order, {}},
      {CudaLaunchHostFunc, "cudaLaunchHostFunc", Runtime, Order, {stream()}},
      {HostLoad, "hostLoad", C, Order, hostAccess()},
      {HostStore, "hostStore", C, Order, hostAccess()},
      {HostThread, "hostThread", C, Order,
       Parameters{number("thread", {Role::Thread}, Unit::None)} +
           optionally({{"after", {Role::ThreadsBefore}, Kind::KernelArgument},
                       {"defaultStream", {Role::DefaultStream}, Kind::Stream}})},
      {HostExit, "exit", C, Order, {}},
      // A stream for one path through a graph.
      {CudaStreamCreate, "cudaGraphInstantiate", Runtime, Order, {name(), variable()}},
      {CudaDeviceEnablePeerAccess, "cudaDeviceEnablePeerAccess", Runtime, Order, {device("peerDevice", Side::Neither)}},
      {CudaDeviceDisablePeerAccess,
       "cudaDeviceDisablePeerAccess",
       Runtime,
       Order,
       {device("peerDevice", Side::Neither)}},
      // A variable of a module that the program loads while it runs.
      {ModuleVariable, "cuModuleLoad", Driver, Allocate, {name(), type()}},
  });
  return calls;
}

const std::vector<CallInfo>& allCalls() {
  static const std::vector<CallInfo> calls = withAsyncForms(describeCalls());
  return calls;
}

}  // namespace pitchlab
