// Transposes a matrix in three ways. Only their traffic differs.
#include <cstdio>

const int N = 64;  // A multiple of TILE.
const int TILE = 32;

// A warp reads a row and writes a column.
__global__ void naive(const float* in, float* out) {
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  out[x * N + y] = in[y * N + x];
}

// A warp reads a row and writes a row. In between
// it reads a column of the tile, all in one bank.
__global__ void tiled(const float* in, float* out) {
  __shared__ float tile[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE;
  tile[ty][tx] = in[(y0 + ty) * N + x0 + tx];
  __syncthreads();
  out[(x0 + ty) * N + y0 + tx] = tile[tx][ty];
}

// A spare column spreads each column over 32 banks.
__global__ void padded(const float* in, float* out) {
  __shared__ float tile[TILE][TILE + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE;
  tile[ty][tx] = in[(y0 + ty) * N + x0 + tx];
  __syncthreads();
  out[(x0 + ty) * N + y0 + tx] = tile[tx][ty];
}

float in[N][N], out[N][N], expected[N][N];

int check(const char* kernel, const float* d_out) {
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int y = 0; y < N; ++y) {
    for (int x = 0; x < N; ++x) wrong += out[y][x] != expected[y][x];
  }
  printf("%s: %d of %d cells are wrong\n", kernel, wrong, N * N);
  return wrong;
}

int main() {
  for (int y = 0; y < N; ++y) {
    for (int x = 0; x < N; ++x) {
      in[y][x] = y * N + x;
      expected[x][y] = in[y][x];
    }
  }

  float *d_in, *d_naive, *d_tiled, *d_padded;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_naive, sizeof(out));
  cudaMalloc(&d_tiled, sizeof(out));
  cudaMalloc(&d_padded, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);

  dim3 block(TILE, TILE);
  dim3 grid(N / TILE, N / TILE);
  naive<<<grid, block>>>(d_in, d_naive);
  int wrong = check("naive", d_naive);
  tiled<<<grid, block>>>(d_in, d_tiled);
  wrong += check("tiled", d_tiled);
  padded<<<grid, block>>>(d_in, d_padded);
  wrong += check("padded", d_padded);

  cudaFree(d_in);
  cudaFree(d_naive);
  cudaFree(d_tiled);
  cudaFree(d_padded);
  return wrong != 0;
}
