// Kernels as a course has them. Each is launched once.
#include <cstdio>

#define TX threadIdx.x
#define TY threadIdx.y
#define X int(blockIdx.x * blockDim.x + threadIdx.x)
#define Y int(blockIdx.y * blockDim.y + threadIdx.y)

// Products.
__global__ void productNaive(const float* a, const float* b, float* c, int n) {
  if (X >= n || Y >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[Y * n + k] * b[k * n + X];
  c[Y * n + X] = sum;
}
__global__ void productInPlace(const float* a, const float* b, float* c, int n) {
  if (X >= n || Y >= n) return;
  c[X * n + Y] = 0;
  for (int k = 0; k < n; ++k) c[X * n + Y] += a[X * n + k] * b[k * n + Y];
}
template <class T, int Tile, int Pad>
__global__ void productTiled(const T* a, const T* b, T* c, int n) {
  __shared__ T as[Tile][Tile + Pad], bs[Tile][Tile + Pad];
  T sum = 0;
  for (int t = 0; t < (n + Tile - 1) / Tile; ++t) {
    as[TY][TX] = Y < n && t * Tile + TX < n ? a[Y * n + t * Tile + TX] : 0;
    bs[TY][TX] = X < n && t * Tile + TY < n ? b[(t * Tile + TY) * n + X] : 0;
    __syncthreads();
    for (int k = 0; k < Tile; ++k) sum += as[TY][k] * bs[k][TX];
    __syncthreads();
  }
  if (X < n && Y < n) c[Y * n + X] = sum;
}
__global__ void productByColumns(const float* a, const float* b, float* c, int n) {
  __shared__ float as[16][16], bs[16][16];
  float sum = 0;
  for (int t = 0; t < n; t += 16) {
    as[TX][TY] = a[X * n + t + TY];
    bs[TX][TY] = b[(t + TX) * n + Y];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += as[TX][k] * bs[k][TY];
    __syncthreads();
  }
  c[X * n + Y] = sum;
}
__global__ void productDynamic(const float* a, const float* b, float* c, int n, int tile) {
  extern __shared__ float tiles[];
  float *as = tiles, *bs = tiles + tile * tile, sum = 0;
  for (int t = 0; t < n; t += tile) {
    as[TY * tile + TX] = a[Y * n + t + TX];
    bs[TY * tile + TX] = b[(t + TY) * n + X];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += as[TY * tile + k] * bs[k * tile + TX];
    __syncthreads();
  }
  c[Y * n + X] = sum;
}
__global__ void productInRegisters(const float* a, const float* b, float* c, int n) {
  __shared__ float as[32 * 8], bs[8 * 32];
  const int row = TX / 8, column = TX % 8;
  float sums[4][4] = {};
  for (int t = 0; t < n; t += 8) {
    for (int i = TX; i < 256; i += 64) {
      as[i] = a[(blockIdx.y * 32 + i / 8) * n + t + i % 8];
      bs[i] = b[(t + i / 32) * n + blockIdx.x * 32 + i % 32];
    }
    __syncthreads();
    for (int k = 0; k < 8; ++k)
      for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) sums[i][j] += as[(row * 4 + i) * 8 + k] * bs[k * 32 + column * 4 + j];
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i)
    for (int j = 0; j < 4; ++j) c[(blockIdx.y * 32 + row * 4 + i) * n + blockIdx.x * 32 + column * 4 + j] = sums[i][j];
}
__global__ void matrixVector(const float* a, const float* x, float* y, int n) {
  __shared__ float xs[64];
  xs[TX] = x[TX];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[X * n + k] * xs[k];
  y[X] = sum;
}

// Transposes.
template <class T, int Tile, int Rows, int Pad>
__global__ void transpose(const T* in, T* out, int w, int h) {
  __shared__ T tile[Tile][Tile + Pad];
  int x = blockIdx.x * Tile + TX, y = blockIdx.y * Tile + TY;
  for (int j = 0; j < Tile; j += Rows)
    if (x < w && y + j < h) tile[TY + j][TX] = in[(y + j) * w + x];
  __syncthreads();
  x = blockIdx.y * Tile + TX, y = blockIdx.x * Tile + TY;
  for (int j = 0; j < Tile; j += Rows)
    if (x < h && y + j < w) out[(y + j) * h + x] = tile[TX][TY + j];
}

