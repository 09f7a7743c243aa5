// Kernels that launch kernels: a tree of launches in streams of their own, and one that comes after them all.
#include <cstdio>

struct Range {
  int* cells;
  int count;
};

__global__ void add(Range range, int amount) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < range.count) range.cells[i] += amount;
}

__global__ void halve(int* cells, int count, int depth) {
  if (count <= 8) {
    add<<<2, 4>>>({cells, count}, depth);
    return;
  }
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  const int half = count / 2;
  halve<<<1, 1, 0, stream>>>(cells, half, depth + 1);
  halve<<<1, 1, 0, cudaStreamFireAndForget>>>(cells + half, count - half, depth + 10);
  cudaStreamDestroy(stream);
}

__global__ void show(const int* cells) { printf("%d %d %d\n", cells[0], cells[8], cells[31]); }

__global__ void root(int* cells, int* status) {
  for (int i = 0; i < 32; i++) cells[i] = i;
  show<<<1, 1, 0, cudaStreamTailLaunch>>>(cells);
  halve<<<1, 1>>>(cells, 32, 0);
  status[0] = cudaGetLastError();
}

int main() {
  int *cells, *status;
  cudaMallocManaged(&cells, 32 * sizeof(int));
  cudaMallocManaged(&status, sizeof(int));
  root<<<1, 1>>>(cells, status);
  const cudaError_t result = cudaDeviceSynchronize();
  printf("%s %d %d\n", cudaGetErrorName(result), *status, cells[17]);
}
