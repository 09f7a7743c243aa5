"""Sectors and wavefronts as the machine code has them, the notes with their fixes, and the figures."""

import json
import re
import unittest
from collections import Counter
from pathlib import Path

from program import ProgramTest, pitchlab

ROOT = Path(__file__).resolve().parents[2]
MEASURED = ROOT / "tests/programs/traffic"
KINDS = ["globalLoad", "globalStore", "sharedLoad", "sharedStore"]

TYPES = {1: "char", 2: "short", 4: "int", 8: "int2", 16: "int4"}

# A lane with the offset -1 takes no part.
ONE_ACCESS = """struct Offsets { int of[32]; };
template <class Value, bool InShared, bool Stores> __global__ void touch(Offsets offsets, char* memory) {
  extern __shared__ __align__(16) char shared[];
  if (offsets.of[threadIdx.x] < 0) return;
  Value* cell = (Value*)((InShared ? shared : memory) + offsets.of[threadIdx.x]);
  if (Stores) *cell = Value(); else ((Value*)(memory + 32768))[threadIdx.x] = *cell;
}
int main() {
  char* memory;
  cudaMalloc(&memory, 32768 + 512);
  cudaMemset(memory, 0, 32768);
  LAUNCHES
}
"""

# In each round other lanes take part, and go to other words.
SCATTERED = """#include <initializer_list>
__global__ void lookUp(unsigned words, unsigned rounds, int* out) {
  __shared__ int table[1024];
  for (int i = threadIdx.x; i < 1024; i += 32) table[i] = i;
  __syncthreads();
#pragma unroll 1
  for (unsigned round = 0; round < rounds; ++round) {
    unsigned mixed = (round*32 + threadIdx.x)*(round*32 + threadIdx.x + 7)*2654435761u >> 8;
    if (threadIdx.x < 32 >> round % 6) out[threadIdx.x] += table[mixed % words];
  }
}
int main() {
  int* out;
  cudaMalloc(&out, 128);
  cudaMemset(out, 0, 128);
  for (unsigned words : {1, 33, 100, 256, 257, 1024}) lookUp<<<1, 32>>>(words, 600, out);
}
"""

NOTES = """#include <cstdio>
#include <vector>
#include "sizes.h"
float in[N][N];
struct Host { std::vector<int> items; };
__global__ void byRows(const float* in, float* out) {
  int row = blockIdx.x*T + threadIdx.x, column = blockIdx.y*T + threadIdx.y;
  out[row*N + column] = 2*in[row*N + column];
}
__global__ void naive(const float* in, float* out) {
  int x = blockIdx.x*T + threadIdx.x, y = blockIdx.y*T + threadIdx.y;
  out[x*N + y] = in[y*N + x];
}
template <class Value> __global__ void tiled(const Value* in, Value* out) {
  __shared__ Value tile[T][T];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y*T + threadIdx.y)*N + blockIdx.x*T + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x*T + threadIdx.y)*N + blockIdx.y*T + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
__global__ void flat(const float* in, float* out) {
  __shared__ float rows[256][8];
  for (int i = 0; i < 8; ++i) (&rows[0][0])[i*256 + threadIdx.x] = in[i*256 + threadIdx.x];
  __syncthreads();
  out[blockIdx.x*256 + threadIdx.x] = rows[threadIdx.x][0];
}
__global__ void few(const float* in, float* out) { out[threadIdx.x] = in[threadIdx.x*N]; }
__global__ void wrong(const float* in, float* out) { out[(blockIdx.x*256 + threadIdx.x)*8 % 512] = in[threadIdx.x]; }
int main() {
  for (int i = 0; i < N*N; ++i) in[i/N][i%N] = i;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof in);
  cudaMalloc(&d_out, sizeof in);
  cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice);
  dim3 grid(N/T, N/T), block(T, T);
  byRows<<<grid, block>>>(d_in, d_out);
  naive<<<grid, block>>>(d_in, d_out);
  for (int i = 0; i < 2; ++i) tiled<<<grid, block>>>(d_in, d_out);
  flat<<<4, 256>>>(d_in, d_out);
  few<<<1, 32>>>(d_in, d_out);
  wrong<<<4, 256>>>(d_in, d_out);
}
"""


def launches_of(result):
    return [step for step in result["steps"] if "traffic" in step]


