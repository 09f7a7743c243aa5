"""Figures of a block's inside, from programs and from the scenes that they are saved as."""

import re
import unittest
from pathlib import Path

from program import ProgramTest, pitchlab

GALLERY = Path(__file__).resolve().parents[2] / "assets/gallery"

TEMPLATED = """
#include <cooperative_groups.h>
#include "add.cuh"
__constant__ float scale[2];
template <class T, int W> __global__ void sum(const T* in, T* out) {
  extern __shared__ unsigned char raw[];
  T* partial = reinterpret_cast<T*>(raw);
  __shared__ T copy[2][W + 1];
  T mine = in[threadIdx.x] * scale[1];
  partial[threadIdx.x] = copy[1][threadIdx.x] = mine;
  cooperative_groups::this_thread_block().sync();
  atomicAdd(out, add(partial[W - 1 - threadIdx.x], copy[1][threadIdx.x]));
}
int main() {
  float h[4] = {1, 2, 3, 4}, *in, *out;
  cudaMalloc(&in, sizeof h);
  cudaMalloc(&out, sizeof(float));
  cudaMemset(out, 0, sizeof(float));
  cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(scale, h, 2 * sizeof(float));
  sum<float, 4><<<1, 4, sizeof h>>>(in, out);
}
"""
ADD = "template <class T> __device__ T add(T left, T right) {\n  T both = left + right;\n  return both;\n}\n"


class Stepping(ProgramTest):
    def saved(self, program):
        scene = self.folder / "saved.png"
        self.assertEqual(pitchlab("render", program, "--with-scene", "-o", scene).returncode, 0)
        return scene

    def texts(self, scene, *options):
        figure = self.folder / "figure.svg"
        result = pitchlab("render", scene, "-o", figure, *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return re.findall(r">([^<]+)</text>", figure.read_text())

    def assert_has(self, texts, *wanted):
        self.assertEqual([each for each in wanted if each not in texts], [], texts)

    def test_a_saved_program_keeps_its_names(self):
        scene = self.saved(GALLERY / "matrix_product.cu")
        self.assert_has(self.texts(scene), "tileA[8][8]", "tileB[8][8]")
        self.assert_has(self.texts(scene, "--at", "line 20:11"), "start = 8", "k = 2", "read tileA[0][2] = 0")
        self.assert_has(
            self.texts(scene, "--why", "d_c[9][3]"), "THREAD (3, 1) OF BLOCK (0, 1)", "d_b[3], [19] … [243]"
        )
        hovered = self.texts(scene, "--at", "barrier 1", "--hover", "tileB[2][5]", "--lang", "zh-Hans")
        self.assertIn("d_b[37]", "".join(hovered))

        movie = self.folder / "tiles.gif"
        self.assertEqual(pitchlab("render", scene, "--at", "barrier 1", "--size", "860", "-o", movie).returncode, 0)
        self.assertEqual(movie.read_bytes().count(b"\x00\x21\xf9\x04"), 9)

        for options, cause in [
            (["--at", "line 2"], "never runs line 2"),
            (["--why", "tileA[8][0]"], "no cell of float tileA[8][8]"),
            (["--step", "1", "--at", "end"], "Only a launch"),
        ]:
            self.assertIn(cause, pitchlab("render", scene, "-o", self.folder / "no.png", *options).stderr)

    def test_templates_headers_symbols_and_raw_dynamic_memory(self):
        self.write(ADD, "add.cuh")
        scene = self.saved(self.write(TEMPLATED))
        stored = self.texts(scene, "--at", "line 10")
        self.assert_has(stored, "copy[2][5]", "raw[4]", "mine = 2", "partial = &amp;raw[0]", "wrote raw[0] = 2")
        header_line = len(TEMPLATED.splitlines()) + 2
        self.assert_has(self.texts(scene, "--at", f"line {header_line}"), "left = 8", "both = 10")


if __name__ == "__main__":
    unittest.main()
