#include "show.h"

__constant__ int table[10];
__global__ void small(int* v) { v[threadIdx.x] = threadIdx.x + table[0]; }
__global__ void tiled(int* v) {
  __shared__ int tile[2500];
  tile[threadIdx.x] = v[0];
  __syncthreads();
  v[threadIdx.x + 1] = tile[blockDim.x - 1 - threadIdx.x];
}
__global__ void dynamic(int* v, int n) {
  extern __shared__ int cells[];
  cells[n - 1] = n;
  __syncthreads();
  v[0] = cells[n - 1];
}
__global__ void __launch_bounds__(192) bounded(int* v) { v[0] = 1; }
__global__ void hungry(float* v, int n) {
  float kept[80];
#pragma unroll
  for (int i = 0; i < 80; i++) kept[i] = v[i];
  for (int round = 0; round < n; round++) {
#pragma unroll
    for (int i = 0; i < 80; i++) kept[i] = kept[i] * kept[(i + 7) % 80] + round;
  }
#pragma unroll
  for (int i = 0; i < 80; i++) v[i] = kept[i];
}
__global__ void indexed(int* v, int n) {
  int own[50];
  for (int i = 0; i < n; i++) own[i] = v[i];
  v[0] = own[v[1]];
}
__global__ void idle() {}

void describe(const char* name, const void* kernel) {
  cudaFuncAttributes a;
  cudaFuncGetAttributes(&a, kernel);
  printf("%s: shared %zu const %zu local %zu threads %d registers %d ptx %d binary %d ca %d dynamic %d carveout %d\n", name,
         a.sharedSizeBytes, a.constSizeBytes, a.localSizeBytes, a.maxThreadsPerBlock, a.numRegs, a.ptxVersion,
         a.binaryVersion, a.cacheModeCA, a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout);
  for (int shared : {0, 100, 6300, 20000, 39152, 49152, 49153, 100000}) {
    printf("  %d bytes:", shared);
    for (int threads : {1, 32, 65, 96, 192, 193, 256, 640, 1000, 1024, 1025}) {
      int blocks = -1;
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
      printf(" %d", blocks);
    }
    int grid = -1, block = -1, driverGrid = -1, driverBlock = -1;
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel, shared);
    cudaFunction_t function;
    cudaGetFuncBySymbol(&function, kernel);
    const int status = cuOccupancyMaxPotentialBlockSize(&driverGrid, &driverBlock, function, nullptr, shared, 0);
    printf(", best %d x %d", grid, block);
    if (a.preferredShmemCarveout <= 0) printf(", driver %d: %d x %d", status, driverGrid, driverBlock);
    printf("\n");
  }
}
#define DESCRIBE(kernel) describe(#kernel, (const void*)kernel)

size_t bytesFor(int threads) { return threads * 100; }

