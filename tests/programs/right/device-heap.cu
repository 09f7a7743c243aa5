// Memory that kernels allocate, objects with virtual functions in it, and function pointers that pass through the host.
#include <cstdio>

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int s) : side(s) {}
  __device__ int area() const override { return side * side; }
};
struct Strip : Shape {
  int* cells;
  __device__ explicit Strip(int n) : cells(new int[2]{n, 3}) {}
  __device__ ~Strip() override { delete[] cells; }
  __device__ int area() const override { return cells[0] * cells[1]; }
};

__global__ void make(Shape** shapes) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  shapes[i] = i % 2 ? (Shape*)new Square(i) : new Strip(i);
}
__global__ void measure(Shape** shapes, int* sum) { atomicAdd(sum, shapes[63 - threadIdx.x]->area()); }
__global__ void destroy(Shape** shapes) { delete shapes[threadIdx.x]; }

// One thread allocates for its block, and the blocks reuse what others have freed.
__global__ void perBlock(int* sum) {
  __shared__ int* cells;
  if (threadIdx.x == 0) cells = (int*)malloc(1 << 20);
  __syncthreads();
  if (cells == nullptr) return;
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  atomicAdd(sum, cells[31 - threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) free(cells);
}

__global__ void tooMuch(int* isNull) {
  char* block = (char*)malloc(64 << 20);
  *isNull = block == nullptr;
  free(block);
}

using Operation = int (*)(int, int);
__device__ int plus(int a, int b) { return a + b; }
__device__ int times(int a, int b) { return a * b; }
__device__ Operation plusPointer = plus;
__device__ Operation timesPointer = times;
__constant__ Operation chosen;
struct Job {
  int operand;
  Operation operation;
};

__global__ void apply(Operation direct, const Operation* table, Job job, int* out) {
  out[0] = direct(3, 4), out[1] = table[1](3, 4), out[2] = chosen(5, 6), out[3] = job.operation(job.operand, 2);
}

int main() {
  Shape** shapes;
  int* out;
  cudaMalloc(&shapes, 64 * sizeof(Shape*));
  cudaMallocManaged(&out, 8 * sizeof(int));
  cudaMemset(out, 0, 8 * sizeof(int));
  make<<<2, 32>>>(shapes);
  measure<<<1, 64>>>(shapes, out + 4);
  destroy<<<1, 64>>>(shapes);
  perBlock<<<3, 32>>>(out + 5);
  tooMuch<<<1, 1>>>(out + 6);

  Operation host[2], *table;
  cudaMemcpyFromSymbol(&host[0], plusPointer, sizeof(Operation));
  cudaMemcpyFromSymbol(&host[1], timesPointer, sizeof(Operation));
  cudaMalloc(&table, sizeof host);
  cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(chosen, &host[1], sizeof(Operation));
  apply<<<1, 1>>>(host[0], table, Job{9, host[1]}, out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  for (int i = 0; i < 7; i++) printf("%d ", out[i]);
  printf("\n");
}
