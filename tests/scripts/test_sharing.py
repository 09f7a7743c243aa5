"""pitchlab link, and tutorials that link to their live scenes."""

import base64
import json
import random
import re
import unittest
import zlib
from html import unescape
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from program import ProgramTest, pitchlab

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "docs/scenes/copy.json"


def unpacked(address, key):
    """As docs/browser.md describes it."""
    (packed,) = parse_qs(urlsplit(address).fragment)[key]
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(packed + "==")))


class Sharing(ProgramTest):
    def long_scene(self):
        values = random.Random(1).choices(range(1 << 30), k=40000)
        return self.scene({"call": "malloc", "name": "h", "type": "int", "shape": [200, 200], "values": values})

    def test_a_link_has_the_scene_and_the_figure_after_its_hash(self):
        address = pitchlab("link", COPY, "--figure", "copy", "--site", "https://example.org/lab/").stdout.strip()
        self.assertTrue(address.startswith("https://example.org/lab/#step=3&"), address)
        self.assertEqual(unpacked(address, "scene"), json.loads(COPY.read_text()))
        self.assertEqual(unpacked(address, "view")["hover"], "dst[2][1]")

    def test_a_recorded_programs_link_tells_nothing_of_its_folder(self):
        program = self.write((ROOT / "docs/scenes/brighten.cu").read_text())
        scene = unpacked(pitchlab("link", program).stdout.strip(), "scene")
        self.assertIn("recorded", scene)
        self.assertNotIn(self.folder.name, json.dumps(scene))

    def test_a_long_scene_is_refused_and_can_be_written_instead(self):
        result = pitchlab("link", self.long_scene())
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn("64000 characters", result.stderr)
        self.assertEqual(pitchlab("link", self.long_scene(), "-o", self.folder / "sent.json").returncode, 0)
        self.assertEqual(pitchlab("run", self.folder / "sent.json").returncode, 0)

    def test_a_source_that_does_not_compile_is_refused(self):
        broken = self.folder / "broken.json"
        launch = {"call": "launch", "kernel": "k", "grid": [1], "block": [1], "args": []}
        broken.write_text(json.dumps({"format": 1, "source": ["__global__ void k() { oops }"], "steps": [launch]}))
        result = pitchlab("link", broken)
        self.assertEqual(result.returncode, 2)
        self.assertIn("oops", result.stderr)

    def test_each_figure_of_a_tutorial_links_to_its_step(self):
        out = self.folder / "out"
        result = pitchlab("tutorial", COPY, "--steps", "2-3", "--live", "../lab/", "-o", out)
        self.assertEqual(result.returncode, 0, result.stderr)
        in_html = [unescape(link) for link in re.findall(r'href="(\.\./lab/#[^"]+)"', (out / "index.html").read_text())]
        self.assertEqual(re.findall(r"\]\((\.\./lab/#[^)]+)\)", (out / "index.md").read_text()), in_html)
        self.assertEqual([parse_qs(urlsplit(link).fragment)["step"] for link in in_html], [["2"], ["3"]])
        self.assertEqual(unpacked(in_html[0], "scene")["title"], "The left half of a matrix")

    def test_a_tutorial_offers_a_long_scene_as_a_file(self):
        out = self.folder / "out"
        self.assertEqual(pitchlab("tutorial", self.long_scene(), "--live", "../lab/", "-o", out).returncode, 0)
        self.assertIn("](scene-1.json)", (out / "index.md").read_text())
        self.assertEqual(pitchlab("run", out / "scene-1.json").returncode, 0)

    def test_a_site_that_is_no_address_is_refused(self):
        result = pitchlab("tutorial", COPY, "--live", "javascript:alert(1)", "-o", self.folder / "out")
        self.assertEqual(result.returncode, 2)
        self.assertFalse((self.folder / "out").exists())


if __name__ == "__main__":
    unittest.main()
