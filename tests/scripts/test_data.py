"""`pitchlab import` and `pitchlab save`, from a user's file to a scene and back."""

import json
import unittest
from pathlib import Path

from program import ProgramTest, pitchlab

SAMPLES = Path(__file__).resolve().parents[1] / "data"


class Data(ProgramTest):
    def succeeds(self, *arguments):
        result = pitchlab(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def test_a_matrix_comes_back_through_the_device(self):
        scene, npy, csv = (self.folder / name for name in ["scene.json", "矩阵.npy", "back.csv"])
        (self.folder / "in.csv").write_text("Größe;Preis\n1,5;-2\n0,1;1e3\n")
        self.assertIn("Line 1", self.succeeds("import", self.folder / "in.csv", "-o", scene))
        self.succeeds("save", scene, "--buffer", "dst", "-o", npy)
        self.assertIn("2 × 2 of float", self.succeeds("import", npy, "-o", scene))
        self.succeeds("save", scene, "--buffer", "dst", "-o", csv)
        self.assertEqual(csv.read_text(), "1.5,-2\n0.1,1000\n")

    def test_a_picture_becomes_its_pixels(self):
        self.succeeds("import", SAMPLES / "colours.png", "-o", self.folder / "scene.json")
        buffers = json.loads(pitchlab("run", self.folder / "scene.json", "--json").stdout)["buffers"]
        self.assertEqual(buffers["src"]["bytes"], "ff000000ff000000ff010203")

    def test_a_doubt_is_named_and_an_option_settles_it(self):
        table, scene = self.folder / "in.csv", self.folder / "scene.json"
        table.write_text("1.234;5\n6;7\n")
        result = pitchlab("import", table, "-o", scene)
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, r'line 1.*"1\.234".*--decimal')
        self.assertFalse(scene.exists())
        self.succeeds("import", table, "-o", scene, "--decimal", "comma")
        self.assertEqual(json.loads(scene.read_text())["steps"][0]["values"], [1234, 5, 6, 7])

    def test_options_settle_the_separator_and_the_first_row(self):
        table, scene = self.write("0 1\t2\n170 500\t230\n", "in.txt"), self.folder / "scene.json"
        self.succeeds("import", table, "-o", scene, "--separator", "space", "--first-row", "header")
        self.assertEqual(json.loads(scene.read_text())["steps"][0]["values"], [170, 500, 230])

    def test_the_input_is_never_replaced(self):
        table = self.folder / "in.csv"
        table.write_text("1,2,3\n")
        self.assertEqual(pitchlab("import", table, "-o", table).returncode, 2)
        self.assertEqual(table.read_text(), "1,2,3\n")

    def test_unwritten_cells_are_empty_and_counted(self):
        scene = self.scene(
            {"call": "cudaMallocPitch", "name": "d", "type": "unsigned char", "width": 3, "height": 2, "pitch": "p"},
            {"call": "cudaMemset2D", "devPtr": "d", "pitch": "p", "value": 7, "width": 2, "height": 2},
            {"call": "cudaFree", "devPtr": "d"},
        )
        self.assertIn("2 values", self.succeeds("save", scene, "--buffer", "d", "-o", self.folder / "d.csv"))
        self.assertEqual((self.folder / "d.csv").read_text(), '7,7,""\n7,7,""\n')
        self.assertIn("3 × 2", self.succeeds("import", self.folder / "d.csv", "-o", self.folder / "back.json"))
        self.assertIn("These exist: d", pitchlab("save", scene, "--buffer", "e", "-o", self.folder / "e.csv").stderr)


if __name__ == "__main__":
    unittest.main()
