"""The programs of tests/programs. With -DMISTAKE, one in mistakes/ has the fault that its `// <- KIND` tags name."""

import json
import re
import unittest
from pathlib import Path

from program import ProgramTest, pitchlab

PROGRAMS = Path(__file__).resolve().parents[1] / "programs"
# What each printed on a GPU, without its mistake.
OUTPUTS = json.loads((PROGRAMS / "outputs.json").read_text())


def summary(result):
    return [(finding["kind"], finding.get("line"), finding["severity"]) for finding in result["findings"]]


class Programs(ProgramTest):
    def run_json(self, *arguments):
        result = json.loads(pitchlab("run", "--json", *arguments).stdout)
        self.assertNotIn("error", result)
        return result

    def assert_replays(self, saved, result):
        """A saved scene lacks the program's folder, and the host bytes that no call read."""
        steps = json.loads(Path(saved["file"]).read_text())["steps"]
        on_host = {step["name"] for step in steps if step["call"] == "malloc"}
        for name, buffer in saved["buffers"].items():
            whole = result["buffers"][name]
            if name in on_host and "bytes" in buffer:
                digits = zip(buffer["bytes"], whole["bytes"], strict=True)
                self.assertTrue(all(kept in ("?", digit) for kept, digit in digits))
                buffer["bytes"] = whole["bytes"]
        without_folder = json.loads(json.dumps(result).replace(f"{Path(result['file']).parent}/", ""))
        self.assertEqual(saved | {"file": ""}, without_folder | {"file": ""})

    def test_each_program_has_its_output(self):
        # What the measuring programs printed is in files beside them.
        paths = [path for path in PROGRAMS.glob("*/*.cu") if path.parent.name not in ("measured", "traffic")]
        self.assertCountEqual(OUTPUTS, [f"{path.parent.name}/{path.stem}" for path in paths])

    def test_right_programs_print_what_a_gpu_printed_and_replay_the_same(self):
        for name, output in OUTPUTS.items():
            with self.subTest(name):
                result = self.run_json(PROGRAMS / f"{name}.cu", "-o", self.folder / "saved.json")
                self.assertEqual(result["stdout"], output)
                self.assertEqual([finding for finding in summary(result) if finding[2] != "note"], [])
                self.assert_replays(self.run_json(self.folder / "saved.json"), result)

    def test_flat_memory_is_drawn_with_the_rows_that_its_kernel_walks(self):
        for name, buffer, columns in [("tiled-matrix-multiply", "dA", 38), ("vector-add", "gpu_2", 256)]:
            pitchlab("save", PROGRAMS / f"right/{name}.cu", "--buffer", buffer, "-o", self.folder / "rows.csv")
            self.assertEqual((self.folder / "rows.csv").read_text().splitlines()[0].count(",") + 1, columns)

    def test_mistakes_are_named_on_their_lines(self):
        for path in sorted(PROGRAMS.glob("mistakes/*.cu")):
            lines = enumerate(path.read_text().splitlines(), 1)
            tags = {(tag[1], number) for number, line in lines if (tag := re.search(r"// <- (\S+)", line))}
            with self.subTest(path.stem):
                found = summary(self.run_json(path, "-DMISTAKE"))
                self.assertTrue(tags & {finding[:2] for finding in found}, f"{found} has none of {tags}")


if __name__ == "__main__":
    unittest.main()
