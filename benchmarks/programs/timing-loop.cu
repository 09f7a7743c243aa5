// Launches a small kernel as often as its argument says, and waits for each.
#include <cstdio>
#include <cstdlib>

__global__ void addOdd(int* counts, int round) { counts[threadIdx.x] += round % 2; }

int main(int, char** arguments) {
  const int rounds = atoi(arguments[1]);
  int counts[32] = {};
  int* device;
  cudaMalloc(&device, sizeof counts);
  cudaMemcpy(device, counts, sizeof counts, cudaMemcpyHostToDevice);
  for (int round = 0; round < rounds; ++round) {
    addOdd<<<1, 32>>>(device, round);
    cudaGetLastError();
    cudaDeviceSynchronize();
  }
  cudaMemcpy(counts, device, sizeof counts, cudaMemcpyDeviceToHost);
  cudaFree(device);
  printf("%d\n", counts[5]);
  return counts[5] == rounds / 2 ? 0 : 1;
}
