// A table in a CUDA array with a height of 1, sampled with tex1D.
#include <cstdio>

__global__ void look(cudaTextureObject_t table, float* out) { out[threadIdx.x] = tex1D<float>(table, 0.5f + 0.75f * threadIdx.x); }

int main() {
  float values[6] = {1, 4, 9, 16, 25, 36}, result[7], *out;
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, 6, 1);
  cudaMemcpy2DToArray(array, 0, 0, values, sizeof values, sizeof values, 1, cudaMemcpyHostToDevice);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  cudaTextureDesc sampling = {};
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t table;
  cudaCreateTextureObject(&table, &resource, &sampling, nullptr);
  cudaMalloc(&out, sizeof result);
  look<<<1, 7>>>(table, out);
  cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
  for (float value : result) printf("%g ", value);
  printf("\n");
}
