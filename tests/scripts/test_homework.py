"""One assignment, from its lecturer through all sorts of hand-ins to their grades."""

import base64
import csv
import json
import re
import unittest
import zlib

from program import ProgramTest, pitchlab

HEAD = "__global__ void reverse(const float* in, float* out, int n) {"
PLACES = "int i = blockIdx.x*32 + threadIdx.x;"
TILED = f"""{HEAD}
  __shared__ float secretTile[32];
  {PLACES}
  if (i < n) secretTile[threadIdx.x] = in[i];
  __syncthreads();
  int k = min(32, n - (int)blockIdx.x*32) - 1 - (int)threadIdx.x;
  if (k >= 0) out[n - 1 - (blockIdx.x*32 + k)] = secretTile[k]/3;
}}"""
STEPS = [
    {"call": "malloc", "name": "h", "type": "float", "shape": ["N"], "values": "index", "note": "secret note"},
    {"call": "cudaMalloc", "name": "in", "type": "float", "size": "N*sizeof(float)"},
    {"call": "cudaMalloc", "name": "out", "type": "float", "size": "N*sizeof(float)"},
    {
        "call": "cudaMemcpy",
        "dst": "in",
        "src": "h",
        "count": "N*sizeof(float)",
        "kind": "cudaMemcpyHostToDevice",
    },
    {"call": "launch", "kernel": "reverse", "grid": ["(N + 31)/32"], "block": [32], "args": ["in", "out", "N"]},
]
SIZES = ["--shown", "N=32", "--shown", "N=64", "--hidden", "N=96", "--hidden", "N=173"]
PROGRAM = """#include <vector>
#ifndef N
#define N 173
#endif
#define CHECK(call) if ((call) != cudaSuccess) return 1
const int kBlock = 32;
struct Span { float* data; int count; };
static float secretOnHost(float a, float b) { return a*b + 1; }
__device__ float secretOnDevice(float a, float b) { return a*b + 1; }
// A secret comment.
__global__ void combine(const float* a, const float* b, Span out) {
  int i = blockIdx.x*kBlock + threadIdx.x;
  if (i < N) out.data[i] = secretOnDevice(a[i], b[i]);
}
int main() {
  std::vector<float> a(N, 2), b(N, 3), c(N);
  float *da, *db, *dc;
  CHECK(cudaMalloc(&da, N*sizeof(float)));
  CHECK(cudaMalloc(&db, N*sizeof(float)));
  CHECK(cudaMalloc(&dc, N*sizeof(float)));
  CHECK(cudaMemcpy(da, a.data(), N*sizeof(float), cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(db, b.data(), N*sizeof(float), cudaMemcpyHostToDevice));
  combine<<<(N + kBlock - 1)/kBlock, kBlock>>>(da, db, Span{dc, N});
  CHECK(cudaMemcpy(c.data(), dc, N*sizeof(float), cudaMemcpyDeviceToHost));
  cudaFree(da), cudaFree(db), cudaFree(dc);
  return c[1] != secretOnHost(a[1], b[1]);
}
"""


def kernel(body):
    return f"{HEAD} {PLACES} {body} }}"


RIGHT = kernel("if (i < n) out[n - 1 - i] = in[i]*(1.0f/3);")