int main() {
  int *v, n = 20000, number = -1, other = -1;
  size_t size = 0;
  cudaMallocManaged(&v, 4096 * sizeof(int));
  cudaMemset(v, 0, 4096 * sizeof(int));
  DESCRIBE(small), DESCRIBE(tiled), DESCRIBE(bounded), DESCRIBE(hungry), DESCRIBE(indexed);

  dynamic<<<1, 1, 80000>>>(v, n);
  SHOW(cudaGetLastError());
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 232449));
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448));
  SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 222449));
  SHOW(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 222448));
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, -1));
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  cudaGetLastError();
  DESCRIBE(dynamic);
  dynamic<<<1, 1, 80000>>>(v, n);
  SHOW(cudaDeviceSynchronize() + v[0]);
  dynamic<<<1, 1, 100001>>>(v, n);
  SHOW(cudaGetLastError());
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 1000));
  dynamic<<<1, 1, 1001>>>(v, 1);
  SHOW(cudaGetLastError());
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributePreferredSharedMemoryCarveout, -2));
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributePreferredSharedMemoryCarveout, 25));
  DESCRIBE(dynamic);
  SHOW(cudaFuncSetAttribute(dynamic, cudaFuncAttributePreferredSharedMemoryCarveout, 0));
  DESCRIBE(dynamic);
  SHOW(cudaFuncSetAttribute(dynamic, (cudaFuncAttribute)3, 1));
  SHOW(cudaGetLastError());
  SHOW(cudaFuncSetAttribute((const void*)bytesFor, cudaFuncAttributeMaxDynamicSharedMemorySize, 1));
  cudaFuncAttributes attributes;
  SHOW(cudaFuncGetAttributes(&attributes, (const void*)bytesFor));
  SHOW(cudaFuncGetAttributes(&attributes, (const void*)nullptr));
  SHOW(cudaFuncGetAttributes(nullptr, small));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, small, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, small, 2000, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, small, 32, 0, 2));
  for (int blocks : {1, 2, 5, 8, 9})
    for (const void* kernel : {(const void*)small, (const void*)tiled}) {
      const int status = cudaOccupancyAvailableDynamicSMemPerBlock(&size, kernel, blocks, 256);
      printf("available for %d: %d %zu\n", blocks, status, status == 0 ? size : 0);
    }

  cudaFunction_t function;
  SHOW(cudaGetFuncBySymbol(&function, (const void*)tiled));
  for (int which = 0; which < 16; which++) {
    const int status = cuFuncGetAttribute(&number, (CUfunction_attribute)which, function);
    printf("attribute %d: %d %d\n", which, status, number);
  }
  SHOW(cuFuncGetAttribute(&number, (CUfunction_attribute)99, function));
  SHOW(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS, 1));
  SHOW(cuOccupancyMaxPotentialBlockSize(&number, &other, function, bytesFor, 0, 0) + 10000 * number + other);
  SHOW(cuOccupancyMaxPotentialBlockSize(&number, &other, function, nullptr, 0, 100) + 10000 * number + other);
  const char* name = "";
  SHOW(cudaFuncGetName(&name, (const void*)tiled));
  puts(name);
  size_t offset = 0;
  SHOW(cudaFuncGetParamInfo((const void*)dynamic, 1, &offset, &size) + 100 * offset + size);
  SHOW(cudaFuncGetParamInfo((const void*)dynamic, 2, &offset, &size));

  void* arguments[] = {&v, &n};
  cudaKernel_t kernel;
  SHOW(cudaGetKernel(&kernel, small));
  SHOW(cudaLaunchKernel((const void*)kernel, 1, 4, arguments, 0, 0));
  SHOW(cudaLaunchKernel((const void*)bytesFor, 1, 4, arguments, 0, 0));
  SHOW(cudaLaunchCooperativeKernel((const void*)idle, 264, 1024, nullptr));
  SHOW(cudaLaunchCooperativeKernel((const void*)idle, 265, 1024, nullptr));
  SHOW(cudaLaunchCooperativeKernel((const void*)idle, dim3(133, 32), 1, nullptr));
  SHOW(cudaLaunchCooperativeKernel((const void*)idle, 529, 1, nullptr, 49152));
  SHOW(cudaLaunchCooperativeKernel((const void*)idle, 1, 1025, nullptr));
  SHOW(cudaLaunchCooperativeKernel((const void*)idle, 0, 1, nullptr));
  SHOW(cuLaunchCooperativeKernel(function, 265, 1, 1, 1024, 1, 1, 0, 0, arguments));
  SHOW(cudaGetLastError());

  cudaLaunchAttribute options[2] = {};
  options[0].id = cudaLaunchAttributePriority;
  options[1].id = cudaLaunchAttributeCooperative;
  options[1].val.cooperative = 1;
  cudaLaunchConfig_t configuration = {dim3(1), dim3(8), 0, 0, options, 2};
  SHOW(cudaLaunchKernelEx(&configuration, small, v));
  SHOW(cudaDeviceSynchronize() + v[7]);
  configuration.gridDim = 5000;
  SHOW(cudaLaunchKernelEx(&configuration, small, v));
  configuration.gridDim = 1;
  options[0].id = (cudaLaunchAttributeID)77;
  SHOW(cudaLaunchKernelEx(&configuration, small, v));

  cudaStream_t stream;
  cudaStreamCreateWithPriority(&stream, 0, -100);
  SHOW(cudaStreamGetPriority(stream, &number) + number);
  SHOW(cudaStreamGetDevice(stream, &number) + number);
  cudaStreamAttrValue value = {};
  value.accessPolicyWindow = {v, 1024, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
  cudaStreamAttrValue back = {};
  SHOW(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &back) + back.accessPolicyWindow.num_bytes);
  value.accessPolicyWindow.hitRatio = 1.5f;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
  value.accessPolicyWindow = {v, 134217729, 1, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
  value.accessPolicyWindow = {v, 1024, 1, cudaAccessPropertyPersisting, cudaAccessPropertyPersisting};
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
  SHOW(cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &back) + back.syncPolicy);
  SHOW(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  SHOW(cudaCtxResetPersistingL2Cache());
  for (int limit = 0; limit < 8; limit++) {
    const int status = cudaDeviceGetLimit(&size, (cudaLimit)limit);
    printf("limit %d: %d %zu\n", limit, status, status == 0 ? size : 0);
  }
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceDisablePeerAccess(0));
  SHOW(cudaDeviceEnablePeerAccess(5, 0));
  SHOW(cudaDeviceCanAccessPeer(&number, 0, 0) + number);
  SHOW(cudaDeviceGetP2PAttribute(&number, cudaDevP2PAttrAccessSupported, 0, 0));
  SHOW(cudaInitDevice(0, 0, 0));
  char bus[32] = "";
  SHOW(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
  SHOW(cudaDeviceGetByPCIBusId(&number, bus) + number);
}
