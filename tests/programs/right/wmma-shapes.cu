// wmma in each shape and type, with products that round. It prints a digest for each.
#include <cuda_bf16.h>
#include <mma.h>

#include <cstdio>
#include <type_traits>
using namespace nvcuda::wmma;

constexpr int kStride = 64;

// Two steps along k, with one operand from shared memory. Each lane then changes its own elements in its own way.
template <int M, int N, int K, class Element, class Stored, class Sum, class LayoutA, class LayoutB>
__global__ void product(const Stored* a, const Stored* b, Sum* c, layout_t layout) {
  __shared__ alignas(32) Stored tile[kStride * kStride];
  for (int i = threadIdx.x; i < kStride * kStride; i += 32) tile[i] = b[i];
  __syncwarp();
  fragment<matrix_a, M, N, K, Element, LayoutA> left;
  fragment<matrix_b, M, N, K, Element, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sum;
  load_matrix_sync(sum, c, kStride, layout);
  for (int step = 0; step < 2; step++) {
    load_matrix_sync(left, a + 32 * step, kStride);
    load_matrix_sync(right, tile + 32 * step * kStride, kStride);
    if constexpr (std::is_same_v<Element, precision::tf32>) {
      for (int i = 0; i < left.num_elements; i++) left.x[i] = __float_to_tf32(left.x[i]);
    }
    mma_sync(sum, left, right, sum);
  }
  for (int i = 0; i < sum.num_elements; i++) sum.x[i] += Sum(int(i + threadIdx.x));
  store_matrix_sync(c, sum, kStride, layout);
}

template <class T>
T* filled(int salt) {
  T* memory;
  cudaMallocManaged(&memory, kStride * kStride * sizeof(T));
  for (int i = 0; i < kStride * kStride; i++) {
    const int whole = (i * 7919 + salt) % 251 - 125;
    memory[i] = std::is_integral_v<T> ? T(whole) : T(whole / 37.0);
  }
  return memory;
}

template <int M, int N, int K, class Element, class Stored, class Sum>
void tryShape(const char* name) {
  Stored *a = filled<Stored>(1), *b = filled<Stored>(20);
  Sum* c = filled<Sum>(300);
  product<M, N, K, Element, Stored, Sum, row_major, col_major><<<1, 32>>>(a, b, c, mem_row_major);
  product<M, N, K, Element, Stored, Sum, col_major, row_major><<<1, 32>>>(a, b, c, mem_col_major);
  cudaDeviceSynchronize();
  unsigned digest = 0;
  for (size_t i = 0; i < kStride * kStride * sizeof(Sum); i++) digest = digest * 31 + ((unsigned char*)c)[i];
  printf("%s %dx%dx%d %g %08x\n", name, M, N, K, double(c[1]), digest);
}

template <class Element, class Sum>
void tryShapes(const char* name) {
  tryShape<16, 16, 16, Element, Element, Sum>(name);
  tryShape<32, 8, 16, Element, Element, Sum>(name);
  tryShape<8, 32, 16, Element, Element, Sum>(name);
}

int main() {
  tryShapes<half, float>("half to float");
  tryShapes<half, half>("half");
  tryShapes<nv_bfloat16, float>("bfloat16");
  tryShapes<signed char, int>("signed char");
  tryShape<16, 16, 16, unsigned char, unsigned char, int>("unsigned char");
  tryShape<16, 16, 8, precision::tf32, float, float>("tf32");
  tryShape<8, 8, 4, double, double, double>("double");
}