// Reductions and scans.
template <int Way>
__global__ void reduce(const float* in, float* out, int n) {
  extern __shared__ float part[];
  part[TX] = X < n ? in[X] : 0;
  __syncthreads();
  for (unsigned s = Way < 2 ? 1 : blockDim.x / 2; s > 0 && s < blockDim.x; s = Way < 2 ? s * 2 : s / 2) {
    if (Way == 0 && TX % (2 * s) == 0) part[TX] += part[TX + s];
    if (Way == 1 && 2 * s * TX < blockDim.x) part[2 * s * TX] += part[2 * s * TX + s];
    if (Way == 2 && TX < s) part[TX] += part[TX + s];
    __syncthreads();
  }
  if (TX == 0) out[blockIdx.x] = part[0];
}
template <class T>
__global__ void reduceUnrolled(const T* in, T* out) {
  __shared__ T part[256];
  part[TX] = in[X];
  __syncthreads();
#pragma unroll
  for (int s = 128; s > 0; s /= 2) {
    if (TX < s) part[TX] += part[TX + s];
    __syncthreads();
  }
  if (TX == 0) out[blockIdx.x] = part[0];
}
__global__ void reduceInterleavedUnrolled(const int* in, int* out) {
  __shared__ int part[256];
  part[TX] = in[X];
  __syncthreads();
#pragma unroll
  for (int s = 1; s < 256; s *= 2) {
    if (2 * s * TX < 256) part[2 * s * TX] += part[2 * s * TX + s];
    __syncthreads();
  }
  if (TX == 0) out[blockIdx.x] = part[0];
}
__global__ void reduceVolatile(const int* in, int* out) {
  __shared__ int part[128];
  part[TX] = in[X] + in[X + gridDim.x * blockDim.x];
  __syncthreads();
  if (TX < 64) part[TX] += part[TX + 64];
  __syncthreads();
  volatile int* v = part;
  if (TX < 32)
    for (int s = 32; s > 0; s /= 2) {
      const int sum = v[TX] + v[TX + s];
      __syncwarp();
      v[TX] = sum;
      __syncwarp();
    }
  if (TX == 0) out[blockIdx.x] = part[0];
}
__global__ void reduceByShuffles(const float* in, float* out, int n) {
  __shared__ float ofWarp[8];
  float sum = 0;
  for (int i = X; i < n; i += gridDim.x * blockDim.x) sum += in[i];
  for (int s = 16; s > 0; s /= 2) sum += __shfl_down_sync(~0u, sum, s);
  if (TX % 32 == 0) ofWarp[TX / 32] = sum;
  __syncthreads();
  if (TX != 0) return;
  for (int i = 1; i < 8; ++i) sum += ofWarp[i];
  atomicAdd(out, sum);
}
__global__ void reduceInGlobal(int* data, int* out) {
  int* own = data + blockIdx.x * blockDim.x;
  for (int s = 1; s < blockDim.x; s *= 2) {
    if (TX % (2 * s) == 0) own[TX] += own[TX + s];
    __syncthreads();
  }
  if (TX == 0) out[blockIdx.x] = own[0];
}
__global__ void dotByOneThread(const float* a, const float* b, float* out) {
  __shared__ float products[96];
  products[TX] = a[X] * b[X];
  __syncthreads();
  float sum = 0;
  if (TX == 0) {
    for (int i = 0; i < blockDim.x; ++i) sum += products[i];
    out[blockIdx.x] = sum;
  }
}
__global__ void scanBySteps(const int* in, int* out) {
  __shared__ int sums[2][128];
  int from = 0;
  sums[0][TX] = in[X];
  __syncthreads();
  for (int s = 1; s < 128; s *= 2, from ^= 1) {
    if (TX >= s) sums[from ^ 1][TX] = sums[from][TX] + sums[from][TX - s];
    else sums[from ^ 1][TX] = sums[from][TX];
    __syncthreads();
  }
  out[X] = sums[from][TX];
}
__global__ void scanByTree(const float* in, float* out, int n) {
  extern __shared__ float tree[];
  tree[2 * TX] = in[2 * TX];
  tree[2 * TX + 1] = in[2 * TX + 1];
  int step = 1;
  for (int d = n / 2; d > 0; d /= 2, step *= 2) {
    __syncthreads();
    if (TX < d) tree[step * (2 * TX + 2) - 1] += tree[step * (2 * TX + 1) - 1];
  }
  if (TX == 0) tree[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    step /= 2;
    __syncthreads();
    if (TX >= d) continue;
    const int a = step * (2 * TX + 1) - 1, b = a + step;
    const float left = tree[a];
    tree[a] = tree[b];
    tree[b] += left;
  }
  __syncthreads();
  out[2 * TX] = tree[2 * TX];
  out[2 * TX + 1] = tree[2 * TX + 1];
}
__global__ void bitonic(int* data) {
  __shared__ int keys[128];
  keys[TX] = data[X];
  __syncthreads();
  for (int k = 2; k <= 128; k *= 2)
    for (int j = k / 2; j > 0; j /= 2) {
      const int other = TX ^ j;
      if (other > TX && (keys[TX] > keys[other]) == ((TX & k) == 0)) {
        const int kept = keys[TX];
        keys[TX] = keys[other];
        keys[other] = kept;
      }
      __syncthreads();
    }
  data[X] = keys[TX];
}

