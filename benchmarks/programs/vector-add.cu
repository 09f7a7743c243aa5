// Adds two arrays of as many doubles as its argument says. It has three arrays on the host and three on the device.
#include <cstdlib>

__global__ void add(const double* a, const double* b, double* sum, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

int main(int, char** arguments) {
  const int n = atoi(arguments[1]);
  const size_t size = n * sizeof(double);
  double* a = (double*)malloc(size);
  double* b = (double*)malloc(size);
  double* sum = (double*)malloc(size);
  for (int i = 0; i < n; ++i) {
    a[i] = i + 0.25;
    b[i] = 2.0 * i;
  }
  double *deviceA, *deviceB, *deviceSum;
  cudaMalloc(&deviceA, size);
  cudaMalloc(&deviceB, size);
  cudaMalloc(&deviceSum, size);
  cudaMemcpy(deviceA, a, size, cudaMemcpyHostToDevice);
  cudaMemcpy(deviceB, b, size, cudaMemcpyHostToDevice);
  add<<<(n + 255) / 256, 256>>>(deviceA, deviceB, deviceSum, n);
  cudaMemcpy(sum, deviceSum, size, cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += sum[i] != a[i] + b[i];
  cudaFree(deviceA);
  cudaFree(deviceB);
  cudaFree(deviceSum);
  free(a);
  free(b);
  free(sum);
  return wrong == 0 ? 0 : 1;
}
