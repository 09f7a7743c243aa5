// Kernels that each try one thing that the assembler or the hardware may do to an access.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cstdio>

#define T threadIdx.x
#define FILLED(Type, name, count)                               \
  __shared__ Type name[count];                                  \
  for (int i = T; i < count; i += blockDim.x) name[i] = in[i]; \
  __syncthreads();

// Which of a thread's neighbouring cells it reads, or writes, as the bits of `Cells`.
template <class Type, int Stride, int Cells>
__global__ void readSome(const Type* in, Type* out) {
  FILLED(Type, s, 32 * Stride + 16)
  Type sum = 0;
#pragma unroll
  for (int i = 0; i < 16; ++i)
    if (Cells >> i & 1) sum += s[T * Stride + i];
  out[T] = sum;
}
template <class Type, int Stride, int Cells>
__global__ void writeSome(const Type* in, Type* out) {
  FILLED(Type, s, 32 * Stride + 16)
#pragma unroll
  for (int i = 0; i < 16; ++i)
    if (Cells >> i & 1) s[T * Stride + i] = T + i;
  __syncthreads();
  out[T] = s[T];
}
__global__ void afterOddArray(const float* in, float* out) {
  FILLED(float, odd, 33)
  FILLED(float, rows, 256)
  float sum = odd[T];
  for (int i = 0; i < 8; ++i) sum += rows[T * 8 + i];
  out[T] = sum;
}
__global__ void dynamicAfterStatic(const float* in, float* out) {
  extern __shared__ float rows[];
  FILLED(float, odd, 33)
  for (int i = 0; i < 8; ++i) rows[T * 8 + i] = in[i * 32 + T];
  __syncthreads();
  out[T] = odd[T] + rows[T];
}
__global__ void storeBetween(const float* in, float* out, int at) {
  FILLED(float, s, 256)
  const float first = s[T * 4];
  s[at + T] = first;
  out[T] = first + s[T * 4 + 1];
}
__global__ void globalStoreBetween(const float* in, float* out) {
  FILLED(float, s, 128)
  for (int i = 0; i < 4; ++i) out[i * 32 + T] = s[T * 4 + i];
}
__global__ void updateRow(const float* in, float* out) {
  FILLED(float, s, 128)
  for (int i = 0; i < 4; ++i) s[T * 4 + i] *= 3;
  __syncthreads();
  out[T] = s[T];
}
__global__ void twoArrays(const float* in, float* out) {
  FILLED(float, s, 128)
  FILLED(float, t, 128)
  for (int i = 0; i < 4; ++i) t[T * 4 + i] += s[T * 4 + i];
  __syncthreads();
  out[T] = t[T];
}
__global__ void volatileRow(const float* in, float* out) {
  FILLED(volatile float, s, 128)
  out[T] = s[T * 4] + s[T * 4 + 1] + s[T * 4 + 2] + s[T * 4 + 3];
}
__global__ void guardedRow(const float* in, float* out, int n) {
  FILLED(float, s, 128)
  float sum = 0;
  for (int i = 0; i < 4; ++i)
    if (T * 4 + i < n) sum += s[T * 4 + i];
  out[T] = sum;
}
__global__ void loopOverRow(const float* in, float* out, int n) {
  FILLED(float, s, 1024)
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += s[T * 32 + i];
  out[T] = sum;
}
__global__ void loopFrom(const float* in, float* out, int from, int n) {
  FILLED(float, s, 1024)
  float sum = 0;
  for (int i = from; i < n; ++i) sum += s[i];
  out[T] = sum;
}
__global__ void longLoop(const float* in, float* out) {
  FILLED(float, s, 1024)
  float sum = 0;
  for (int i = 0; i < 1024; ++i) sum += s[i] * T;
  out[T] = sum;
}
__global__ void rolledLoop(const float* in, float* out) {
  FILLED(float, s, 256)
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < 8; ++i) sum += s[T * 8 + i];
  out[T] = sum;
}
__global__ void pairsByMask(const float* in, float* out) {
  FILLED(float, s, 64)
  out[T] = s[T & ~1] + s[(T & ~1) + 1] + s[32 + T / 4 * 4] + s[33 + T / 4 * 4];
}
__global__ void globalRow(const float* __restrict__ in, float* __restrict__ out) {
  for (int i = 0; i < 4; ++i) out[T * 4 + i] = in[T * 4 + i];
}
__device__ float variable[128];
__global__ void variableRow(float* out) {
  out[T] = variable[T * 4] + variable[T * 4 + 1] + variable[T * 4 + 2] + variable[T * 4 + 3];
}
__global__ void sameCell(const float* in, float* out) { out[T] = in[0] + in[blockIdx.x + 9]; }
__global__ void readTwice(const float* in, float* out) {
  out[T] = in[T];
  out[T + 32] = in[T];
}
__global__ void volatileGlobal(volatile float* in, volatile float* out) { out[T] = in[T] + in[T]; }
__global__ void cacheHints(const float* in, float* out) {
  __stcg(out + T, __ldcg(in + T) + __ldcs(in + 2 * T) + __ldg(in + 3 * T));
}
__global__ void eitherSpace(float* in, float* out, int limit) {
  FILLED(float, s, 64)
  const float* from = T < limit ? s : in;
  out[T] = from[2 * T];
}
__global__ void eitherArray(const float* in, float* out, int limit) {
  FILLED(float, s, 40)
  FILLED(float, t, 40)
  out[T] = (T < limit ? s : t)[T];
}
__global__ void eitherBuffer(const float* a, const float* b, float* out) { out[T] = (T % 2 ? a : b)[T]; }
__device__ __noinline__ float rowSum(const float* row) { return row[0] + row[1] + row[2] + row[3]; }
__global__ void throughCall(const float* in, float* out) {
  FILLED(float, s, 128)
  out[T] = rowSum(s + 4 * T) + rowSum(in + 4 * T);
}
template <class Type>
__global__ void sharedAtomic(const Type* in, Type* out) {
  FILLED(Type, s, 64)
  atomicAdd(&s[2 * T], Type(1));
  __syncthreads();
  out[T] = s[T];
}
__global__ void globalAtomics(int* data, int* out) { out[T] = atomicAdd(data + T, 1) + atomicCAS(data + 32 + T, 0, 1); }
template <int Bytes>
__global__ void copyAsync(const char* in, char* out) {
  __shared__ __align__(16) char s[32 * Bytes];
  __pipeline_memcpy_async(s + T * Bytes, in + T * Bytes, Bytes);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[T] = s[T];
}
template <bool IsStaged>
__global__ void tensorTile(const half* in, float* out) {
  using namespace nvcuda::wmma;
  __shared__ __align__(32) half s[256];
  for (int i = T; IsStaged && i < 256; i += 32) s[i] = in[i];
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, row_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0);
  load_matrix_sync(a, IsStaged ? s : in, 16);
  load_matrix_sync(b, IsStaged ? s : in, 16);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}
