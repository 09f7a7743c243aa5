"""The WebAssembly engine gives what the GPU gave, and to the byte what the desktop's engine gives."""

import json
import os
import re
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
                    # The desktop's tests say how close the other buffers must come.
                    if "bytes" in buffer and not {"approximate", "varying"} & got["buffers"][name].keys():
                        self.assertEqual(got["buffers"][name]["bytes"], without_undefined_runs(buffer["bytes"]))

    def test_every_instruction_gives_the_gpus_bits_in_every_rounding_mode(self):
        def digests(*command):
            return dict(line.split() for line in run(*command, self.folder / "kernels.json").stdout.splitlines())

        theirs = digests(Path(DESKTOP).with_name("pitchlab_digests"))
        ours = digests(Path(os.environ["PITCHLAB_PLAYWRIGHT"]) / "bin/node", ROOT / "build-web/pitchlab_digests.js")
        lines = (ROOT / "tests/recordings/instructions.jsonl").read_text().splitlines()
        # An approximate instruction has no digest from the GPU, and must give the desktop's.
        wanted = {
            each["instruction"]: each.get("digest", theirs[each["instruction"]]) for each in map(json.loads, lines)
        }
        self.assertEqual([spelling for spelling in wanted if ours.get(spelling) != wanted[spelling]], [])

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
    if "PITCHLAB_PLAYWRIGHT" not in os.environ or not (ROOT / "build-web/pitchlab_node.js").exists():
        print("This needs what ./check -R Web builds.")
        sys.exit(77)
    unittest.main()
