"""The WebAssembly engine gives what the GPU gave, and to the byte what the desktop's engine gives."""

import json
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WASM = ROOT / "tools/pitchlab-wasm"
DESKTOP = os.environ["PITCHLAB"]
# What a page has room for. A scene that needs more is refused there.
NO_MEMORY = "too little free memory"


def run(program, *arguments):
    environment = os.environ | {"LC_ALL": "C"}
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, env=environment, check=False)


def reports(program, files):
    return [
        json.loads(line) for line in run(program, "run", "--json", "--backend", "model", *files).stdout.splitlines()
    ]


def without_undefined_runs(text):
    return re.sub(r"\?\{(\d+)\}", lambda match: "??" * int(match[1]), text)


def real_bits(dice, code):
    """Edge values, numbers whose sums tie or cancel, and any bits."""
    tiny, huge = (1e-45, 3.4e38) if code == "f" else (5e-324, 1.7e308)
    edge = dice.choice([0.0, -0.0, 1.0, -1.0, tiny, -tiny, huge, -huge, float("inf"), float("nan"), 0.1, 3.0])
    few_bits = dice.randint(-15, 15) * 2.0 ** dice.randint(-60, 60)
    packed = dice.choice([*(struct.pack(code, x) for x in (edge, few_bits, dice.uniform(-4, 4))), dice.randbytes(8)])
    return packed[: struct.calcsize(code)].ljust(8, b"\0")


class Engine(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, scenes):
        files = [self.folder / f"{index}.json" for index in range(len(scenes))]
        for file, scene in zip(files, scenes, strict=True):
            file.write_text(json.dumps(scene))
        return files

    def same_as_on_the_desktop(self, files):
        ours, theirs = reports(WASM, files), reports(DESKTOP, files)
        self.assertEqual([len(ours), len(theirs)], [len(files)] * 2)
        self.assertEqual([a["file"] for a, b in zip(ours, theirs, strict=True) if a != b], [])
        return ours

    def test_every_recorded_scene_gives_the_gpus_statuses_and_bytes(self):
        groups = [path for path in sorted((ROOT / "tests/recordings").glob("*.jsonl")) if path.stem != "instructions"]
        cases = [json.loads(line) for group in groups for line in group.read_text().splitlines()]
        files = self.write([case["scene"] for case in cases])
        for case, got in zip(cases, self.same_as_on_the_desktop(files), strict=True):
            with self.subTest(case["id"]):
                statuses = [step["status"] for step in case["expect"]["steps"]]
                self.assertEqual([step["status"] for step in got["steps"]], statuses)
                for name, buffer in case["expect"]["buffers"].items():
                    if "bytes" in buffer:
                        self.assertEqual(got["buffers"][name]["bytes"], without_undefined_runs(buffer["bytes"]))

    def test_every_rounding_mode_gives_the_same_bits(self):
        recorded = [
            json.loads(line) for line in (ROOT / "tests/recordings/instructions.jsonl").read_text().splitlines()
        ]
        spellings = [each["instruction"] for each in recorded]
        dice = random.Random(1)
        scenes = []
        for source, code in [("f32", "f"), ("f64", "d"), ("s64", "d"), ("u64", "d"), ("s32", "f"), ("u32", "f")]:
            chosen = [
                s for s in spellings if re.fullmatch(rf"\w+\.(r[nzmp]|approx)(\.ftz|\.sat)*(\.f32|\.f64)?\.{source}", s)
            ]
            self.assertGreater(len(chosen), 7)
            values = list(struct.unpack("1536I", b"".join(real_bits(dice, code) for _ in range(768))))
            scenes.append(self.scene_of(chosen, values))
        for report in self.same_as_on_the_desktop(self.write(scenes)):
            self.assertEqual({step["status"] for step in report["steps"]}, {"cudaSuccess"})
            self.assertNotIn("?", report["buffers"]["out"]["bytes"])

    @staticmethod
    def scene_of(spellings, values):
        """256 threads each try every instruction on three operands of their own."""
        lines = []
        for index, spelling in enumerate(spellings):
            name, *rest = spelling.split(".")
            types = [part for part in rest if re.fullmatch(r"[fsu]\d\d", part)]
            count = {"fma": 3, "mad": 3, "add": 2, "sub": 2, "mul": 2, "div": 2}.get(name, 1)
            letter, cast = ("l", "long long") if types[-1].endswith("64") else ("r", "int")
            inputs = ", ".join(f'"{letter}"(({cast})in[3*t + {n}])' for n in range(count))
            places = ", ".join(f"%{n}" for n in range(count + 1))
            result, letter = ("wide", "l") if types[0] == "f64" else ("narrow", "r")
            lines.append(
                f'asm("{spelling} {places};" : "={letter}"({result}) : {inputs}); out[{index}*256 + t] = {result};'
            )
        head = "__global__ void k(const long long* in, long long* out) { int t = threadIdx.x, narrow; long long wide;"
        return {
            "format": 1,
            "source": [head, *lines, "}"],
            "steps": [
                {"call": "malloc", "name": "h", "type": "unsigned int", "shape": [len(values)], "values": values},
                {"call": "cudaMalloc", "name": "in", "type": "long long", "size": 4 * len(values)},
                {"call": "cudaMalloc", "name": "out", "type": "long long", "size": 2048 * len(spellings)},
                {"call": "cudaMemcpy", "dst": "in", "src": "h", "count": 4 * len(values), "kind": "cudaMemcpyDefault"},
                {"call": "launch", "kernel": "k", "grid": [1], "block": [256], "args": ["in", "out"]},
            ],
        }

    def test_sizes_and_offsets_beyond_32_bits_are_not_cut_short(self):
        buffer = {"call": "cudaMalloc", "name": "d", "type": "int", "size": "4*sizeof(void*)"}
        fills = [
            {"call": "cudaMemset", "devPtr": "d", "value": 1, "count": 2**32 + 4},
            {"call": "cudaMemset", "devPtr": f"d + {2**32}", "value": 1, "count": 4},
            {"call": "cudaMemset2D", "devPtr": "d", "pitch": 2**32 + 8, "value": 1, "width": 8, "height": 2},
        ]
        for report in self.same_as_on_the_desktop(
            self.write([{"format": 1, "steps": [buffer, fill]} for fill in fills])
        ):
            self.assertEqual(report["buffers"]["d"]["bytes"], "??" * 32)
        (huge,) = reports(WASM, self.write([{"format": 1, "steps": [buffer | {"size": 2**32 + 16}]}]))
        self.assertIn(NO_MEMORY, huge["error"])

    def test_recorded_programs_have_the_same_results_and_findings(self):
        names = ["right/reduction", "right/texture-rotation", "right/wmma-shapes", "right/kernel-printf"]
        names += ["mistakes/votes-counted-without-atomics", "mistakes/last-block-runs-past-the-end"]
        files = [self.folder / f"{index}.json" for index in range(len(names))]
        for name, file in zip(names, files, strict=True):
            run(DESKTOP, "run", ROOT / f"tests/programs/{name}.cu", "-DMISTAKE", "--backend", "model", "-o", file)
        results = self.same_as_on_the_desktop(files)
        self.assertIn("race", [finding["kind"] for finding in results[4]["findings"]])

    def test_every_lesson_holds_with_the_kernels_that_the_page_has(self):
        result = run(WASM, "lesson", "--strict", *sorted((ROOT / "assets/lessons").glob("[0-9]*.json")))
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)


if __name__ == "__main__":
    if not (ROOT / "build-web/pitchlab_node.js").exists():
        print("This needs what ./check -R Web builds.")
        sys.exit(77)
    unittest.main()
