// mma.sync and ldmatrix in inline PTX, as hand-written matrix products use them. It prints a digest for each.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstring>

template <class T>
__device__ void fill(unsigned* words, int count, int salt) {
  T values[8];
  for (int i = 0; i < count * 4 / sizeof(T); i++)
    values[i] = T(((threadIdx.x * 8 + i) * 7919 + salt) % 251 / 37.0f - 3);
  memcpy(words, values, count * 4);
}

__device__ void report(unsigned* digest, const unsigned* words, int count) {
  for (int i = 0; i < count; i++) atomicAdd(digest, words[i] * (2 * (threadIdx.x * 4 + i) + 1));
}

#define MMA(spelling, T)                                                                              \
  fill<T>(a, 4, 1), fill<T>(b, 2, 20), fill<float>(d, 4, 300);                                        \
  asm("mma.sync.aligned." spelling " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                                                \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));                            \
  report(digests++, d, 4)

__global__ void products(unsigned* digests) {
  unsigned a[4], b[2], d[4];
  MMA("m16n8k16.row.col.f32.f16.f16.f32", half);
  MMA("m16n8k16.row.col.f32.bf16.bf16.f32", nv_bfloat16);
  MMA("m16n8k8.row.col.f32.tf32.tf32.f32", float);
  MMA("m16n8k32.row.col.s32.s8.s8.s32", half);
  fill<half>(a, 4, 1), fill<half>(b, 2, 20), fill<half>(d, 2, 300);
  asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
      : "+r"(d[0]), "+r"(d[1])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  report(digests++, d, 2);
  fill<float>(d, 4, 300);
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(b[0]));
  report(digests++, d, 4);

  __shared__ alignas(16) unsigned short rows[32][8];
  for (int i = 0; i < 8; i++) rows[threadIdx.x][i] = threadIdx.x * 8 + i;
  __syncwarp();
  const auto row = unsigned(__cvta_generic_to_shared(rows[threadIdx.x * 5 % 32]));
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3])
               : "r"(row)
               : "memory");
  report(digests++, d, 4);
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(d[0]), "=r"(d[1])
               : "r"(row)
               : "memory");
  report(digests++, d, 2);
}

int main() {
  unsigned* digests;
  cudaMallocManaged(&digests, 8 * sizeof(unsigned));
  memset(digests, 0, 8 * sizeof(unsigned));
  products<<<1, 32>>>(digests);
  cudaDeviceSynchronize();
  for (int i = 0; i < 8; i++) printf("%08x\n", digests[i]);
}