// Stencils.
__constant__ float weights[25];
__global__ void stencilRow(const int* in, int* out) {
  __shared__ int row[128 + 6];
  row[TX + 3] = in[X + 3];
  if (TX < 3) {
    row[TX] = in[X];
    row[TX + 131] = in[X + 131];
  }
  __syncthreads();
  int sum = 0;
  for (int i = -3; i <= 3; ++i) sum += row[TX + 3 + i];
  out[X] = sum;
}
__global__ void jacobi(const float* __restrict__ in, float* __restrict__ out, int w, int h) {
  if (X > 0 && Y > 0 && X < w - 1 && Y < h - 1)
    out[Y * w + X] = (in[Y * w + X - 1] + in[Y * w + X + 1] + in[(Y - 1) * w + X] + in[(Y + 1) * w + X]) / 4;
}
__global__ void jacobiTiled(const double* in, double* out, int w, int h) {
  __shared__ double tile[10][18];
  const int x = TX + 1, y = TY + 1;
  tile[y][x] = in[Y * w + X];
  if (TX == 0) tile[y][0] = X > 0 ? in[Y * w + X - 1] : 0;
  if (TX == 15) tile[y][17] = X < w - 1 ? in[Y * w + X + 1] : 0;
  if (TY == 0) tile[0][x] = Y > 0 ? in[(Y - 1) * w + X] : 0;
  if (TY == 7) tile[9][x] = Y < h - 1 ? in[(Y + 1) * w + X] : 0;
  __syncthreads();
  out[Y * w + X] = tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x];
}
__global__ void convolve(const float* in, float* out, int w, int h) {
  __shared__ float tile[20][20];
  for (int i = TY * 16 + TX; i < 400; i += 256) {
    const int x = blockIdx.x * 16 + i % 20 - 2, y = blockIdx.y * 16 + i / 20 - 2;
    tile[i / 20][i % 20] = x >= 0 && y >= 0 && x < w && y < h ? in[y * w + x] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < 5; ++j)
    for (int i = 0; i < 5; ++i) sum += weights[j * 5 + i] * tile[TY + j][TX + i];
  if (X < w && Y < h) out[Y * w + X] = sum;
}
__global__ void blurBytes(const unsigned char* in, unsigned char* out, int w, int h) {
  if (X >= w || Y >= h) return;
  int sum = 0, count = 0;
  for (int y = Y - 1; y <= Y + 1; ++y)
    for (int x = X - 1; x <= X + 1; ++x)
      if (x >= 0 && y >= 0 && x < w && y < h) sum += in[y * w + x], ++count;
  out[Y * w + X] = sum / count;
}
__global__ void filterInShared(const float* in, const float* filter, float* out) {
  __shared__ float taps[9], row[72];
  if (TX < 9) taps[TX] = filter[TX];
  for (int i = TX; i < 72; i += 64) row[i] = in[blockIdx.x * 64 + i];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 9; ++i) sum += taps[i] * row[TX + i];
  out[X] = sum;
}

