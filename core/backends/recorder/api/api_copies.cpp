#include <algorithm>

#include "core/backends/recorder/api/api.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

using Fields = std::vector<Field>;

// An Async form has its stream after the others.
void checkStream(ApiCall& call, size_t argument) {
  if (call.name.ends_with("Async")) requireStream(call, call.argument(argument));
}

// The catalog's call of the same name. With a stream, it stands for the Async form too.
const CallInfo& describedCall(const ApiCall& call) {
  return *findAnyCall(std::string_view(call.name).substr(0, call.name.rfind("Async")));
}

// For a call that takes the catalog's parameters, in their order.
uint64_t plain(ApiCall& call) {
  const Fields fields = leadingFields(call, describedCall(call));
  checkStream(call, fields.size());
  return submit(call, describedCall(call), fields);
}

void addPitched(Fields& fields, const std::string& name, const cudaPitchedPtr& pitched) {
  fields.insert(fields.end(), {{name + ".ptr", bitsOf(pitched.ptr)},
                               {name + ".pitch", pitched.pitch},
                               {name + ".xsize", pitched.xsize},
                               {name + ".ysize", pitched.ysize}});
}

void addTriple(Fields& fields, const std::string& name, uint64_t x, uint64_t y, uint64_t z) {
  fields.insert(fields.end(), {{name + ".0", x}, {name + ".1", y}, {name + ".2", z}});
}

// cudaMemset3D takes its two structs by value, on the stack.
uint64_t fillVolume(ApiCall& call) {
  checkStream(call, 1);
  Fields fields{{"value", call.argument(0), 1}};
  addPitched(fields, "pitchedDevPtr",
             {std::bit_cast<void*>(call.onStack(0)), call.onStack(1), call.onStack(2), call.onStack(3)});
  addTriple(fields, "extent", call.onStack(4), call.onStack(5), call.onStack(6));
  return submit(call, callInfo(CallId::CudaMemset3D), fields);
}

// The members that the structs of the runtime's 3D copies share.
template <class Copy>
Fields volumeFields(const Copy& copy) {
  Fields fields{{"srcArray", bitsOf(copy.srcArray)}, {"dstArray", bitsOf(copy.dstArray)}};
  addTriple(fields, "srcPos", copy.srcPos.x, copy.srcPos.y, copy.srcPos.z);
  addTriple(fields, "dstPos", copy.dstPos.x, copy.dstPos.y, copy.dstPos.z);
  addTriple(fields, "extent", copy.extent.width, copy.extent.height, copy.extent.depth);
  addPitched(fields, "srcPtr", copy.srcPtr);
  addPitched(fields, "dstPtr", copy.dstPtr);
  return fields;
}

uint64_t copyVolume(ApiCall& call) {
  checkStream(call, 1);
  const auto copy = call.read<cudaMemcpy3DParms>(call.argument(0));
  Fields fields = volumeFields(copy);
  fields.push_back({"kind", copy.kind});
  return submit(call, describedCall(call), fields);
}

uint64_t copyVolumeToPeer(ApiCall& call) {
  checkStream(call, 1);
  const auto copy = call.read<cudaMemcpy3DPeerParms>(call.argument(0));
  Fields fields = volumeFields(copy);
  for (const auto& [path, device] : {std::pair("srcDevice", copy.srcDevice), {"dstDevice", copy.dstDevice}}) {
    requireDevice(call, device);
    fields.push_back({path, static_cast<uint64_t>(device)});
  }
  return submit(call, describedCall(call), fields);
}

// The members that the type leaves unread may be stale, and matter only if the one that it reads is missing.
void addDriverSide(Fields& fields, const std::string& side, uint64_t type, uint64_t host, uint64_t device,
                   uint64_t array) {
  const Fields members{{side + "Host", host}, {side + "Device", device}, {side + "Array", array}};
  const size_t used = type == CU_MEMORYTYPE_UNIFIED ? 1 : type - 1;
  fields.push_back({side + "MemoryType", type});
  for (size_t i = 0; i < members.size(); ++i) {
    if (used >= members.size() || members[used].value == 0 || i == used) fields.push_back(members[i]);
  }
}

