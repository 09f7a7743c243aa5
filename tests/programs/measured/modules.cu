#include <cstdint>
#include <cstring>

#include "show.h"

#define HEAD ".version 7.0\n.target sm_75\n.address_size 64\n"
const char* kCounting = HEAD R"(
.visible .global .align 4 .u32 counts[2] = {5, 6};
.visible .const .align 4 .u32 factor = 3;
.visible .entry add(.param .u32 by, .param .u64 out) {
  .reg .u32 %r<4>;
  .reg .u64 %p;
  ld.param.u32 %r0, [by];
  ld.param.u64 %p, [out];
  ld.global.u32 %r1, [counts+4];
  ld.const.u32 %r2, [factor];
  mad.lo.u32 %r3, %r0, %r2, %r1;
  st.global.u32 [counts+4], %r3;
  st.u32 [%p], %r3;
  ret;
})";
const char* kCalling = HEAD R"(
.extern .func (.param .u32 result) twice(.param .u32 x);
.visible .entry use(.param .u64 out) {
  .reg .u32 %r;
  .reg .u64 %p;
  ld.param.u64 %p, [out];
  {
    .param .u32 given;
    .param .u32 back;
    st.param.u32 [given], 21;
    call (back), twice, (given);
    ld.param.u32 %r, [back];
  }
  st.u32 [%p], %r;
  ret;
})";
const char* kCalled = HEAD R"(
.visible .func (.param .u32 result) twice(.param .u32 x) {
  .reg .u32 %r;
  ld.param.u32 %r, [x];
  add.u32 %r, %r, %r;
  st.param.u32 [result], %r;
  ret;
})";

__device__ int own = 7;
__global__ void bump(unsigned* v) { *v += own++; }

unsigned at(CUdeviceptr address) {
  unsigned value = 0;
  cuMemcpyDtoH(&value, address, sizeof value);
  return value;
}

int main() {
  unsigned *v, by = 10;
  cudaMalloc(&v, sizeof *v);
  cudaMemset(v, 0, sizeof *v);
  bump<<<1, 1>>>(v);
  const CUdeviceptr out = (CUdeviceptr)v;
  SHOW(at(out));

  CUmodule first, second, bad;
  CUfunction add, again;
  SHOW(cuModuleLoadData(&first, kCounting));
  SHOW(cuModuleGetFunction(&add, first, "sub"));
  SHOW(cuModuleGetFunction(&add, first, "add"));
  void* arguments[] = {&by, &v};
  SHOW(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
  bump<<<1, 1>>>(v);
  SHOW(at(out));
  CUdeviceptr counts, factor;
  size_t size = 0;
  SHOW(cuModuleGetGlobal(&counts, &size, first, "nothing"));
  SHOW(cuModuleGetGlobal(&counts, &size, first, "counts") + size);
  SHOW(100 * at(counts) + at(counts + 4));
  SHOW(cuModuleGetGlobal(&factor, nullptr, first, "factor"));
  SHOW(cuMemcpyHtoD(factor, &by, sizeof by));
  struct { unsigned by; unsigned* out; } packed{2, v};
  size = sizeof packed;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  SHOW(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, extra));
  SHOW(at(out));
  SHOW(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, 0, arguments, extra));
  SHOW(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, nullptr));
  SHOW(cuLaunchKernel(add, 1, 1, 1, 2000, 1, 1, 0, 0, arguments, nullptr));
  SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
  size = 64;
  SHOW(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, 0, nullptr, extra));
  int number = 0;
  SHOW(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_PTX_VERSION, add) + number);
  SHOW(cuFuncGetAttribute(&number, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, add) + number);

  // A second copy has variables of its own.
  char log[200] = "x", errors[200] = "x";
  CUjit_option options[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER,
                            CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)sizeof log, errors, (void*)sizeof errors};
  SHOW(cuModuleLoadDataEx(&second, kCounting, 4, options, values));
  SHOW(errors[0] + log[0]);
  SHOW((uintptr_t)values[3]);
  cuModuleGetFunction(&again, second, "add");
  CUlaunchConfig configuration = {1, 1, 1, 1, 1, 1};
  SHOW(cuLaunchKernelEx(&configuration, again, arguments, nullptr));
  SHOW(at(out));
  SHOW(cuModuleUnload(second));
  SHOW(cuModuleUnload(nullptr));

  values[1] = values[3] = (void*)sizeof errors;
  SHOW(cuModuleLoadDataEx(&bad, HEAD ".entry k() { nonsense }", 4, options, values));
  SHOW(errors[0] != 0);
  SHOW(cuModuleLoadData(&bad, HEAD ".entry k() { add.u32 %r1, %r2, 1; ret; }"));
  SHOW(cuModuleLoadData(&bad, "no module at all"));
  SHOW(cuModuleLoadData(&bad, nullptr));
  SHOW(cuModuleLoadData(&bad, ".version 8.7\n.target sm_120\n.address_size 64\n.entry k() { ret; }"));
  SHOW(cuModuleLoadData(&bad, ".version 99.0\n.target sm_75\n.address_size 64\n.entry k() { ret; }"));
  SHOW(cuModuleLoadData(&bad, kCalling));
  SHOW(cuModuleLoad(&bad, "there is no such file.ptx"));

  CUlinkState link;
  void* image;
  SHOW(cuLinkCreate(0, nullptr, nullptr, &link));
  SHOW(cuLinkAddData(link, CU_JIT_INPUT_PTX, (void*)kCalling, strlen(kCalling) + 1, "a", 0, nullptr, nullptr));
  SHOW(cuLinkAddData(link, CU_JIT_INPUT_PTX, (void*)kCalled, strlen(kCalled) + 1, "b", 0, nullptr, nullptr));
  SHOW(cuLinkComplete(link, &image, &size));
  SHOW(cuModuleLoadData(&second, image));
  SHOW(cuLinkDestroy(link));
  cuModuleGetFunction(&again, second, "use");
  SHOW(cuLaunchKernel(again, 1, 1, 1, 1, 1, 1, 0, 0, arguments + 1, nullptr));
  SHOW(at(out));

  CUlibrary library;
  CUkernel kernel;
  SHOW(cuLibraryLoadData(&library, kCounting, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryGetKernel(&kernel, library, "sub"));
  SHOW(cuLibraryGetKernel(&kernel, library, "add"));
  SHOW(cuKernelGetFunction(&again, kernel));
  SHOW(cuLaunchKernel(again, 1, 1, 1, 1, 1, 1, 0, 0, arguments, nullptr));
  SHOW(cudaLaunchKernel((const void*)kernel, 1, 1, arguments, 0, 0));
  SHOW(cuLibraryGetGlobal(&counts, &size, library, "counts") + at(counts + 4));
  SHOW(cuLibraryUnload(library));
  bump<<<1, 1>>>(v);
  SHOW(at(out));
}