// Histograms, gathers and loops of unequal length.
__global__ void histogramGlobal(const unsigned char* in, unsigned* bins, int n) {
  if (X < n) atomicAdd(&bins[in[X]], 1);
}
__global__ void histogramShared(const unsigned char* in, unsigned* bins, int n) {
  __shared__ unsigned own[256];
  own[TX] = 0;
  __syncthreads();
  for (int i = X; i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[in[i]], 1);
  __syncthreads();
  atomicAdd(&bins[TX], own[TX]);
}
__global__ void lookUp(const unsigned char* in, const int* table, int* out) {
  __shared__ int own[256];
  own[TX] = __ldg(&table[TX]);
  __syncthreads();
  out[X] = own[in[X]] + table[in[X] * 3];
}
__global__ void sparseRows(const unsigned char* lengths, const float* values, float* out) {
  float sum = 0;
  for (int i = 0; i < lengths[X] % 23; ++i) sum += values[X * 23 + i];
  out[X] = sum;
}
__global__ void triangle(const float* in, float* out, int n) {
  float sum = 0;
  for (int k = 0; k <= X; ++k) sum += in[k * n + X];
  out[X] = sum;
}
__global__ void gridStride(const float* x, float* y, int n) {
  for (int i = X; i < n; i += gridDim.x * blockDim.x) y[i] = 2 * x[i] + y[i];
}
__global__ void evenAndOdd(const float* a, const float* b, float* out) {
  if (X % 2 == 0) out[X] = a[X] * 2;
  else out[X] = b[X] + 1;
}
__global__ void search(const int* sorted, const int* wanted, int* out, int n) {
  int low = 0, high = n;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (sorted[middle] == wanted[X]) break;
    if (sorted[middle] < wanted[X]) low = middle + 1;
    else high = middle;
  }
  out[X] = low;
}

// Layouts of data.
struct Particle {
  float x, y, z, vx, vy, vz;
};
__global__ void moveStructs(Particle* p, int n) {
  if (X >= n) return;
  p[X].x += p[X].vx;
  p[X].y += p[X].vy;
  p[X].z += p[X].vz;
}
template <class T>
__global__ void copy(const T* in, T* out, int n, int offset, int stride) {
  if (X < n) out[X] = in[X * stride + offset];
}
__global__ void partOfVector(const float4* in, float* out) { out[X] = in[X].x + in[X].w; }
__global__ void toGrey(const unsigned char* rgb, unsigned char* grey, int n) {
  if (X < n) grey[X] = (rgb[3 * X] + rgb[3 * X + 1] + rgb[3 * X + 2]) / 3;
}
template <class Body>
__global__ void bodies(const Body* all, float* out, int n) {
  __shared__ Body tile[64];
  const Body own = all[X];
  float sum = 0;
  for (int t = 0; t < n; t += 64) {
    tile[TX] = all[t + TX];
    __syncthreads();
    for (int j = 0; j < 64; ++j) sum += (tile[j].x - own.x) * (tile[j].y - own.y) * (tile[j].z - own.z);
    __syncthreads();
  }
  out[X] = sum;
}
__device__ float table[512];
__global__ void useVariable(float* out) {
  table[X] = X;
  __syncthreads();
  out[X] = table[blockIdx.x * 64 + TX * 7 % 64] + weights[TX % 25];
}
__global__ void localArray(const unsigned char* in, int* out) {
  int counts[16] = {};
  for (int i = 0; i < 8; ++i) ++counts[in[X * 8 + i] % 16];
  out[X] = counts[in[X] % 16];
}