template <class Copy>
Fields driverFields(const Copy& copy) {
  Fields fields{{"srcXInBytes", copy.srcXInBytes},   {"srcY", copy.srcY},    {"srcPitch", copy.srcPitch},
                {"dstXInBytes", copy.dstXInBytes},   {"dstY", copy.dstY},    {"dstPitch", copy.dstPitch},
                {"WidthInBytes", copy.WidthInBytes}, {"Height", copy.Height}};
  addDriverSide(fields, "src", copy.srcMemoryType, bitsOf(copy.srcHost), copy.srcDevice, bitsOf(copy.srcArray));
  addDriverSide(fields, "dst", copy.dstMemoryType, bitsOf(copy.dstHost), copy.dstDevice, bitsOf(copy.dstArray));
  return fields;
}

uint64_t copyRows(ApiCall& call) {
  checkStream(call, 1);
  const Fields fields = driverFields(call.read<CUDA_MEMCPY2D>(call.argument(0)));
  // Of this struct, programs rightly leave out the members that their memory types do not use.
  const auto isSet = [&](const char* name) { return std::ranges::find(fields, name, &Field::path)->value != 0; };
  const auto raw = call.session.program.read(call.argument(0), sizeof(CUDA_MEMCPY2D));
  const bool hasPositions =
      std::ranges::none_of(std::array{offsetof(CUDA_MEMCPY2D, srcXInBytes), offsetof(CUDA_MEMCPY2D, srcY),
                                      offsetof(CUDA_MEMCPY2D, dstXInBytes), offsetof(CUDA_MEMCPY2D, dstY)},
                           [&](size_t at) { return raw.at(at + 7) != 0 && raw.at(at + 7) != 0xFF; });
  if (hasPositions && isSet("WidthInBytes") && isSet("Height")) call.concern = HostEvent::Concern::None;
  return submit(call, describedCall(call), fields);
}

uint64_t copySlices(ApiCall& call) {
  checkStream(call, 1);
  const auto copy = call.read<CUDA_MEMCPY3D>(call.argument(0));
  Fields fields = driverFields(copy);
  fields.insert(fields.end(), {{"srcZ", copy.srcZ},
                               {"srcHeight", copy.srcHeight},
                               {"dstZ", copy.dstZ},
                               {"dstHeight", copy.dstHeight},
                               {"Depth", copy.Depth}});
  return submit(call, callInfo(CallId::CuMemcpy3D), fields);
}

// cuMemcpyHtoA and its kin copy one row. An array's argument is followed by its offset.
uint64_t copyWithArray(ApiCall& call) {
  Fields fields{{"Height", 1}};
  size_t next = 0;
  for (const auto& [side, sort] : {std::pair<std::string, char>("dst", call.name.at(11)), {"src", call.name.at(8)}}) {
    const size_t type = std::string_view(" HDA").find(sort);
    fields.push_back({side + "MemoryType", type});
    fields.push_back({side + std::array{"", "Host", "Device", "Array"}.at(type), call.argument(next), next});
    if (++next; sort == 'A') fields.push_back({side + "XInBytes", call.argument(next), next});
    next += sort == 'A' ? 1 : 0;
  }
  fields.push_back({"WidthInBytes", call.argument(next), next});
  checkStream(call, next + 1);
  return submit(call, callInfo(CallId::CuMemcpy2D), fields);
}

// It wraps from row to row, so it is up to three rectangles.
uint64_t copyFromArray(ApiCall& call) {
  checkStream(call, 6);
  const Buffer* array = knownBufferAt(call.session, call.argument(1));
  const uint64_t row = std::max<uint64_t>(array != nullptr ? array->layout.rowBytes.asSize() : 0, 1);
  uint64_t status = cudaSuccess;
  for (uint64_t done = 0, x = call.argument(2), y = call.argument(3); done < call.argument(4) && status == cudaSuccess;
       x = 0) {
    const uint64_t left = call.argument(4) - done;
    const uint64_t width = x < row ? std::min(left, row - x) : left;
    const uint64_t height = width == row ? left / row : 1;
    status = submit(call, callInfo(CallId::CudaMemcpy2DFromArray),
                    {{"dst", call.argument(0) + done, 0},
                     {"dpitch", width, 4},
                     {"src", call.argument(1), 1},
                     {"wOffset", x, 2},
                     {"hOffset", y, 3},
                     {"width", width, 4},
                     {"height", height, 5},
                     {"kind", call.argument(5)}});
    done += width * height;
    y += height;
  }
  return status;
}

