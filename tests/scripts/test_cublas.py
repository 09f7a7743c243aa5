"""cuBLAS on the model. The statuses and the odd cases are as an H200 with cuBLAS 13.1 gave them.

A line that ends in `// <- KIND` must have that finding, and no other line may have a warning or an error.
"""

import json
import unittest

from program import ProgramTest, pitchlab

START = r"""
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cmath>
#include <cstdio>
#include <vector>
#define N CUBLAS_OP_N
#define T CUBLAS_OP_T
cublasHandle_t blas;
const float zero = 0, one = 1, two = 2;
template <class Real> Real* counting(int n, Real first) {
  std::vector<Real> values(n);
  for (int i = 0; i < n; i++) values[i] = first + i;
  Real* d;
  cudaMalloc(&d, n * sizeof(Real));
  cublasSetVector(n, sizeof(Real), values.data(), 1, d, 1);
  return d;
}
void show(const float* d, int n) {
  float h[8];
  cublasGetVector(n, sizeof(float), d, 1, h, 1);
  for (int i = 0; i < n; i++) printf("%g ", h[i]);
  puts("");
}
int main() {
  cublasCreate(&blas);
  float *a = counting(8, 1.0f), *c = counting(8, 1.0f), *fresh, number;
  cudaMalloc(&fresh, 8 * sizeof(float));
"""

RIGHT = r"""
  cublasSgeam(blas, T, N, 2, 2, &one, a, 2, &zero, NULL, 2, fresh, 2);
  show(fresh, 4);
  cublasSgemv(blas, N, 2, 2, &one, a, 2, a, -1, &zero, c, -2);
  cublasSgemm(blas, N, N, 2, 1, 0, &one, a, 2, a, 1, &two, c + 4, 2);
  show(c, 6);
  cublasScopy(blas, 3, a, -1, c, 1);
  cublasSaxpy(blas, 3, &two, a, 0, c, 1);
  cublasSscal(blas, 2, &two, c, 2);
  show(c, 3);
  cublasSnrm2(blas, 2, a + 2, 1, &number);
  printf("%g\n", number);

  // Part of a host matrix goes up, and every second element comes down.
  float grid[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}}, pair[2];
  cublasSetMatrix(2, 3, sizeof(float), grid, 4, c, 2);
  cublasGetVector(2, sizeof(float), c + 3, 2, pair, 1);
  printf("%g %g\n", pair[0], pair[1]);

  // Larger than a tile in each direction, with every transposition.
  const int m = 130, n = 2, k = 133;
  double *left = counting(m * k, -9000.0), *right = counting(k * n, 1.0), *product = counting(m * n, 0.0);
  const double alpha = 0.5, beta = 0;
  int wrong = 0;
  for (int way = 0; way < 4; way++) {
    const bool ta = way & 1, tb = way & 2;
    cublasDgemm(blas, ta ? T : N, tb ? T : N, m, n, k, &alpha, left, ta ? k : m, right, tb ? n : k, &beta, product, m);
    std::vector<double> got(m * n);
    cublasGetMatrix(m, n, sizeof(double), product, m, got.data(), m);
    for (int at = 0; at < m * n; at += 3) {
      const int i = at % m, j = at / m;
      double sum = 0;
      for (int p = 0; p < k; p++) sum += (-9000.0 + (ta ? i * k + p : p * m + i)) * (1 + (tb ? p * n + j : j * k + p));
      wrong += got[at] != alpha * sum;
    }
  }
  printf("%d wrong\n", wrong);

  __half* halves;
  cudaMallocManaged(&halves, 2 * sizeof(__half));
  halves[0] = 1.5f, halves[1] = 2.0f;
  cublasGemmEx(blas, N, N, 1, 1, 2, &two, halves, CUDA_R_16F, 1, halves, CUDA_R_16F, 2, &zero, c, CUDA_R_32F, 1,
               CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  show(c, 1);

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cublasSetStream(blas, stream);
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  float* shared;
  cudaMallocManaged(&shared, 2 * sizeof(float));
  shared[1] = 3;
  cublasSdot(blas, 3, a, 1, a, 1, shared);
  cublasSscal(blas, 1, shared, shared + 1, 1);
  cublasDestroy(blas);
  printf("%g %s\n", shared[1], cublasGetStatusName(CUBLAS_STATUS_MAPPING_ERROR));
}
"""

