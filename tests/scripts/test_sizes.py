"""Long loops and large memory: what runs, what is folded, and what is refused."""

import json
import os
import pty
import signal
import subprocess
import unittest

from program import PITCHLAB, ProgramTest, pitchlab

SOURCE = ["__global__ void bump(int* d) { d[threadIdx.x] += 1; }"]
ZEROS = [
    {"call": "cudaMalloc", "name": "d", "type": "int", "size": 16},
    {"call": "cudaMemset", "devPtr": "d", "value": 0, "count": 16},
]
BUMP = {"call": "launch", "kernel": "bump", "grid": [1], "block": [4], "args": ["d"]}

# Each check prints one number, and 0 is right.
LARGE = """#include <cstdio>
#include <cstdlib>
#include <cstring>
const int N = 1 << 19;
const size_t SIZE = N * sizeof(int);
__global__ void mark(int *d) { d[7] = -7; }
__global__ void follow(int **table) { *table[N / 4] = 99; }
int differences(const int *a, const int *b) { return memcmp(a, b, SIZE) != 0; }
int main() {
  int *h = (int *)malloc(SIZE), *back = (int *)malloc(SIZE), *d, *e;
  for (int i = 0; i < N; ++i) h[i] = i;
  cudaMalloc(&d, SIZE);
  cudaMalloc(&e, SIZE);
  // Two buffers with the same data stay apart.
  cudaMemcpy(d, h, SIZE, cudaMemcpyHostToDevice);
  cudaMemcpy(e, h, SIZE, cudaMemcpyHostToDevice);
  mark<<<1, 1>>>(d);
  cudaMemcpy(back, e, SIZE, cudaMemcpyDeviceToHost);
  printf("%d ", differences(h, back));
  cudaMemcpy(back, d, SIZE, cudaMemcpyDeviceToHost);
  printf("%d ", back[7] + 7);
  // Single changes, far from each other and on both sides of a piece's end.
  h[0] = h[65535] = h[65536] = h[N - 1] = -1;
  cudaMemcpy(e, h, SIZE, cudaMemcpyHostToDevice);
  cudaMemcpy(back, e, SIZE, cudaMemcpyDeviceToHost);
  printf("%d ", differences(h, back));
  // Rows leave the gaps between them alone.
  memset(back, 1, SIZE);
  cudaMemcpy2D(back, 4096, e, 4096, 12, SIZE / 4096, cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (int i = 0; i < N; ++i) wrong += back[i] != (i % 1024 < 3 ? h[i] : 0x01010101);
  printf("%d ", wrong);
  // A pointer deep in a large table goes to the device and comes back.
  int **table = (int **)calloc(SIZE, 1), **deviceTable;
  table[N / 4] = d + 1;
  cudaMalloc(&deviceTable, SIZE);
  cudaMemcpy(deviceTable, table, SIZE, cudaMemcpyHostToDevice);
  follow<<<1, 1>>>(deviceTable);
  table[N / 4] = 0;
  cudaMemcpy(table, deviceTable, SIZE, cudaMemcpyDeviceToHost);
  cudaMemcpy(back, d, SIZE, cudaMemcpyDeviceToHost);
  printf("%d %d ", table[N / 4] != d + 1, back[1] - 99);
  // The far end of 5 GiB is still this buffer's.
  char *huge, *next, byte = 0;
  const size_t last = (size_t(5) << 30) - 1;
  cudaMalloc(&huge, last + 1);
  cudaMalloc(&next, 1);
  cudaMemset(huge + last, 42, 1);
  cudaMemcpy(&byte, huge + last, 1, cudaMemcpyDeviceToHost);
  printf("%d", byte - 42);
}
"""