class Traffic(ProgramTest):
    def run_json(self, *arguments):
        return json.loads(pitchlab("run", "--json", *arguments).stdout)

    def launches_by_kernel(self, program):
        saved = self.folder / "saved.json"
        results = self.run_json(program, "-o", saved)["steps"]
        steps = zip(json.loads(saved.read_text())["steps"], results, strict=True)
        return {step["kernel"]: result for step, result in steps if "kernel" in step}

    def test_accesses_merge_as_the_assembler_merges_them(self):
        launches = self.launches_by_kernel(MEASURED / "corners.cu")
        source = (MEASURED / "corners.cu").read_text().splitlines()
        listed = re.findall(r"^(\d+) (\d+) (.*)$", (MEASURED / "corners-assembled.txt").read_text(), re.M)
        self.assertGreater(len(listed), 50)
        for loads, stores, kernel in listed:
            lines = [each for each in launches[kernel]["trafficByLine"] if "FILLED" not in source[each["line"] - 1]]
            made = [sum(each["requests"] for each in lines if each["access"] == kind) for kind in KINDS[2:]]
            self.assertEqual(made, [int(loads), int(stores)], kernel)

    def test_kernels_cost_what_nsight_compute_counted(self):
        # docs/traffic.md says why these differ.
        known = {
            "course": ["productInRegisters", "sparseRows", "triangle"],
            "corners": [
                "readSome<short, 8, 255>",
                "readSome<short, 8, 3>",
                "sharedAtomic<float>",
                "tensorTile<0>",
                "tensorTile<1>",
            ],
        }
        for program, differing in known.items():
            counted = re.findall(r"^([\d ]+) (\D.*)$", (MEASURED / f"{program}-counted.txt").read_text(), re.M)
            steps = launches_of(self.run_json(MEASURED / f"{program}.cu"))
            ours = [" ".join(str(step["traffic"][kind]) for kind in KINDS) for step in steps]
            self.assertEqual(
                [kernel for (gpu, kernel), own in zip(counted, ours, strict=True) if gpu != own], differing
            )

    def test_recorded_patterns_cost_what_nsight_compute_counted(self):
        patterns = [json.loads(line) for line in (MEASURED / "patterns.jsonl").read_text().splitlines()]
        launches = [
            f"touch<{TYPES[each['bytes']]}, {int(each['space'] == 'shared')}, {int(each['op'] == 'store')}>"
            f"<<<1, 32, 32768>>>({{{{{str(each['offsets'])[1:-1]}}}}}, memory);"
            for each in patterns
        ]
        steps = launches_of(self.run_json(self.write(ONE_ACCESS.replace("LAUNCHES", "\n".join(launches)))))
        for each, step in zip(patterns, steps, strict=True):
            self.assertEqual(step["traffic"][each["space"] + each["op"].title()], each["count"], each)

    def test_scattered_look_ups_cost_their_fullest_bank(self):
        def wavefronts(words, turn):
            numbers = [turn * 32 + lane for lane in range(32 >> turn % 6)]
            asked = {(n * (n + 7) * 2654435761 % 2**32 >> 8) % words for n in numbers}
            return max(Counter(word % 32 for word in asked).values())

        launches = launches_of(self.run_json(self.write(SCATTERED)))
        expected = [sum(wavefronts(words, turn) for turn in range(600)) for words in (1, 33, 100, 256, 257, 1024)]
        self.assertEqual([launch["traffic"]["sharedLoad"] for launch in launches], expected)

    def test_notes_name_the_line_and_offer_only_fixes_that_work(self):
        self.write("#define T 16\nconst int N = 4*T;\n", "sizes.h")
        result = self.run_json(self.write(NOTES))
        notes = [each for each in result["findings"] if each["severity"] == "note"]
        self.assertEqual(
            [(each["kind"], each["line"], each.get("fix")) for each in notes],
            [
                ("strided-access", 8, "Swap threadIdx.x and threadIdx.y"),
                # To swap would only move the stride to the load, and to pad `rows` would change the result.
                ("strided-access", 12, None),
                ("bank-conflict", 18, "Pad the rows of tile by 2"),
                ("bank-conflict", 24, None),
            ],
        )
        self.assertIn("reads tile[0][0], tile[1][0] … tile[15][1], with 64 bytes from lane", notes[2]["message"])
        self.assertIn("same bytes in 1024 sectors, down from 4096", notes[0]["message"])
        self.assertIn("tile[T][T + 2];", json.dumps(notes[2]))

        tiled = launches_of(result)[2]
        self.assertEqual(tiled["idealTraffic"], dict(zip(KINDS, [512, 512, 128, 128], strict=True)))
        rows = [
            [each[key] for key in ("line", "access", "requests", "count", "ideal")] for each in tiled["trafficByLine"]
        ]
        self.assertEqual(rows[2:], [[18, "globalStore", 128, 512, 512], [18, "sharedLoad", 128, 1024, 128]])
        self.assertNotIn("gpuMicroseconds", tiled)

    def test_a_scene_counts_only_launches_that_end(self):
        source = ["__global__ void k(int* a, int n) { a[threadIdx.x*n] = 1; if (n == 2) __trap(); }"]
        launches = [{"call": "launch", "kernel": "k", "grid": [1], "block": [40], "args": ["a", n]} for n in (1, 8, 2)]
        scene = self.scene({"call": "cudaMalloc", "name": "a", "type": "int", "size": 2048}, *launches, source=source)
        steps = self.run_json(scene)["steps"]
        self.assertEqual([step.get("traffic", {}).get("globalStore") for step in steps], [None, 5, 40, None])
        self.assertRegex(pitchlab("run", "--traffic", scene).stdout, r"Global stores: 40 sectors in 2 requests, 8× ")

    @unittest.skipIf(pitchlab("render", "--help").returncode != 0, "needs the figures")
    def test_figures_show_launches_side_by_side(self):
        saved, svg = self.folder / "transpose.json", self.folder / "traffic.svg"
        pitchlab("run", ROOT / "assets/gallery/transpose.cu", "-o", saved)
        numbers = [str(i + 1) for i, step in enumerate(self.run_json(saved)["steps"]) if "traffic" in step]
        self.assertEqual(pitchlab("render", saved, "--launches", ",".join(numbers), "-o", svg).stderr, "")
        text = re.sub(r"<[^>]*>", " ", svg.read_text())
        for words in ["naive", "from 32 sectors", "tiled", "a 32-way conflict", "padded", "no conflict", "tile[31][0]"]:
            self.assertIn(words, text)
        self.assertNotIn("on the GPU", text)
        self.assertEqual(pitchlab("render", saved, "--traffic", "-o", self.folder / "traffic.gif").stderr, "")
        self.assertIn("Step 1 is no launch", pitchlab("render", saved, "--traffic", "--step", 1, "-o", svg).stderr)


if __name__ == "__main__":
    unittest.main()