class Homework(ProgramTest):
    def assign(self, solution, *options):
        self.key = self.folder / "hw.json"
        self.copy = self.folder / "hw-students.json"
        return pitchlab("assign", solution, "-o", self.key, "--title", "Week <3>", "--task", "Do it.", *options)

    def assign_reversal(self, *options, source=TILED):
        solution = self.scene(*STEPS, define={"N": 173}, source=source.splitlines(), comments=["secret"])
        return self.assign(solution, *SIZES, *options)

    def hand_in(self, name, source=None, change=None, **fields):
        work = json.loads(self.copy.read_text()) | fields
        if source:
            work["source"] = source.splitlines()
        if change:
            change(work)
        return self.write(json.dumps(work), name)

    def grade(self, *arguments):
        result = pitchlab("grade", self.key, *arguments, "-o", self.folder / "out")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        with (self.folder / "out/grades.csv").open(encoding="utf-8-sig", newline="") as table:
            return list(csv.DictReader(table))

    def page(self, row):
        return (self.folder / "out" / row["feedback"]).read_text()

    def test_each_hand_in_gets_its_grade(self):
        self.assertEqual(self.assign_reversal("--sectors", "N/2").returncode, 0)
        copy = self.copy.read_text()
        self.assertNotRegex(copy, r'secret|hidden|"(96|173)"|"N": (96|173)')
        self.assertIn("secretTile", self.key.read_text())

        def easier(work):
            work["define"]["N"] = 1
            work["steps"][0]["values"] = 0
            work["assignment"]["tests"] = work["assignment"]["tests"][:1]
            work["assignment"]["limits"] = {}

        def other_blocks(work):
            work["steps"][4] |= {"grid": [1], "block": [64]}

        def greedy(work):
            work["steps"][2]["size"] = 1 << 32

        def without_input(work):
            work["steps"][0]["name"] = work["steps"][3]["src"] = "mine"

        looped = "for (i = threadIdx.x; i < n; i += 64) out[n - 1 - i] = in[i]/3;"
        unordered = "for (int k = 0; k < 4 && i < n; ++k) ((volatile float*)out)[n - 1 - i] = in[i]/3;"
        marker = self.folder / "ran"
        host = f'#include <fstream>\nstd::ofstream file("{marker}");\n{RIGHT}\nint main() {{ /* 主机 */ }}'
        huge = self.write("", "huge.json")
        with huge.open("wb") as file:
            file.truncate(1 << 31)
        cases = [
            (self.hand_in("right.json", RIGHT), "passed", 100),
            (self.hand_in("blocks.json", kernel(looped), other_blocks), "passed", 100),
            (self.write(host.replace("\n", "\r\n"), "plain.cu", "gbk"), "passed", 100),
            (self.hand_in("untouched.json"), "wrong", 0),
            (self.hand_in("wrong.json", kernel("if (i < n) out[i] = in[i]/3;")), "wrong", 0),
            (self.hand_in("unguarded.json", kernel("out[n - 1 - i] = in[i]/3;")), "fault", 75),
            (self.hand_in("racy.json", TILED.replace("__syncthreads();", "")), "race", 0),
            (self.hand_in("coded.json", kernel("if (i < n) out[n - 1 - i] = i/3.0f;")), "wrong", 0),
            (self.hand_in("easier.json", kernel("if (i < n) out[i] = 0;"), easier), "wrong", 0),
            (self.hand_in("own.json", RIGHT, without_input), "broken", 0),
            (self.hand_in("spoils.json", RIGHT[:-1] + "if (i < n) ((float*)in)[i] = 0; }"), "changes-input", 0),
            (self.hand_in("wasteful.json", kernel(unordered)), "over-limit", 0),
            (self.hand_in("endless.json", kernel("while (n > 0) ((volatile float*)out)[i % n] = 1;")), "endless", 0),
            (self.hand_in("typo.json", RIGHT, sourceDraft=[kernel("oops")]), "not-compiled", 0),
            (self.hand_in("greedy.json", RIGHT, greedy), "too-large", 0),
            (huge, "too-large", 0),
            (self.write(copy[: len(copy) // 2], "corrupt.json"), "broken", 0),
            (self.folder / "missing.json", "broken", 0),
        ]
        rows = self.grade(*(path for path, _, _ in cases), "--gradescope", "--time-limit", 100)
        got = [(row["name"], row["result"], float(row["score"])) for row in rows]
        self.assertEqual(got, [(path.stem, result, score) for path, result, score in cases])
        self.assertFalse(marker.exists())

        by_name = {row["name"]: row for row in rows}
        self.assertIn("N = 173", by_name["unguarded"]["reason"])
        self.assertIn("out[0] is 0, and should be 10.3", self.page(by_name["wrong"]))
        for name in ["right", "wrong", "racy", "wasteful"]:
            self.assertIn("data:image/png;base64,", self.page(by_name[name]))
        for name in ["right", "unguarded", "coded"]:
            text = re.sub(r'src="[^"]*"|<style>.*</style>', "", self.page(by_name[name]), flags=re.DOTALL)
            self.assertNotRegex(text, r"secret|\b(96|173)\b")
        results = (self.folder / "out/gradescope/unguarded/results.json").read_text()
        self.assertNotIn("173", results)
        self.assertEqual(json.loads(results)["score"], 75)
        tests = [(test["score"], test["max_score"], test["status"]) for test in json.loads(results)["tests"]]
        self.assertEqual(tests, [(25, 25, "passed")] * 3 + [(0, 25, "failed")])

    def test_a_program_makes_an_assignment(self):
        made = self.assign(self.write(PROGRAM), "--shown", "N=20", "--hidden", "N=173")
        self.assertEqual((made.returncode, made.stderr), (0, ""))
        copy = json.loads(self.copy.read_text())
        self.assertNotRegex(self.copy.read_text(), r"secret|main|recorded|ptx|\b173\b")
        self.assertIn("const int kBlock = 32;", copy["source"])

        def filled(body):
            return re.sub("// Your code.*", f"int i = blockIdx.x*32 + threadIdx.x; {body}", "\n".join(copy["source"]))

        right = filled("if (i < N) out.data[i] = 1 + b[i]*a[i];")
        recorded = self.folder / "recorded.json"
        pitchlab("run", self.folder / "my.cu", "-o", recorded)
        forged = json.loads(recorded.read_text())
        forged["source"] = [line.replace("a*b + 1", "a") for line in forged["source"]]
        rows = self.grade(
            self.hand_in("right.json", right, steps=[]),
            self.write(PROGRAM.replace("173", "8"), "whole.cu"),
            recorded,
            self.hand_in("coded.json", filled("if (i < N) out.data[i] = 7;")),
            self.write(json.dumps(forged), "forged.json"),
        )
        self.assertEqual([row["result"] for row in rows], ["passed"] * 3 + ["wrong"] * 2)

    def test_copies_make_an_assignment_and_names_stay_text(self):
        half = {"dst": "d", "dpitch": "p", "src": "h", "spitch": "W*4", "width": "W/2*4", "height": 2}
        steps = [
            {"call": "malloc", "name": "h", "type": "int", "shape": ["W", 2], "values": [5, 3, 8, 1, 9, 2, 7, 4]},
            {"call": "cudaMallocPitch", "name": "d", "type": "int", "pitch": "p", "width": "W*4", "height": 2},
            {"call": "cudaMemcpy2D", **half, "kind": "cudaMemcpyHostToDevice"},
        ]
        self.assertEqual(self.assign(self.scene(*steps, define={"W": 4}), "--hidden", "W=10").returncode, 0)
        self.assertEqual(len(json.loads(self.copy.read_text())["steps"]), 2)
        freed = [*steps, {"call": "cudaFree", "devPtr": "d"}]
        rows = self.grade(
            self.hand_in("a/hw.json", steps=freed),
            self.hand_in("b/hw.json", steps=[*steps[:2], steps[2] | {"width": "W*4"}]),
            self.hand_in('=1+1,"张三".json', steps=[*steps[:2], steps[2] | {"width": 8}]),
            self.hand_in("A-hw.json", steps=steps, student="@x<script>\n李四"),
        )
        self.assertEqual([row["result"] for row in rows], ["passed", "wrong", "wrong", "passed"])
        self.assertEqual([row["name"] for row in rows[:3]], ["a/hw", "b/hw", '\'=1+1,"张三"'])
        self.assertTrue(rows[3]["name"].startswith("'@x<script>"))
        self.assertEqual(len({row["feedback"].lower() for row in rows}), 4)
        self.assertNotIn("<script>", self.page(rows[3]))
        self.assertTrue((self.folder / "out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbf"))

        # An output is never an input, and the students' copy grades nothing.
        table = self.folder / "out/grades.csv"
        before = table.read_bytes()
        self.assertEqual(pitchlab("grade", self.key, table, "-o", self.folder / "out").returncode, 2)
        self.assertIn("students' copy", pitchlab("grade", self.copy, self.copy, "-o", self.folder / "out").stderr)
        self.assertEqual(table.read_bytes(), before)

        # A small file that unpacks to more than a hand-in may use.
        packer = zlib.compressobj(1)
        zeros = bytes(1 << 24)
        packed = b"".join(packer.compress(zeros) for _ in range(5)) + packer.flush()
        bomb = {"call": "malloc", "name": "z", "type": "char", "shape": [5 << 24]}
        bomb["values"] = {"zlib": base64.b64encode(packed).decode()}
        rows = self.grade(self.hand_in("bomb.json", steps=[bomb, *steps]), self.folder / "a/hw.json")
        self.assertEqual([row["result"] for row in rows], ["too-large", "passed"])

    def test_a_hand_in_past_its_time_costs_its_own_row(self):
        self.assertEqual(self.assign_reversal().returncode, 0)
        slow = "template <int A, int B> struct T : T<A - 1, B*2 % 9999991>, T<A - 1, (B*2 + 1) % 9999991> {};"
        slow += "template <int B> struct T<0, B> {}; __device__ T<40, 1> t;"
        rows = self.grade(self.hand_in("slow.json", slow + RIGHT), "--time-limit", 1, "--gradescope")
        self.assertEqual((rows[0]["result"], rows[0]["score"]), ("endless", "0"))
        self.assertEqual(json.loads((self.folder / "out/results.json").read_text())["score"], 0)

    def test_marks_choose_the_starting_code(self):
        marked = TILED.replace("  __syncthreads();", "  // BEGIN SOLUTION\n  __syncthreads();\n  // END SOLUTION")
        self.assertEqual(self.assign_reversal(source=marked).returncode, 0)
        self.assertIn("secretTile", self.copy.read_text())
        self.assertNotIn("__syncthreads", self.copy.read_text())

    def test_what_would_not_work_is_refused(self):
        def refusal(result):
            self.assertEqual(result.returncode, 2)
            self.assertFalse(self.key.exists() or self.copy.exists())
            return result.stderr

        self.assertIn(
            "itself does not pass", refusal(self.assign_reversal(source=TILED.replace("__syncthreads();", "")))
        )
        self.assertIn("itself does not pass", refusal(self.assign_reversal("--sectors", 1)))
        self.assertIn("passes already", refusal(self.assign_reversal("--start", self.write(RIGHT))))
        self.assertIn("come in pairs", refusal(self.assign_reversal(source="// BEGIN SOLUTION\n" + TILED)))
        self.assertIn("same defines", refusal(self.assign_reversal("--hidden", "M=3")))
        fixed = PROGRAM.replace("#ifndef N\n", "").replace("#endif\n", "")
        self.assertIn("#ifndef N", refusal(self.assign(self.write(fixed), "--shown", "N=20")))


if __name__ == "__main__":
    unittest.main()
