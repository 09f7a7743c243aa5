"""A program's fixes as diffs of its own text, and the programs of the gallery."""

import json
import shutil
import subprocess
import unittest
from pathlib import Path

from program import ProgramTest, pitchlab

GALLERY = Path(__file__).resolve().parents[2] / "assets/gallery"

# Each function has one mistake. What is in [[ | ]] is the text before and after its fix.
MENDED = """#include <cstdio>
#define CHECK(call) (call)
const int N = 40;
__global__ void count(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}
void size() {
  int *a, ha[N] = {};
  cudaMalloc(&a, sizeof ha);
  CHECK(cudaMemcpy(a, ha,
                   [[N|N * sizeof(int)]], cudaMemcpyHostToDevice));  // N ints
}
void direction() {
  int *b, hb[N] = {};
  cudaMalloc(&b, sizeof hb);
  for (int i = 0; i < 2; ++i) cudaMemcpy(b + i, hb, sizeof(int), [[cudaMemcpyDeviceToHost|cudaMemcpyHostToDevice]]);
}
void grid(int n) {
  int *c, hc[N];
  cudaMalloc(&c, n * sizeof(int));
  int blocks = [[n / 32|(n + 31) / 32]];
  count<<<blocks, 32>>>(c, n);
  cudaMemcpy(hc, c, n * sizeof(int), cudaMemcpyDeviceToHost);
}
void extent() {
  const int nx = 4, ny = 2, nz = 2;
  float hd[nz][ny][nx] = {};
  cudaPitchedPtr d;
  cudaMalloc3D(&d, make_cudaExtent(nx * sizeof(float), ny, nz));
  cudaMemcpy3DParms p = {};
  p.srcPtr = make_cudaPitchedPtr(hd, nx * sizeof(float), nx, ny);
  p.dstPtr = d;
  p.extent = make_cudaExtent([[nx|nx * sizeof(float)]], ny, nz);
  p.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&p);
}
void wait() {
  int* e;
  cudaMallocManaged(&e, 8 * sizeof(int));
  count<<<1, 8>>>(e, 8);
  [[|cudaDeviceSynchronize();\n  ]]if (N > 0)
    printf("%d\\n", e[3]);
}
int main() { size(); direction(); grid(N); extent(); wait(); }
"""

# Each has a fix for its steps, which would be wrong in its text.
DOUBTFUL = """#define CLEAR(p, n) cudaMemset(p, 0, n)
const int N = 40;
void upload(int* to, const int* from, size_t size) { cudaMemcpy(to, from, size, cudaMemcpyHostToDevice); }
void move(int* to, int* from, cudaMemcpyKind kind) { cudaMemcpy(to, from, sizeof(int), kind); }
int main() {
  int *a, *b, *c, *d, h[N] = {};
  cudaMalloc(&a, sizeof h);
  cudaMalloc(&b, sizeof h);
  cudaMalloc(&c, sizeof h);
  cudaMalloc(&d, sizeof h);
  upload(a, h, sizeof h);
  upload(b, h, N);
  CLEAR(c, N);
  int g[N] = {};
  move(d, g, cudaMemcpyDeviceToHost);
}
"""

SHORT = """// 把数组清零，然后释放设备上的内存
int main() {
  // 这里分配十个整数的空间
  int* d;
  cudaMalloc(&d, 10 * sizeof(int));
  cudaMemset(d, 0, [[10|10 * sizeof(int)]]); }"""


def version(text, index):
    start, *rest = text.split("[[")
    return start + "".join(part.split("]]", 1)[0].split("|")[index] + part.split("]]", 1)[1] for part in rest)


class Diffs(ProgramTest):
    def findings(self, path):
        return json.loads(pitchlab("run", "--json", path).stdout)["findings"]

    def patch(self, path, findings):
        if not shutil.which("patch"):
            self.skipTest("needs patch")
        for diff in reversed([finding["diff"] for finding in findings if "fix" in finding]):
            self.assertTrue(diff.startswith(f"--- {path}"))
            subprocess.run(["patch", "--quiet", "--binary", path], input=diff.encode(), check=True)

    def test_patch_applies_each_diff_and_the_program_is_then_right(self):
        path = self.write(version(MENDED, 0))
        self.patch(path, self.findings(path))
        self.assertEqual(path.read_text(), version(MENDED, 1))
        self.assertEqual([each for each in self.findings(path) if each["severity"] != "note"], [])

    def test_a_fix_that_would_be_wrong_in_the_text_has_no_diff(self):
        findings = [finding for finding in self.findings(self.write(DOUBTFUL)) if "fix" in finding]
        self.assertEqual([(each["line"], "diff" in each) for each in findings], [(3, False), (13, False), (4, False)])

    def test_a_diff_fits_a_file_as_people_save_it(self):
        for encoding, text in [("gbk", SHORT.replace("\n", "\r\n")), ("utf-8-sig", SHORT.replace(";\n", "; "))]:
            with self.subTest(encoding):
                path = self.write(version(text, 0), "my file.cu", encoding)
                self.patch(path, self.findings(path))
                self.assertEqual(path.read_bytes(), version(text, 1).encode(encoding))

    def test_the_text_report_shows_the_lines(self):
        report = pitchlab("run", self.write(version(SHORT, 0))).stdout
        self.assertIn("  - 6 | cudaMemset(d, 0, 10); }\n  + 6 | cudaMemset(d, 0, 10 * sizeof(int)); }\n", report)


class Gallery(ProgramTest):
    def test_each_program_passes_its_own_check(self):
        paths = sorted(GALLERY.glob("*.cu"))
        self.assertEqual(len(paths), 6)
        for path in paths:
            with self.subTest(path.stem):
                result = json.loads(pitchlab("run", "--json", path).stdout)
                self.assertEqual(result["program"]["exitStatus"], 0)
                self.assertRegex(result["stdout"], r"\b0 of \d+ \w+ are wrong")
                self.assertEqual([each for each in result["findings"] if each["severity"] != "note"], [])


if __name__ == "__main__":
    unittest.main()
