// Thrust's and CUB's algorithms over many blocks, with a last one that is not full. It prints a digest for each.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>
#include <cstdio>
#include <cub/device/device_histogram.cuh>

struct Odd {
  __host__ __device__ bool operator()(int v) const { return v & 1; }
};
struct ByLast {
  __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; }
};
struct Square {
  __host__ __device__ float operator()(float v) const { return v * v; }
};

template <class V>
void show(const char* name, const V& v, int n) {
  thrust::host_vector<typename V::value_type> h = v;
  unsigned d = 0;
  for (int i = 0; i < n; i++) d = d * 31 + int(h[i]);
  printf("%s %d %08x\n", name, n, d);
}

int main() {
  const int n = 20000;
  thrust::host_vector<int> host(n);
  for (int i = 0; i < n; i++) host[i] = i * 7919 % 1013;
  thrust::device_vector<int> v = host, w(n), k(n), u(n);
  thrust::device_vector<float> f(n);
  thrust::sequence(w.begin(), w.end());
  thrust::transform(v.begin(), v.end(), f.begin(), Square());
  printf("%d %g\n", thrust::reduce(v.begin(), v.end()),
         thrust::transform_reduce(f.begin(), f.begin() + 3, Square(), 0.0f, thrust::plus<float>()));
  printf("%d\n", (int)thrust::count_if(v.begin(), v.end(), Odd()));
  printf("%d\n", (int)(thrust::max_element(v.begin(), v.end()) - v.begin()));
  printf("%d\n", (int)(thrust::find(v.begin(), v.end(), 77) - v.begin()));
  int m = thrust::copy_if(v.begin(), v.end(), k.begin(), Odd()) - k.begin();
  show("copy_if", k, m);
  thrust::exclusive_scan(v.begin(), v.end(), k.begin());
  show("scan", k, n);
  thrust::sort_by_key(v.begin(), v.end(), w.begin());
  show("sort_by_key", w, n);
  m = thrust::reduce_by_key(v.begin(), v.end(), w.begin(), k.begin(), u.begin()).first - k.begin();
  show("reduce_by_key", u, m);
  thrust::stable_sort(w.begin(), w.end(), ByLast());
  show("merge sort", w, n);
  thrust::sort(f.begin(), f.begin() + 100);
  show("small sort", f, 100);
  size_t bytes = 0;
  int* in = thrust::raw_pointer_cast(v.data());
  int* out = thrust::raw_pointer_cast(k.data());
  cub::DeviceHistogram::HistogramEven(nullptr, bytes, in, out, 17, 0, 1024, n);
  void* scratch;
  cudaMalloc(&scratch, bytes);
  cub::DeviceHistogram::HistogramEven(scratch, bytes, in, out, 17, 0, 1024, n);
  show("histogram", k, 16);
  m = thrust::unique(v.begin(), v.end()) - v.begin();
  show("unique", v, m);
}