WRONG = r"""
  float h[9] = {0};
  printf("%d ", cublasSgemm(blas, N, N, 3, 2, 2, &one, a, 2, a, 2, &zero, c, 3));  // <- wrong-pitch
  printf("%d ", cublasSgemm(blas, N, N, -1, 2, 2, &one, a, 2, a, 2, &zero, c, 2));  // <- bad-argument
  printf("%d ", cublasSgemm(NULL, N, N, 2, 2, 2, &one, a, 2, a, 2, &zero, c, 2));  // <- bad-argument
  printf("%d ", cublasSgeam(blas, T, N, 2, 2, &one, c, 2, &zero, a, 2, c, 2));  // <- overlap
  printf("%d ", cublasSetVector(9, sizeof(float), h, 1, c, 1));  // <- out-of-bounds
  float* b = counting(4, 1.0f);
  cublasSgemm(blas, N, N, 2, 2, 2, &one, b, 2, b, 2, &one, fresh, 2);  // <- uninitialized-read
  cublasSgemm(blas, N, N, 2, 2, 3, &one, b, 2, a, 3, &zero, c, 2);  // <- out-of-bounds
  cublasSgemm(blas, N, N, 2, 2, 2, &one, c, 2, a, 2, &zero, c, 2);  // <- overlap
  double* wide = counting(4, 1.0);
  cublasSscal(blas, 4, &two, (float*)wide, 1);  // <- type-mismatch
  float* shared;
  cudaMallocManaged(&shared, 4 * sizeof(float));
  cublasScopy(blas, 4, b, 1, shared, 1);
  number = shared[0];  // <- missing-sync
  printf("%d ", cublasSgemm(blas, N, N, 2, 2, 2, &one, h, 2, a, 2, &zero, c, 2));  // <- device-reads-host
  printf("%d ", cudaDeviceSynchronize());
  printf("%d ", cublasSaxpy(blas, 2, &one, a, 1, c, 1));
  int largest;
  cublasIsamax(blas, 2, a, 1, &largest);  // <- not-modelled
}
"""


class Cublas(ProgramTest):
    def run_tagged(self, text):
        saved = self.folder / "saved.json"
        result = json.loads(pitchlab("run", "--json", self.write(text), "-o", saved).stdout)
        tagged = [(n, line.partition("// <- ")[2]) for n, line in enumerate(text.splitlines(), 1) if "// <- " in line]
        for each in [result, json.loads(pitchlab("run", "--json", saved).stdout)]:
            self.assertCountEqual([(f["line"], f["kind"]) for f in each["findings"] if f["severity"] != "note"], tagged)
        return result

    def test_results(self):
        result = self.run_tagged(START + RIGHT)
        self.assertEqual(
            [line.strip() for line in result["stdout"].splitlines()],
            ["1 3 2 4", "8 2 5 4 10 12", "10 4 6", "5", "6 10", "0 wrong", "12.5", "42 CUBLAS_STATUS_MAPPING_ERROR"],
        )
        self.assertIn(("cublasSgeam", "CUBLAS_STATUS_SUCCESS"), [(s["call"], s["status"]) for s in result["steps"]])
        self.assertRegex(pitchlab("run", self.folder / "saved.json").stdout, "shared: .*approximate")

    def test_mistakes(self):
        self.assertEqual(self.run_tagged(START + WRONG)["stdout"], "7 7 1 7 11 0 700 13 ")


if __name__ == "__main__":
    unittest.main()
