// The intrinsics for half, bfloat16, fp8 and packed integers, on many bit patterns. It prints a digest for each family.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cstdio>
#include <cstring>

struct Digest {
  unsigned sum = 0;
  template <class... Values>
  __device__ void add(Values... values) {
    (addOne(values), ...);
  }
  template <class T>
  __device__ void addOne(T value) {
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof value);
    sum = (sum ^ unsigned(bits) ^ unsigned(bits >> 32)) * 16777619u + 1;
  }
};

template <class T>
__device__ T operand(unsigned salt) {
  unsigned bits = (threadIdx.x + 1) * 2654435761u * (2 * salt + 1);
  bits ^= bits >> 15;
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

template <class One, class Two>
__global__ void arithmetic(unsigned* out) {
  const One a = operand<One>(1), b = operand<One>(2), c = operand<One>(3);
  const Two x = operand<Two>(4), y = operand<Two>(5), z = operand<Two>(6);
  Digest d;
  d.add(__hadd_rn(a, b), __hsub_rn(a, b), __hmul_rn(a, b), __hfma(a, b, c), __hneg(a), __habs(a));
  d.add(__hadd_sat(a, b), __hsub_sat(a, b), __hmul_sat(a, b), __hfma_sat(a, b, c), __hfma_relu(a, b, c));
  d.add(__hmax(a, b), __hmin(a, b), __hmax_nan(a, b), __hmin_nan(a, b), __hisnan(a), __hisinf(a));
  d.add(a == b, a != b, a<b, a <= b, a> b, a >= b, __hltu(a, b), __hgeu(a, b));
  d.add(x + y, x - y, x * y, __hfma2(x, y, z), __hneg2(x), __habs2(x), __hcmadd(x, y, z), __hfma2_relu(x, y, z));
  d.add(__hadd2_sat(x, y), __hmax2(x, y), __hmin2_nan(x, y), __hlt2(x, y), __hgeu2(x, y), __hisnan2(x));
  d.add(__hlt2_mask(x, y), __hblt2(x, y), __lowhigh2highlow(x));
  d.add(htrunc(a), hceil(a), hfloor(a), hrint(a), h2trunc(x), h2rint(x));
  d.add(float(a), int(a), unsigned(a), short(a), (long long)(a), (unsigned char)(a), __low2float(x), __high2float(x));
  d.add(One(operand<float>(7)), One(double(operand<float>(8))), One(operand<int>(9) >> 14), One(operand<short>(10)));
  const One p = operand<One>(11), q = operand<One>(12), r = operand<One>(13), s = operand<One>(14);
  d.add(p * q + r, r - p * s, q * r - s * a, z + x * z);
  d.add(__shfl_xor_sync(~0u, a, 1), __shfl_down_sync(~0u, x, 2));
  atomicXor(out, d.sum);
}

// These go through approximate instructions, so only plain values are printed, and to few digits.
template <class One>
__global__ void functions(float* out) {
  const One a(2.25f), b(0.5f);
  const One all[] = {a / b,   hsqrt(a), hrsqrt(a), hrcp(a), hexp(b), hexp2(b), hexp10(b),
                     hlog(a), hlog2(a), hlog10(a), hsin(b), hcos(b), htanh(b), htanh_approx(b)};
  for (int i = 0; i < 14; i++) out[i] = all[i];
}

template <class One, class Two>
__global__ void sums(One* one, Two* two) {
  __shared__ Two local;
  if (threadIdx.x == 0) local = Two(One(0.0f), One(0.0f));
  __syncthreads();
  atomicAdd(one + threadIdx.x % 2, One(0.5f));
  atomicAdd(&local, Two(One(1.0f), One(-2.0f)));
  __syncthreads();
  if (threadIdx.x < 2) atomicAdd(two, local);
}

__global__ void eightBits(unsigned* out) {
  const float a = __half2float(operand<half>(1));
  const __nv_fp8_e4m3 small(a);
  const __nv_fp8_e5m2 wide(operand<half>(2));
  Digest d;
  d.add(small, wide, float(small), half(wide), __nv_fp8x2_e5m2(make_float2(a, -3 * a)));
  atomicXor(out, d.sum);
}

__global__ void packed(unsigned* out) {
  const unsigned a = operand<unsigned>(1), b = operand<unsigned>(2), c = operand<unsigned>(3);
  Digest d;
#define BOTH(name) d.add(name##2(a, b), name##4(a, b))
  BOTH(__vadd), BOTH(__vaddss), BOTH(__vaddus), BOTH(__vsub), BOTH(__vsubss), BOTH(__vsubus), BOTH(__vavgs),
      BOTH(__vavgu);
  BOTH(__vhaddu), BOTH(__vabsdiffs), BOTH(__vabsdiffu), BOTH(__vmaxs), BOTH(__vmaxu), BOTH(__vmins), BOTH(__vminu);
  BOTH(__vsads), BOTH(__vsadu), BOTH(__vcmpeq), BOTH(__vcmpne), BOTH(__vcmpges), BOTH(__vcmpgeu), BOTH(__vcmpgts);
  BOTH(__vcmpgtu), BOTH(__vcmples), BOTH(__vcmpleu), BOTH(__vcmplts), BOTH(__vcmpltu), BOTH(__vseteq), BOTH(__vsetne);
  BOTH(__vsetges), BOTH(__vsetgeu), BOTH(__vsetgts), BOTH(__vsetgtu), BOTH(__vsetles), BOTH(__vsetleu), BOTH(__vsetlts);
  BOTH(__vsetltu);
  d.add(__vabs2(a), __vabs4(a), __vabsss2(a), __vabsss4(a), __vneg2(a), __vneg4(a), __vnegss2(a), __vnegss4(a));
  d.add(__vimax3_s32(a, b, c), __vimin3_u16x2(a, b, c), __viaddmax_s16x2_relu(a, b, c), __vimin_s32_relu(a, b));
  d.add(__dp4a(a, b, c), __dp2a_lo(int(a), int(b), int(c)), __fns(a, b % 32, int(c % 9) - 4), __hadd(int(a), int(b)));
  d.add(__rhadd(a, b), __usad(a, b, c), __funnelshift_rc(a, b, c), __byte_perm(a, b, c), __ffs(a));
  atomicXor(out, d.sum);
}

__global__ void spaces(unsigned* out, unsigned short* narrow, float2* pair, float4* four) {
  __shared__ int shared;
  int local = 0;
  const void* all[] = {out, &shared, &local};
  const void* one = all[threadIdx.x % 3];
  atomicAdd(out, (__isGlobal(one) + 16 * __isShared(one) + 256 * __isLocal(one) + 4096 * __isConstant(one)) *
                     (1 + threadIdx.x));
  atomicCAS(narrow, (unsigned short)0, (unsigned short)7);
  atomicAdd(pair, make_float2(1, 2));
  atomicAdd(four, make_float4(1, 2, 3, 4));
}

template <class T>
T* zeroed(int count = 1) {
  T* memory;
  cudaMallocManaged(&memory, count * sizeof(T));
  memset(memory, 0, count * sizeof(T));
  return memory;
}

template <class One, class Two>
void tryType(const char* name) {
  unsigned* digest = zeroed<unsigned>();
  float* values = zeroed<float>(14);
  One* one = zeroed<One>(2);
  Two* two = zeroed<Two>();
  arithmetic<One, Two><<<1, 512>>>(digest);
  functions<One><<<1, 1>>>(values);
  sums<<<2, 32>>>(one, two);
  cudaDeviceSynchronize();
  printf("%s %08x %g %g %g\n", name, *digest, float(one[1]), float(two->x), float(two->y));
  for (int i = 0; i < 14; i++) printf("%.2f ", values[i]);
  printf("\n");
}

int main() {
  tryType<half, half2>("half");
  tryType<nv_bfloat16, nv_bfloat162>("bfloat16");
  unsigned* digests = zeroed<unsigned>(3);
  unsigned short* narrow = zeroed<unsigned short>();
  float2* pair = zeroed<float2>();
  float4* four = zeroed<float4>();
  eightBits<<<1, 512>>>(digests);
  packed<<<1, 512>>>(digests + 1);
  spaces<<<1, 3>>>(digests + 2, narrow, pair, four);
  cudaDeviceSynchronize();
  printf("%08x %08x %x %d %g %g\n", digests[0], digests[1], digests[2], *narrow, pair->y, four->w);
}