// cuMemcpy is cudaMemcpy with cudaMemcpyDefault.
uint64_t copyAnywhere(ApiCall& call) {
  checkStream(call, 3);
  Fields fields = leadingFields(call, callInfo(CallId::CudaMemcpy));
  fields.back().value = cudaMemcpyDefault;
  return submit(call, callInfo(CallId::CudaMemcpy), fields);
}

// Host code names a symbol by the address of a stand-in variable.
BufferId symbolAt(ApiCall& call, Address standIn) {
  const Plan& plan = call.session.plan();
  if (call.device() != 0) throw InputError(tr("scene.symbol_on_second_device"));
  for (const auto* starts : {&call.session.addresses.symbolStandIns, &call.session.addresses.pinned}) {
    if (const auto found = starts->find(standIn);
        found != starts->end() && plan.buffers[found->second].symbol != nullptr)
      return found->second;
  }
  throw Refusal(cudaErrorInvalidSymbol);
}

}  // namespace

std::vector<ApiFunction> copyFunctions() {
  using enum Needs;
  return {
      {"cudaMemset cudaMemsetAsync", Context, plain},
      {"cudaMemset2D cudaMemset2DAsync", Context, plain},
      {"cudaMemset3D cudaMemset3DAsync", Context, fillVolume},
      {"cuMemsetD8 cuMemsetD8Async", Context, plain},
      {"cuMemsetD16 cuMemsetD16Async", Context, plain},
      {"cuMemsetD32 cuMemsetD32Async", Context, plain},
      {"cuMemsetD2D8 cuMemsetD2D8Async", Context, plain},
      {"cuMemsetD2D16 cuMemsetD2D16Async", Context, plain},
      {"cuMemsetD2D32 cuMemsetD2D32Async", Context, plain},
      {"cudaMemcpy cudaMemcpyAsync", IdleDevice, plain},
      {"cudaMemcpy2D cudaMemcpy2DAsync", IdleDevice, plain},
      {"cudaMemcpy3D cudaMemcpy3DAsync", IdleDevice, copyVolume},
      {"cudaMemcpy3DPeer cudaMemcpy3DPeerAsync", IdleDevice, copyVolumeToPeer},
      {"cudaMemcpyToArray cudaMemcpyToArrayAsync", IdleDevice, plain},
      {"cudaMemcpyFromArray cudaMemcpyFromArrayAsync", IdleDevice, copyFromArray},
      {"cudaMemcpy2DToArray cudaMemcpy2DToArrayAsync", IdleDevice, plain},
      {"cudaMemcpy2DFromArray cudaMemcpy2DFromArrayAsync", IdleDevice, plain},
      {"cudaMemcpy2DArrayToArray", IdleDevice, plain},
      {"cudaMemcpyToSymbol cudaMemcpyToSymbolAsync", IdleDevice, plain},
      {"cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync", IdleDevice, plain},
      {"cudaMemcpyPeer cudaMemcpyPeerAsync", IdleDevice,
       [](ApiCall& call) {
         requireDevice(call, call.integer(1));
         requireDevice(call, call.integer(3));
         return plain(call);
       }},
      {"cuMemcpy cuMemcpyAsync", IdleDevice, copyAnywhere},
      {"cuMemcpyHtoD cuMemcpyHtoDAsync", IdleDevice, plain},
      {"cuMemcpyDtoH cuMemcpyDtoHAsync", IdleDevice, plain},
      {"cuMemcpyDtoD cuMemcpyDtoDAsync", IdleDevice, plain},
      {"cuMemcpyHtoA cuMemcpyHtoAAsync cuMemcpyAtoH cuMemcpyAtoHAsync cuMemcpyDtoA cuMemcpyAtoD cuMemcpyAtoA",
       IdleDevice, copyWithArray},
      {"cuMemcpy2D cuMemcpy2DAsync", IdleDevice, copyRows},
      {"cuMemcpy2DUnaligned", IdleDevice, copyRows},
      {"cuMemcpy3D cuMemcpy3DAsync", IdleDevice, copySlices},
      {"cudaGetSymbolAddress", Context,
       [](ApiCall& call) {
         const BufferId id = symbolAt(call, call.argument(1));
         return call.give(call.argument(0), call.session.addresses.memories[id].address);
       }},
      {"cudaGetSymbolSize", Context,
       [](ApiCall& call) {
         const BufferId id = symbolAt(call, call.argument(1));
         return call.give(call.argument(0), call.session.plan().buffers[id].size.count);
       }},
  };
}

}  // namespace pitchlab
