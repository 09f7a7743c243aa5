#include "show.h"

__global__ void fill(int* v) { v[threadIdx.x] = threadIdx.x + 1; }

void describe(const char* when, cudaMemPool_t pool) {
  printf("%s:", when);
  for (int which = 1; which <= 8; which++) {
    unsigned long long value = 0;
    cudaMemPoolGetAttribute(pool, (cudaMemPoolAttr)which, &value);
    printf(" %llu", value);
  }
  printf("\n");
}

void pools() {
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaMemPool_t usual, current, own;
  SHOW(cudaDeviceGetDefaultMemPool(&usual, 0));
  SHOW(cudaDeviceGetDefaultMemPool(&current, 7));
  SHOW(cudaDeviceGetMemPool(&current, 0) + (current == usual));
  describe("at first", usual);
  int *p, *q, *r;
  cudaMallocAsync(&p, 1000, s);
  describe("1000 bytes", usual);
  cudaMallocAsync(&q, 40 << 20, s);
  describe("40 MiB more", usual);
  cudaFreeAsync(q, s);
  describe("those freed", usual);
  cudaStreamSynchronize(s);
  describe("waited", usual);
  cudaFreeAsync(p, s);
  cudaStreamSynchronize(s);
  describe("all freed", usual);
  unsigned long long value = ~0ull;
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrReleaseThreshold, &value));
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrUsedMemHigh, &value));
  value = 0;
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrUsedMemCurrent, &value));
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrUsedMemHigh, &value));
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrReservedMemHigh, &value));
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolReuseAllowOpportunistic, &value));
  SHOW(cudaMemPoolGetAttribute(usual, (cudaMemPoolAttr)20, &value));
  cudaMallocAsync(&p, 4096, s);
  cudaFreeAsync(p, s);
  cudaStreamSynchronize(s);
  describe("kept", usual);
  SHOW(cudaMemPoolTrimTo(usual, 1));
  describe("trimmed to 1", usual);
  SHOW(cudaMemPoolTrimTo(usual, 0));
  describe("trimmed to 0", usual);
  SHOW(cudaMemPoolDestroy(usual));

  cudaMemPoolProps properties = {};
  SHOW(cudaMemPoolCreate(&own, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 7};
  SHOW(cudaMemPoolCreate(&own, &properties));
  properties.location.id = 0;
  properties.maxSize = 64 << 20;
  SHOW(cudaMemPoolCreate(&own, &properties));
  SHOW(cudaMallocFromPoolAsync(&p, 16, own, s));
  SHOW(cudaDeviceSetMemPool(0, own));
  SHOW(cudaMallocAsync(&r, 512, s));
  describe("own", own);
  SHOW(cudaMallocFromPoolAsync(&q, 100 << 20, own, s));
  fill<<<1, 4, 0, s>>>(p);
  int last = 0;
  cudaMemcpyAsync(&last, p + 3, sizeof last, cudaMemcpyDefault, s);
  SHOW(cudaStreamSynchronize(s) + last);
  SHOW(cudaFree(r));
  cudaMemAccessFlags flags;
  SHOW(cudaMemPoolGetAccess(&flags, own, &properties.location) + flags);
  cudaMemAccessDesc access = {properties.location, cudaMemAccessFlagsProtReadWrite};
  SHOW(cudaMemPoolSetAccess(own, &access, 1));
  SHOW(cudaMemPoolDestroy(own));
  SHOW(cudaFreeAsync(p, s));
  SHOW(cudaDeviceGetMemPool(&current, 0) + (current == usual));
}

void mappings() {
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  size_t unit = 0;
  SHOW(cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED) + unit);
  SHOW(cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM) + unit);
  CUdeviceptr range;
  CUmemGenericAllocationHandle first, second;
  SHOW(cuMemAddressReserve(&range, 1000, 0, 0, 0));
  SHOW(cuMemAddressReserve(&range, 2 * unit, 0, 0, 0));
  SHOW(range % unit);
  SHOW(cuMemCreate(&first, 1000, &properties, 0));
  SHOW(cuMemCreate(&first, unit, &properties, 0) + cuMemCreate(&second, unit, &properties, 0));
  SHOW(cuMemMap(range, 2 * unit, 0, first, 0));
  SHOW(cuMemMap(range + 4096, unit, 0, first, 0));
  SHOW(cuMemMap(range, unit, 0, first, 0));
  SHOW(cuMemMap(range, unit, 0, second, 0));
  CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  SHOW(cuMemSetAccess(range, 2 * unit, &access, 1));
  SHOW(cuMemMap(range + unit, unit, 0, second, 0));
  SHOW(cuMemRelease(first) + cuMemRelease(second));
  SHOW(cuMemSetAccess(range, 2 * unit, &access, 1));
  fill<<<1, 4>>>((int*)(range + unit) - 2);
  int last = 0;
  SHOW(cuMemcpyDtoH(&last, range + unit + 4, sizeof last) + last);
  SHOW(cuMemAddressFree(range, 2 * unit));
  SHOW(cuMemUnmap(range, 2 * unit));
  SHOW(cuMemAddressFree(range, unit));
  SHOW(cuMemAddressFree(range, 2 * unit));
}

int main() {
  pools();
  mappings();
}