LOOPS = """#include <cstdio>
int main() {
  char *d, byte;
  int wrong = 0;
  for (int i = 0; i < 4200; ++i) {
    cudaMalloc(&d, 8);
    if (i > 4000) cudaMemset(d, i % 100, 8);
    if (i > 4000) cudaMemcpy(&byte, d + 7, 1, cudaMemcpyDeviceToHost);
    wrong += i > 4000 && byte != i % 100;
    cudaFree(d);
  }
  printf("%d", wrong);
  for (int i = 0; i < 500; ++i) cudaGetLastError();
  cudaMalloc(&d, 400);
  for (int i = 0; i <= 400; ++i) cudaMemset(d + i, 0, 1);
}
"""


class Sizes(ProgramTest):
    def test_large_memory_comes_through_whole(self):
        report = json.loads(pitchlab("run", "--json", self.write(LARGE)).stdout)
        self.assertEqual(report["stdout"], "0 0 0 0 0 0 0")
        self.assertEqual([each for each in report["findings"] if each["severity"] != "note"], [])

    def test_long_loops_run_and_a_mistake_in_the_last_round_is_found(self):
        saved = self.folder / "saved.json"
        report = json.loads(pitchlab("run", "--json", self.write(LOOPS), "-o", saved).stdout)
        self.assertEqual(report["stdout"], "0")
        self.assertEqual(
            [(each["kind"], each["step"]) for each in report["findings"]], [("out-of-bounds", len(report["steps"]))]
        )
        self.assertEqual(json.loads(saved.read_text())["recorded"]["callsLeftOut"], 400)

    def test_copying_unwritten_memory_is_no_mistake_in_a_test_of_bandwidth(self):
        program = self.write(
            "__global__ void use(int *d) { d[1] = d[0]; }\n"
            "int main(int count, char **) {\nint *h = (int *)malloc(64), *d; cudaMalloc(&d, 64);\n"
            "for (int i = 0; i < 9; ++i) cudaMemcpy(d, h, 64, cudaMemcpyHostToDevice);\n"
            "if (count > 1) use<<<1, 1>>>(d);\n}\n"
        )
        for arguments, severity in [([], "note"), (["--arg=launch"], "warning")]:
            findings = json.loads(pitchlab("run", "--json", program, *arguments).stdout)["findings"]
            self.assertEqual(
                [(each["kind"], each["severity"]) for each in findings], [("uninitialized-read", severity)]
            )

    def test_the_report_folds_the_middle_rounds_of_a_loop(self):
        other = {"call": "cudaDeviceSynchronize"}
        text = pitchlab("run", self.scene(*ZEROS, *([BUMP] * 10 + [other]) * 20, source=SOURCE)).stdout
        folds = [line.strip() for line in text.splitlines() if "more rounds" in line]
        self.assertEqual(
            folds,
            ["Steps 4 to 11: 8 more rounds", "Steps 14 to 211: 18 more rounds", "Steps 213 to 220: 8 more rounds"],
        )
        self.assertIn("200 200 200 200", text)

    def test_a_scene_has_its_mistake_reported_in_every_round(self):
        scene = self.scene(ZEROS[0], *[{**ZEROS[1], "count": 17}] * 200)
        report = json.loads(pitchlab("run", "--json", scene).stdout)
        self.assertEqual({each["step"] for each in report["findings"]}, set(range(2, 202)))
        self.assertNotIn("more rounds", pitchlab("run", scene).stdout)

    def test_a_terminal_shows_progress_until_the_run_is_stopped(self):
        source = ["__global__ void slow(int* d) { for (int i = 0; i < 999; ++i) atomicAdd(d, 1); }"]
        launch = {**BUMP, "kernel": "slow", "grid": [1000000], "block": [32]}
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [PITCHLAB, "run", "--json", "--backend", "model", self.scene(*ZEROS, launch, source=source)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs) as run:
            os.close(theirs)
            shown = os.read(ours, 4096).decode()
            run.send_signal(signal.SIGINT)
            self.assertEqual(run.stdout.read(), b"")
        self.assertEqual(run.returncode, -signal.SIGINT)
        self.assertRegex(shown, r"Step 3, slow: \d+ of 1000000 blocks")
        self.assertTrue(os.read(ours, 4096).endswith(b"\r\033[K"))


if __name__ == "__main__":
    unittest.main()