__global__ void fetchTexture(cudaTextureObject_t texture, float* out) { out[T] = tex1Dfetch<float>(texture, T); }
__global__ void scalarInShared(const float* in, float* out) {
  __shared__ float low, high;
  if (T == 0) low = in[0], high = in[1];
  __syncthreads();
  out[T] = low * T + high;
}
__global__ void nobodyThere(const float* in, float* out, int n) {
  FILLED(float, s, 64)
  float value = 0;
  if (T < n) value = s[T];
  out[T] = value;
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 8192);
  cudaMalloc(&out, 8192);
  cudaMemset(in, 0, 8192);
  cudaMemset(out, 0, 8192);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {in, cudaCreateChannelDesc<float>(), 8192};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);

#define BOTH(Type, Stride, Cells)                                  \
  readSome<Type, Stride, Cells><<<1, 32>>>((Type*)in, (Type*)out); \
  writeSome<Type, Stride, Cells><<<1, 32>>>((Type*)in, (Type*)out);
  BOTH(float, 8, 0x3) BOTH(float, 8, 0x6) BOTH(float, 8, 0x7) BOTH(float, 8, 0xE) BOTH(float, 8, 0x5)
  BOTH(float, 8, 0xB) BOTH(float, 8, 0x9) BOTH(float, 8, 0x7E) BOTH(float, 6, 0x3F) BOTH(float, 3, 0x7)
  BOTH(double, 4, 0xF) BOTH(double, 3, 0x7) BOTH(short, 8, 0xFF) BOTH(short, 8, 0x3) BOTH(char, 16, 0xFFFF)
  BOTH(char, 4, 0xF) BOTH(char, 4, 0x7) BOTH(char, 4, 0x3)
  afterOddArray<<<1, 32>>>(in, out);
  dynamicAfterStatic<<<1, 32, 1024>>>(in, out);
  storeBetween<<<1, 32>>>(in, out, 128);
  globalStoreBetween<<<1, 32>>>(in, out);
  updateRow<<<1, 32>>>(in, out);
  twoArrays<<<1, 32>>>(in, out);
  volatileRow<<<1, 32>>>(in, out);
  guardedRow<<<1, 32>>>(in, out, 99);
  loopOverRow<<<1, 32>>>(in, out, 31);
  loopFrom<<<1, 32>>>(in, out, 3, 70);
  longLoop<<<1, 32>>>(in, out);
  rolledLoop<<<1, 32>>>(in, out);
  pairsByMask<<<1, 32>>>(in, out);
  globalRow<<<1, 32>>>(in, out);
  variableRow<<<1, 32>>>(out);
  sameCell<<<1, 32>>>(in, out);
  readTwice<<<1, 32>>>(in, out);
  volatileGlobal<<<1, 32>>>(in, out);
  cacheHints<<<1, 32>>>(in, out);
  eitherSpace<<<1, 32>>>(in, out, 20);
  eitherArray<<<1, 32>>>(in, out, 16);
  eitherBuffer<<<1, 32>>>(in, out + 1024, out);
  throughCall<<<1, 32>>>(in, out);
  sharedAtomic<<<1, 32>>>((int*)in, (int*)out);
  sharedAtomic<<<1, 32>>>(in, out);
  globalAtomics<<<1, 32>>>((int*)out + 1024, (int*)out);
  copyAsync<4><<<1, 32>>>((char*)in, (char*)out);
  copyAsync<16><<<1, 32>>>((char*)in, (char*)out);
  tensorTile<false><<<1, 32>>>((half*)in, out);
  tensorTile<true><<<1, 32>>>((half*)in, out);
  fetchTexture<<<1, 32>>>(texture, out);
  scalarInShared<<<1, 32>>>(in, out);
  nobodyThere<<<1, 64>>>(in, out, 5);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
