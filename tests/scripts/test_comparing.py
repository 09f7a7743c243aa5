"""Comparing a buffer with what was meant: a program's own reference, another buffer, a file or an expression."""

import json
import unittest

from program import ProgramTest, pitchlab

START = """#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
const int N = 64;
// Cell 5 is wrong if `slip` is not 0.
template <class T> __global__ void fill(T *out, T slip) {
  out[threadIdx.x] = 3 * threadIdx.x + 1 + (threadIdx.x == 5 ? slip : 0);
}
template <class T> void compute(T *result, T slip) {
  T *d;
  cudaMalloc(&d, N * sizeof(T));
  fill<<<1, N>>>(d, slip);
  cudaMemcpy(result, d, N * sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(d);
}
template <class T> void onCpu(T *to) { for (int i = 0; i < N; ++i) to[i] = 3 * i + 1; }
"""

# Each result has a reference in another kind of memory. The program says nothing of what it finds.
WRONG = """int differences(const float *a, const float *b) {
  int count = 0;
  for (int i = 0; i < N; ++i) count += fabsf(a[i] - b[i]) > 1e-3f;
  return count;
}
int main() {
  float *heap = (float *)malloc(N * 4);
  compute(heap, 100.f);
  float *hostRef = (float *)malloc(N * 4);
  onCpu(hostRef);
  int count = differences(hostRef, heap);
  free(hostRef);
  free(heap);

  std::vector<int> grown(N), gold(N);
  onCpu(gold.data());
  compute(grown.data(), 7);
  count += grown != gold;
  return count < 0;
}
"""

LATE = """__global__ void scale(float *cells, int n) { if (threadIdx.x < n) cells[threadIdx.x] = 0.1f * threadIdx.x; }
int main() {
  float *managed;
  double c_cpu[N];
  cudaMallocManaged(&managed, N * 4);
  for (int i = 0; i < N; ++i) managed[i] = 0;
  scale<<<1, N>>>(managed, N - 2);
  cudaDeviceSynchronize();
  for (int i = 0; i < N; ++i) {
    c_cpu[i] = 0.1 * i;
    double got = managed[i];
    if (fabs(got - c_cpu[i]) > 1e-3) printf("%d\\n", i);
  }
}
"""

# None of these arrays says what the result should be, or the result is as it says.
RIGHT = """int main() {
  static float out[N], clean[N], bias[N], expected[N], ref[N], secret[N];
  for (int i = 0; i < N; ++i) clean[i] = bias[i] = secret[i] = 73519;
  double sum = 0;
  compute(out, 0.f);
  for (int i = 0; i < N; ++i) sum += fabs(out[i] - clean[i]);
  for (int i = 0; i < N; ++i) sum += out[i] + bias[i];

  // The host goes on with the result before it checks it.
  for (int i = 0; i < N; ++i) expected[i] = (3 * i + 1) / 2.f;
  for (int i = 0; i < N; ++i) out[i] /= 2;
  for (int i = 0; i < N; ++i) sum += out[i] != expected[i];

  // The reference is in another order, then scaled, and then close enough.
  static float turned[N], halved[N], rounded[N];
  compute(turned, 0.f);
  for (int i = 0; i < N; ++i) ref[N - 1 - i] = 3 * i + 1;
  for (int i = 0; i < N; ++i) sum += turned[i] != ref[N - 1 - i];
  compute(halved, 0.f);
  for (int i = 0; i < N; ++i) sum += halved[i] != 2 * expected[i];
  compute(rounded, 0.01f);
  onCpu(ref);
  for (int i = 0; i < N; ++i) sum += fabs(rounded[i] - ref[i]) > 0.1;
  return sum < 0;
}
"""


class References(ProgramTest):
    def run_json(self, *arguments, status=0):
        result = pitchlab("run", "--json", *arguments)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return json.loads(result.stdout)

    def test_a_result_that_disagrees_with_its_reference_is_a_warning_at_its_thread(self):
        findings = self.run_json(self.write(START + WRONG))["findings"]
        self.assertEqual(
            [(f["kind"], f["severity"], f["line"], f["threadIdx"]) for f in findings],
            2 * [("wrong-result", "warning", 9, [5, 0, 0])],
        )
        self.assertIn("1 of 64 cells of heap differs from hostRef. The first is heap[5]", findings[0]["message"])
        self.assertIn("expected 16, got 116", findings[0]["message"])
        self.assertIn("grown differs from gold", findings[1]["message"])

    def test_a_reference_may_be_made_while_managed_memory_is_checked(self):
        result = self.run_json(self.write(START + LATE), "--compare", "managed", status=1)
        comparison = result["comparison"]
        self.assertEqual((comparison["with"], comparison["compared"], comparison["wrong"]), ("c_cpu", 64, 2))
        self.assertEqual((comparison["first"]["index"], comparison["first"]["got"]), (62, "0"))
        (finding,) = result["findings"]
        self.assertIn("No thread of this launch writes managed[62]", finding["message"])

    def test_a_right_program_gets_no_warning_and_its_arrays_are_not_saved(self):
        saved = self.folder / "saved.json"
        result = self.run_json(self.write(START + RIGHT), "--compare", "rounded=ref", "--atol", "0.1", "-o", saved)
        self.assertEqual(result["findings"], [])
        self.assertAlmostEqual(result["comparison"]["largestError"], 0.01, places=4)
        self.assertIn("no host reference", pitchlab("run", saved, "--compare", "rounded").stderr)
        self.assertEqual([step for step in json.loads(saved.read_text())["steps"] if "secret" in json.dumps(step)], [])


