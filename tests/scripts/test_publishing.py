"""Figures for a blog, a GIF's speed, slides, and titles in the reader's language."""

import base64
import json
import re
import struct
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from program import ProgramTest, pitchlab

ROOT = Path(__file__).resolve().parents[2]
SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "</p></script><script>x</script><img src=x onerror=y> &amp; \"a' 中文"
TILED = [
    "__global__ void turn(const int* in, int* out) {",
    "  __shared__ int tile[8][8];",
    "  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y*8 + threadIdx.x];",
    "  __syncthreads();",
    "  out[threadIdx.y*8 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];",
    "}",
]


def host(name="h", **fields):
    return {"call": "malloc", "name": name, "type": "int", "shape": ["W", "H"], "values": "index", **fields}


def pitched(**fields):
    return {
        "call": "cudaMallocPitch",
        "name": "d",
        "type": "int",
        "pitch": "p",
        "width": "W*4",
        "height": "H",
        **fields,
    }


def upload(**fields):
    sizes = {"dpitch": "p", "spitch": "W*4", "width": "W*4", "height": "H"}
    return {"call": "cudaMemcpy2D", "dst": "d", "src": "h", **sizes, "kind": "cudaMemcpyHostToDevice", **fields}


def texts_of(svg):
    """Each text, with its font's size in the figure's pixels."""
    root = ElementTree.fromstring(svg)
    scale = float(root.get("width")) / float(root.get("viewBox").split()[2])
    return [(text.text, float(text.get("font-size")) * scale) for text in root.iter(SVG + "text")]


