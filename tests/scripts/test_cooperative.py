"""Cooperative launches: grid.sync() orders blocks, and each way of getting it wrong is named."""

import json
import unittest

from program import ProgramTest, pitchlab

PROGRAM = r"""#include <cooperative_groups.h>
#include <cstdio>
#include <string>
__global__ void rotate(int* v, int* w, bool leaves, bool waits) {
  __shared__ int own;
  const auto grid = cooperative_groups::this_grid();
  const int i = grid.thread_rank();
  if (leaves && blockIdx.x == 2) return;
  if (threadIdx.x == 0) own = 1000 * blockIdx.x;
  for (int round = 0; round < 3; round++) {
    v[i] = i + round;
    if (waits) grid.sync();
    else __syncthreads();
    w[i] = own + v[(i + 64) % 256];
    grid.sync();
  }
}
int main(int, char** words) {
  const std::string how = words[1];
  bool leaves = how == "leaves", waits = how != "hurries";
  int *v, *w;
  cudaMallocManaged(&v, 1024);
  cudaMallocManaged(&w, 1024);
  cudaMemset(v, 0, 1024);
  void* arguments[] = {&v, &w, &leaves, &waits};
  if (how == "plain") rotate<<<4, 64>>>(v, w, leaves, waits);
  else cudaLaunchCooperativeKernel((void*)rotate, 4, 64, arguments);
  cudaDeviceSynchronize();
  if (how == "right") printf("%d %d", w[5], w[255]);
}
"""


class Cooperative(ProgramTest):
    def outcome(self, how):
        path = self.folder / "rotate.cu"
        path.write_text(PROGRAM)
        result = json.loads(pitchlab("run", "--json", path, "--arg", how).stdout)
        alarms = [finding for finding in result["findings"] if finding["severity"] != "note"]
        return result["stdout"], [finding["kind"] for finding in alarms], " ".join(each["message"] for each in alarms)

    def test_blocks_see_each_others_writes_and_keep_their_shared_memory(self):
        self.assertEqual(self.outcome("right")[:2], ("71 3065", []))

    def test_each_mistake_is_named(self):
        for how, kind, words in [
            ("leaves", "divergent-barrier", "block 2 has ended"),
            ("hurries", "race", "of block 0"),
            ("plain", "divergent-barrier", "cudaLaunchCooperativeKernel"),
        ]:
            with self.subTest(how):
                _, kinds, messages = self.outcome(how)
                self.assertIn(kind, kinds)
                self.assertIn(words, messages)


if __name__ == "__main__":
    unittest.main()