class HostCode(ProgramTest):
    def test_what_host_code_fills_is_told_as_such_and_only_where_it_matters(self):
        program = self.write("""#include <cstring>
int main() {
  int h[4] = {1, 2, 3, 4}, *d;
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  memset(h, 0, sizeof h);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  h[1] = 7;
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
}
""")
        saved, figure = self.folder / "saved.json", self.folder / "figure.svg"
        calls = [step["call"] for step in json.loads(pitchlab("run", "--json", program, "-o", saved).stdout)["steps"]]
        self.assertEqual(calls, ["cudaMalloc", "host", "cudaMemcpy", "cudaMemcpy", "hostWrite", "cudaMemcpy"])
        pitchlab("render", saved, "--step", 5, "-o", figure)
        self.assertIn("your code has filled h", figure.read_text())
        self.assertNotIn("hostWrite", figure.read_text())


class Scenes(ProgramTest):
    def setUp(self):
        super().setUp()
        row = "4*sizeof(float)"
        self.path = self.scene(
            {"call": "malloc", "name": "h", "type": "float", "shape": [4, 3], "values": "index"},
            {"call": "malloc", "name": "wide", "type": "double", "shape": [3, 4], "values": "index"},
            {"call": "malloc", "name": "big", "type": "long long", "shape": [2], "values": [2**60 + 1, 2**60]},
            {"call": "cudaMallocPitch", "name": "d", "type": "float", "pitch": "p", "width": row, "height": 3},
            {
                "call": "cudaMemcpy2D",
                "dst": "d",
                "dpitch": "p",
                "src": "h",
                "spitch": row,
                "width": row,
                "height": 2,
                "kind": "cudaMemcpyHostToDevice",
            },
            {"call": "cudaMemset", "devPtr": "d", "value": 255, "count": 4},
        )

    def compare(self, what, *options):
        result = pitchlab("run", "--json", self.path, "--compare", what, *options)
        return result.returncode, json.loads(result.stdout)

    def counts(self, what, *options):
        status, result = self.compare(what, *options)
        return status, *(result["comparison"][key] for key in ["compared", "wrong", "unwritten"])

    def test_padding_is_left_out_and_unwritten_cells_and_nan_are_wrong(self):
        self.assertEqual(self.counts("d=h"), (1, 12, 5, 4))
        findings = [f for f in self.compare("d=h")[1]["findings"] if f["kind"] == "wrong-result"]
        self.assertEqual([(f["step"], f["severity"]) for f in findings], [(5, "error"), (6, "error")])
        self.assertIn("does not write d[2][0]", findings[0]["message"])
        self.assertEqual(self.counts("d=h", "--compare-step", 5), (1, 12, 4, 4))
        # What has no expected value is skipped, and NaN agrees with NaN.
        self.assertEqual(self.counts("h=d"), (1, 8, 1, 0))
        self.assertEqual(self.counts("d=i ? i : 0.0/0"), (1, 12, 4, 4))

    def test_expressions_and_tolerances(self):
        self.assertEqual(self.counts("h=y*width + x"), (0, 12, 0, 0))
        self.assertEqual(self.counts("h=i + (x == 1)"), (1, 12, 3, 0))
        self.assertEqual(self.counts("h=i*1.00001"), (0, 12, 0, 0))
        self.assertEqual(self.counts("h=i*1.01"), (1, 12, 11, 0))
        self.assertEqual(self.counts("h=i*1.01", "--rtol", 0.02), (0, 12, 0, 0))
        self.assertEqual(self.counts("h=i*1.01", "--atol", 0.055), (1, 12, 6, 0))
        self.assertEqual(self.counts("big=1 << 60"), (1, 2, 1, 0))
        self.assertIn('All 12 cells of h agree with "i".', pitchlab("run", self.path, "--compare", "h=i").stdout)

    def test_a_file(self):
        self.assertEqual(
            self.counts("h=" + str(self.write("".join(f"{i}.0\n" for i in range(12)), "flat.txt"))), (0, 12, 0, 0)
        )
        table = self.write("\ufeff0,1,2,3.5\r\n4,5,60,7\r\n8,9,10,11\r\n", "meant.csv")
        comparison = self.compare(f"h={table}", "--atol", 1)[1]["comparison"]
        self.assertEqual(comparison["first"], {"index": 6, "x": 2, "y": 1, "expected": "60", "got": "6", "step": 1})

    def test_what_cannot_be_compared_is_refused(self):
        for what, cause in [
            ("h=wide", "h is 4 × 3 float, but wide is 3 × 4 double"),
            ("h=big", "but big is 2 long long"),
            ("g=h", "no buffer called g"),
            ("h=h", "the same buffer"),
            ("h=q", "q is neither"),
            ("h=1/x", "division by zero where x is 0"),
            ("h=none.npy", "none.npy"),
            ("h", "no host reference"),
        ]:
            with self.subTest(what):
                status, result = self.compare(what)
                self.assertEqual(status, 2)
                self.assertIn(cause, result["error"])

    def test_a_figure_has_the_wrong_cells_and_its_own_colour_range(self):
        figure = self.folder / "figure.svg"
        result = pitchlab(
            "render", self.path, "-o", figure, "--compare", "d=h", "--hover", "d[0][0]", "--range", "-5,50"
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        for text in ["expected 0, got", "differs from h", "-5 to 50"]:
            self.assertIn(text, figure.read_text())
        self.assertEqual(pitchlab("render", self.path, "-o", figure, "--range", "5,5").returncode, 2)


if __name__ == "__main__":
    unittest.main()
