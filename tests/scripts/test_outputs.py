"""No output replaces an input or a file of another kind, and each can be made again."""

import shutil
import unittest
from pathlib import Path

from program import ProgramTest, pitchlab

TESTS = Path(__file__).resolve().parents[1]
COPY = TESTS.parent / "docs/scenes/copy.json"
PROGRAM = '#include "empty.h"\nint main() { int *d; cudaMalloc(&d, 16); }\n'


class Outputs(ProgramTest):
    def commands(self):
        """Each with the name of its output."""
        table = self.write("1,2,3\n4,5,6\n", "table.csv")
        return [
            (["import", table], "a.json"),
            (["run", COPY], "b.json"),
            (["export", COPY], "c.cu"),
            (["save", COPY, "--buffer", "dst"], "d.csv"),
            (["save", COPY, "--buffer", "dst"], "e.npy"),
            *[(["render", COPY, "--size", 400], f"f.{form}") for form in ["png", "svg", "gif"]],
            *[(["bench", "--width", 64, "--height", 4], f"g.{form}") for form in ["json", "csv"]],
        ]

    def assert_survives(self, path, *command):
        before = path.read_bytes()
        result = pitchlab(*command)
        self.assertEqual((result.returncode, path.read_bytes()), (2, before))
        self.assertIn(f"{path.name} cannot be written", result.stderr)

    def test_a_file_of_ones_own_survives(self):
        for command, name in self.commands():
            with self.subTest(name):
                path = self.write("My own work\n", name)
                self.assert_survives(path, *command, "-o", path)

    def test_each_output_replaces_an_empty_file_and_then_itself(self):
        for command, name in self.commands():
            with self.subTest(name):
                path = self.write("", name)
                for _ in range(2):
                    self.assertEqual(pitchlab(*command, "-o", path).returncode, 0)

    def test_a_photo_a_sheet_and_a_lesson_are_other_kinds(self):
        photo = Path(shutil.copy(TESTS / "data/colours.png", self.folder))
        self.assert_survives(photo, "render", COPY, "-o", photo)
        sheet = self.write("x,y\n1,2\n", "sheet.csv")
        self.assert_survives(sheet, "save", COPY, "--buffer", "dst", "-o", sheet)
        lesson = Path(shutil.copy(TESTS / "formats/1/lesson.json", self.folder))
        self.assert_survives(lesson, "import", sheet, "-o", lesson)

    def test_a_released_figure_is_made_again(self):
        figure = shutil.copy(TESTS / "formats/1/figure.png", self.folder)
        self.assertEqual(pitchlab("render", COPY, "-o", figure).returncode, 0)

    def test_a_screenshot_replaces_neither_a_scene_nor_the_figure_that_it_shows(self):
        scene = Path(shutil.copy(COPY, self.folder))
        self.assert_survives(scene, "--screenshot", scene)
        figure = Path(shutil.copy(TESTS / "formats/1/figure.png", self.folder))
        self.assert_survives(figure, figure, "--screenshot", figure)

    def test_a_programs_sources_and_headers_survive(self):
        header, other = self.write("", "empty.h"), self.write("int one() { return 1; }\n", "util.cpp")
        for path in [header, other]:
            self.assert_survives(path, "run", self.write(PROGRAM), "--source", other, "-o", path)

    def test_a_tutorial_replaces_only_its_own_pages(self):
        for _ in range(2):
            self.assertEqual(pitchlab("tutorial", COPY, "-o", self.folder).returncode, 0)
        for name in ["index.html", "index.md"]:
            made = (self.folder / name).read_text()
            page = self.write("# My blog\n", name)
            before = {path: path.read_bytes() for path in self.folder.iterdir()}
            self.assertEqual(pitchlab("tutorial", COPY, "--title", "New", "-o", self.folder).returncode, 2)
            self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)
            page.write_text(made)


if __name__ == "__main__":
    unittest.main()