int main() {
  constexpr int kBytes = 1 << 17;
  static unsigned char noise[kBytes];
  static int rising[kBytes / 4];
  unsigned seed = 1;
  for (unsigned char& each : noise) each = (seed = seed * 1664525 + 1013904223) >> 24;
  for (int i = 0; i < kBytes / 4; ++i) rising[i] = i * 37 % 1009;
  float *a, *b, *c;
  int* mixed;
  unsigned char* bytes;
  for (float** each : {&a, &b, &c}) {
    cudaMalloc(each, kBytes);
    cudaMemset(*each, 0, kBytes);
  }
  cudaMalloc(&mixed, kBytes);
  cudaMalloc(&bytes, kBytes);
  cudaMemcpy(mixed, rising, kBytes, cudaMemcpyHostToDevice);
  cudaMemcpy(bytes, noise, kBytes, cudaMemcpyHostToDevice);
  const dim3 two(2, 2), three(3, 3), b16(16, 16), b32(32, 32);

  productNaive<<<two, b16>>>(a, b, c, 27);
  productInPlace<<<two, b16>>>(a, b, c, 22);
  productTiled<float, 16, 0><<<three, b16>>>(a, b, c, 40);
  productTiled<float, 32, 0><<<1, b32>>>(a, b, c, 32);
  productTiled<float, 16, 1><<<two, b16>>>(a, b, c, 32);
  productTiled<float, 16, 2><<<two, b16>>>(a, b, c, 32);
  productTiled<float, 8, 0><<<two, dim3(8, 8)>>>(a, b, c, 16);
  productTiled<float, 10, 0><<<two, dim3(10, 10)>>>(a, b, c, 20);
  productTiled<double, 16, 0><<<two, b16>>>((double*)a, (double*)b, (double*)c, 32);
  productTiled<short, 16, 0><<<two, b16>>>((short*)a, (short*)b, (short*)c, 32);
  productByColumns<<<two, b16>>>(a, b, c, 32);
  productDynamic<<<two, b16, 2048>>>(a, b, c, 32, 16);
  productInRegisters<<<two, 64>>>(a, b, c, 64);
  matrixVector<<<1, 64>>>(a, b, c, 63);
  transpose<float, 32, 8, 0><<<three, dim3(32, 8)>>>(a, c, 70, 90);
  transpose<float, 32, 8, 1><<<three, dim3(32, 8)>>>(a, c, 70, 90);
  transpose<float, 16, 16, 0><<<three, b16>>>(a, c, 48, 48);
  transpose<float, 16, 16, 1><<<three, b16>>>(a, c, 48, 48);
  transpose<double, 32, 8, 0><<<two, dim3(32, 8)>>>((double*)a, (double*)c, 64, 64);
  transpose<double, 32, 8, 1><<<two, dim3(32, 8)>>>((double*)a, (double*)c, 64, 64);
  transpose<char, 32, 8, 0><<<two, dim3(32, 8)>>>((char*)a, (char*)c, 64, 64);
  reduce<0><<<4, 256, 1024>>>(a, c, 1000);
  reduce<1><<<4, 256, 1024>>>(a, c, 1000);
  reduce<2><<<4, 256, 1024>>>(a, c, 1000);
  reduceUnrolled<<<3, 256>>>(a, c);
  reduceUnrolled<<<3, 256>>>((double*)a, (double*)c);
  reduceInterleavedUnrolled<<<3, 256>>>((int*)a, (int*)c);
  reduceVolatile<<<3, 128>>>((int*)a, (int*)c);
  reduceByShuffles<<<2, 256>>>(a, c, 3001);
  reduceInGlobal<<<3, 128>>>((int*)b, (int*)c);
  dotByOneThread<<<3, 96>>>(a, b, c);
  scanBySteps<<<2, 128>>>(mixed, (int*)c);
  scanByTree<<<1, 128, 1024>>>(a, c, 256);
  stencilRow<<<3, 128>>>(mixed, (int*)c);
  jacobi<<<three, b16>>>(a, c, 45, 41);
  jacobiTiled<<<three, dim3(16, 8)>>>((double*)a, (double*)c, 48, 24);
  convolve<<<three, b16>>>(a, c, 45, 41);
  blurBytes<<<three, b16>>>(bytes, (unsigned char*)c, 45, 41);
  filterInShared<<<3, 64>>>(a, b, c);
  histogramGlobal<<<4, 256>>>(bytes, (unsigned*)c, 1000);
  histogramShared<<<2, 256>>>(bytes, (unsigned*)c, 3000);
  lookUp<<<2, 256>>>(bytes, mixed, (int*)c);
  sparseRows<<<2, 64>>>(bytes, a, c);
  triangle<<<1, 70>>>(a, c, 70);
  gridStride<<<3, 96>>>(a, b, 2500);
  evenAndOdd<<<2, 96>>>(a, b, c);
  search<<<2, 64>>>(mixed, mixed + 7, (int*)c, 27);
  bitonic<<<2, 128>>>(mixed);
  moveStructs<<<2, 128>>>((Particle*)b, 250);
  copy<<<2, 128>>>(a, c, 250, 1, 1);
  copy<<<2, 128>>>(a, c, 250, 0, 5);
  copy<<<2, 128>>>((float3*)a, (float3*)c, 250, 0, 1);
  copy<<<2, 128>>>((float4*)a, (float4*)c, 250, 1, 1);
  copy<<<2, 128>>>((double2*)a, (double2*)c, 250, 0, 2);
  copy<<<2, 128>>>((uchar3*)a, (uchar3*)c, 250, 0, 1);
  copy<<<2, 128>>>((Particle*)a, (Particle*)c, 250, 0, 1);
  partOfVector<<<2, 128>>>((float4*)a, c);
  toGrey<<<2, 128>>>(bytes, (unsigned char*)c, 250);
  bodies<<<2, 64>>>((float3*)a, c, 128);
  bodies<<<2, 64>>>((float4*)a, c, 128);
  useVariable<<<3, 64>>>(c);
  localArray<<<2, 64>>>(bytes, (int*)c);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