class Deck(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.slides, self.links = [], [], []
        self.is_in_slide = False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        fields = dict(attrs)
        self.tags.append(tag)
        self.links += [fields[key] for key in ("src", "href") if key in fields]
        if tag == "section":
            self.slides.append({"text": "", "picture": [], "alt": ""})
            self.is_in_slide = True
        if fields.get("class") == "figure":
            svg = base64.b64decode(fields["src"].partition(",")[2])
            self.slides[-1] |= {"picture": [text for text, _ in texts_of(svg)], "alt": fields["alt"]}

    def handle_endtag(self, tag):
        self.is_in_slide = self.is_in_slide and tag != "section"

    def handle_data(self, data):
        if self.is_in_slide:
            self.slides[-1]["text"] += data


class Publishing(ProgramTest):
    def make(self, command, source, name, *options):
        result = pitchlab(command, source, "-o", self.folder / name, *options)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return (self.folder / name).read_bytes()

    def texts(self, scene, *options):
        return texts_of(self.make("render", scene, "a.svg", *options))

    def copy(self, width=6, height=4, **fields):
        return self.scene(host(), pitched(), upload(**fields), define={"W": width, "H": height})

    def assert_readable(self, scene, *options):
        with self.subTest(scene=scene.name, options=options):
            texts = self.texts(scene, "--size", 720, *options)
            self.assertGreaterEqual(min(size for _, size in texts), 11)
            self.assertEqual([text for text, _ in texts if len(text) > 1 and text.endswith("…")], [])

    def test_the_manuals_figures_are_readable_in_a_blog(self):
        for scene in sorted((ROOT / "docs/scenes").glob("*.json")):
            names = [
                each["name"] for step in json.loads(scene.read_text())["steps"] for each in step.get("figures", [])
            ]
            for index, name in enumerate(names):
                self.assert_readable(scene, "--figure", name, "--lang", ["en", "zh-Hans"][index % 2])

    def test_pairs_and_extreme_matrices_are_readable_in_a_blog(self):
        for width, height in [(1, 1), (300, 200), (1, 500), (500, 1)]:
            self.assert_readable(self.copy(width, height))
        self.assert_readable(self.copy(figures=[{"name": "f", "mistake": "width-in-elements"}]), "--figure", "f")

    def test_stepping_and_traffic_are_readable_in_a_blog(self):
        flat = {"call": "cudaMalloc", "type": "int", "size": 256, "shape": [8, 8]}
        fill = {"call": "cudaMemset", "devPtr": "a", "value": 0, "count": 256}
        launch = {"call": "launch", "kernel": "turn", "grid": [1], "block": [8, 8], "args": ["a", "b"]}
        scene = self.scene(flat | {"name": "a"}, flat | {"name": "b"}, fill, launch, launch, source=TILED)
        for options in [[], ["--at", "end"], ["--why", "b[1][2]"], ["--traffic"], ["--launches", "4,5"]]:
            self.assert_readable(scene, *options)

    def test_a_height_shrinks_no_text_while_all_has_room(self):
        for options in [["720x720"], ["720x405", "--panels", "buffers,dimensions"]]:
            self.assertGreaterEqual(min(size for _, size in self.texts(self.copy(), "--size", *options)), 11)

    def test_buffers_are_stacked_to_keep_their_numbers(self):
        texts = [text for text, _ in self.texts(self.copy(20, 8), "--size", 720, "--panels", "buffers")]
        self.assertEqual(texts.count("159"), 2)

    def test_a_pitched_allocation_has_brackets(self):
        for width, padding, pitch in [(7, 484, 512), (130, 504, 1024), (128, 0, 512)]:
            texts = {text for text, _ in self.texts(self.copy(width), "--step", 2)}
            self.assertLessEqual({f"width {4 * width} B", f"pitch {pitch} B"}, texts)
            self.assertEqual(f"padding {padding} B" in texts, padding > 0)
        self.assertNotIn("pitch 512 B", dict(self.texts(self.copy(), "--step", 2, "--without", "dimensions")))

    def test_a_named_figure_keeps_a_gifs_speed(self):
        def delays(*options):
            gif = self.make("render", scene, "a.gif", "--figure", "f", *options)
            return [10 * struct.unpack("<H", each)[0] for each in re.findall(rb"\x21\xf9\x04.(..).\x00\x2c", gif, re.S)]

        scene = self.copy(2, 2, figures=[{"name": "f", "delay": 250, "size": 200, "panels": ["buffers"]}])
        self.assertEqual(delays(), [250, 250, 750])
        self.assertEqual(delays("--delay", 40), [40, 40, 120])
        refused = pitchlab("render", scene, "-o", self.folder / "b.gif", "--delay", 5)
        self.assertIn("--delay: a frame lasts a whole number of milliseconds, from 20 to 60000", refused.stderr)

    def test_titles_are_in_the_figures_language(self):
        lesson = ROOT / "assets/lessons/04-pitch.json"
        for scene, language, title in [
            (lesson, "en", "Filling a pitched matrix"),
            (lesson, "zh-Hant", "pitch 與填補"),
            (ROOT / "docs/scenes/copy.json", "zh-Hans", "矩阵的左半部分"),
            (self.scene(host(), define={"W": 1, "H": 1}, title="Mine", translatedTitle=7), "zh-Hans", "Mine"),
        ]:
            svg = self.make("render", scene, "a.svg", "--step", 1, "--lang", language)
            self.assertEqual(ElementTree.fromstring(svg).find(SVG + "title").text, title)

    def lesson(self):
        pages = [
            {"step": 1, "text": {"en": MARKUP + " `<b>` {6=W}", "zh-Hant": "第一頁"}},
            {"step": 3, "text": "And?", "predict": {"value": "d[3][5]"}, "answer": "It is {23=d[3][5]}."},
        ]
        task = {"text": "Mend it.", "step": 3, "goal": ["d"], "start": {"steps": {"3": {"width": "W"}}}}
        task |= {"hints": [MARKUP], "answer": "Bytes."}
        lesson = {"title": MARKUP, "question": MARKUP, "pages": pages, "challenge": task}
        return self.scene(host(), pitched(), upload(), define={"W": 6, "H": 4}, lesson=lesson)

    def test_slides_hide_an_answer_until_the_next_one(self):
        _, page, question, answer, task, solution = Deck(self.make("slides", self.lesson(), "a.html").decode()).slides
        self.assertIn("<b> 6", page["text"])
        self.assertEqual((question["picture"].count("23"), question["picture"].count("?")), (1, 24))
        self.assertNotIn("cudaSuccess", question["text"])
        self.assertNotIn("Copied", question["alt"])
        self.assertIn("It is 23.", answer["text"])
        self.assertNotIn("?", answer["picture"])
        self.assertIn("Goal: d", task["text"])
        self.assertNotIn("Fix:", task["text"])
        self.assertIn("Bytes.", solution["text"])

    def test_slides_load_nothing_and_keep_text_as_text(self):
        deck = Deck(self.make("slides", self.lesson(), "a.html").decode())
        self.assertEqual(deck.tags.count("script"), 1)
        self.assertEqual({link.partition(",")[0] for link in deck.links}, {"data:image/svg+xml;base64"})
        self.assertEqual([slide["text"].count(MARKUP) for slide in deck.slides], [2, 2, 1, 1, 2, 1])

    def test_slides_in_another_language_replace_only_slides(self):
        self.make("slides", self.lesson(), "a.html")
        html = self.make("slides", self.lesson(), "a.html", "--lang", "zh-Hant").decode()
        self.assertIn('<html lang="zh-Hant">', html)
        self.assertIn("第一頁", Deck(html).slides[1]["text"])
        self.assertIn("揭曉", Deck(html).slides[2]["text"])
        mine = self.write("<p>mine</p>", "mine.html")
        self.assertEqual(pitchlab("slides", "03-one-line-of-bytes", "-o", mine).returncode, 2)
        self.assertEqual(mine.read_text(), "<p>mine</p>")
        self.assertIn("no lesson", pitchlab("slides", self.copy(), "-o", self.folder / "b.html").stderr)

    def test_without_a_display_no_library_complains(self):
        for variables in [{}, {"WAYLAND_DISPLAY": "wayland-0"}, {"XDG_RUNTIME_DIR": ""}, {"DISPLAY": ""}]:
            self.assertEqual(pitchlab("doctor", **variables).stderr, "")
            self.assertRegex(pitchlab(**variables).stderr, r"\Apitchlab: There is no display.*\n\Z")


if __name__ == "__main__":
    unittest.main()
