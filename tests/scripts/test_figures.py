"""`render` and `tutorial`, read back with parsers that are not Pitchlab's."""

import base64
import json
import re
import subprocess
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from program import ProgramTest, pitchlab

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "docs/scenes/copy.json"
TEXTURE = ROOT / "docs/scenes/texture.json"
SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "</text><script>x</script> \"a' &amp; ]]> ![i](u) *b* `c` http://a.example |~~d~~| */ 中文 \\"
PAGE_TAGS = {"h1", "h2", "h3", "p", "br", "img", "pre", "code", "blockquote", "em"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.images, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "img":
            self.images.append(dict(attrs))

    def handle_data(self, data):
        self.text += data


def as_on_github(markdown):
    options = ["--unsafe", "-e", "table", "-e", "strikethrough", "-e", "tasklist"]
    return subprocess.run(["cmark-gfm", *options, markdown], capture_output=True, text=True, check=True).stdout


class Figures(ProgramTest):
    def succeed(self, *arguments):
        result = pitchlab(*arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def render(self, scene, name, *options):
        self.succeed("render", scene, "-o", self.folder / name, *options)
        return (self.folder / name).read_bytes()

    def files(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))

    def marked_up_scene(self):
        figure = {"name": MARKUP, "alt": MARKUP, "callouts": [{"cell": "h[0]", "text": MARKUP}]}
        note = f"{MARKUP}\n\n# 1\n    2\n- 3\n4. x\n===\n```"
        step = {"call": "malloc", "name": "h", "type": "int", "shape": [2], "note": note, "figures": [figure]}
        return self.scene(step, title=MARKUP)

    def test_svg_has_a_rectangle_and_a_text_for_each_cell(self):
        scene = self.scene({"call": "malloc", "name": "h", "type": "int", "shape": [5, 3], "values": "index"})
        svg = ElementTree.fromstring(self.render(scene, "a.svg", "--panels", "buffers", "--size", "900x400"))
        self.assertEqual((svg.get("width"), svg.get("height")), ("900", "400"))
        [cells] = svg.findall(f".//{SVG}g[@data-buffer='h']")
        ground, *values = cells.findall(SVG + "rect")
        self.assertEqual(len({rectangle.get("fill") for rectangle in values}), 15)
        for value, rectangle in enumerate(values):
            x, y, width, height = (float(rectangle.get(name)) for name in ["x", "y", "width", "height"])
            texts = svg.iter(SVG + "text")
            inside = [t.text for t in texts if x < float(t.get("x")) < x + width and y < float(t.get("y")) < y + height]
            self.assertEqual(inside, [str(value)])
        self.assertAlmostEqual(float(ground.get("width")), 5 * width, delta=0.1)
        self.assertIsNone(svg.find(f".//{SVG}image"))

    def test_svg_embeds_a_large_matrix_as_an_image(self):
        scene = self.scene({"call": "malloc", "name": "h", "type": "int", "shape": [4096, 4096], "values": "index"})
        file = self.render(scene, "a.svg")
        image = ElementTree.fromstring(file).find(f".//{SVG}g[@data-buffer='h']/{SVG}image")
        kind, data = image.get("{http://www.w3.org/1999/xlink}href").split(",")
        self.assertEqual((kind, base64.b64decode(data)[1:4]), ("data:image/png;base64", b"PNG"))
        self.assertLess(len(file), 500_000)

    def test_text_stays_text_in_svg(self):
        svg = ElementTree.fromstring(self.render(self.marked_up_scene(), "a.svg", "--figure", MARKUP, "--size", 3000))
        self.assertEqual((svg.find(SVG + "title").text, svg.find(SVG + "desc").text), (MARKUP, MARKUP))
        self.assertEqual([text.text for text in svg.iter(SVG + "text")].count(MARKUP), 3)
        self.assertIsNone(svg.find(f".//{SVG}script"))

    def test_characters_that_xml_forbids_are_left_out(self):
        scene = self.scene({"call": "malloc", "name": "h", "type": "int", "shape": [1]}, title="a\0\x1b\uffffb")
        self.assertEqual(pitchlab("render", scene, "-o", self.folder / "a.svg").returncode, 0)
        self.assertRegex(ElementTree.parse(self.folder / "a.svg").find(SVG + "title").text, "^a.*b$")

    def test_text_stays_text_in_a_tutorial(self):
        self.succeed("tutorial", self.marked_up_scene(), "-o", self.folder / "out")
        markdown = as_on_github(self.folder / "out/index.md")
        frame = {"html", "head", "meta", "title", "style", "body", "main", "section", "span"}
        for page, tags in [
            (Page(markdown), PAGE_TAGS),
            (Page((self.folder / "out/index.html").read_text()), PAGE_TAGS | frame),
        ]:
            self.assertLessEqual(page.tags, tags)
            self.assertGreaterEqual(page.text.count(MARKUP), 2)
            self.assertRegex(page.text, r"# 1\s+2\s+- 3\s+4\. x\s+===\s+```")
            self.assertEqual(len(page.images), 1)
        self.assertEqual(page.images[0]["alt"], MARKUP)

    def test_a_tutorial_joins_scenes_and_its_page_loads_nothing(self):
        self.succeed("tutorial", COPY, TEXTURE, "-o", self.folder, "--figure", "copy", "--figure", "texture")
        self.assertEqual(self.files(), ["01-copy.png", "02-texture.png", "index.html", "index.md"])
        markdown = Page(as_on_github(self.folder / "index.md"))
        html = Page((self.folder / "index.html").read_text())
        for number, linked in enumerate(markdown.images):
            embedded = html.images[number]
            self.assertEqual(
                base64.b64decode(embedded["src"].split(",")[1]), (self.folder / linked["src"]).read_bytes()
            )
            self.assertIn("drawn as cells", embedded["alt"])
        for page in [markdown, html]:
            self.assertEqual(len(page.images), 2)
            self.assertRegex(page.text, r"(?s)The left half.*cudaMemcpy2D\(dst, dstPitch.*Linear filtering.*tex2D")

    def test_the_same_input_gives_the_same_bytes(self):
        for scene in [TEXTURE, ROOT / "docs/scenes/blur.json"]:
            for name in ["a.png", "a.svg", "a.gif"]:
                self.assertEqual(self.render(scene, name, "--size", 500), self.render(scene, name, "--size", 500))

    def test_every_step_and_every_figure_get_their_files(self):
        self.succeed("render", TEXTURE, "-o", self.folder / "a.svg", "--all-figures")
        self.succeed("render", COPY, "-o", self.folder / "b.png", "--all-steps")
        self.assertEqual(self.files(), ["a-address-modes.svg", "a-texture.svg", "b-1.png", "b-2.png", "b-3.png"])
        self.assertEqual((self.folder / "b-2.png").read_bytes(), self.render(COPY, "c.png", "--step", 2))

    def test_run_takes_a_png(self):
        self.render(COPY, "a.png")
        results = [
            json.loads(pitchlab("run", "--json", path).stdout) | {"file": ""} for path in [COPY, self.folder / "a.png"]
        ]
        self.assertEqual(*results)
        self.render(COPY, "a.png", "--no-scene")
        self.assertIn("carries no scene", pitchlab("run", self.folder / "a.png").stderr)

    def test_bad_usage_names_the_cause_and_writes_nothing(self):
        for options, cause in [
            (["-o", self.folder / "missing/a.png"], "No such file"),
            (["-o", self.folder / "a.jpg"], "must end in .png, .svg or .gif"),
            (["-o", self.folder / "a.png", "--step", 4], "steps 1 to 3"),
            (["-o", self.folder / "a.png", "--size", "wide"], "--size"),
            (["-o", self.folder / "a.png", "--figure", "x"], "it has copy"),
            (["-o", self.folder / "a.png", "--backend", "gpu"], "GPU"),
        ]:
            result = pitchlab("render", COPY, *options)
            self.assertEqual((result.returncode, self.files()), (2, []))
            self.assertIn(cause, result.stderr)

    def test_a_write_that_fails_leaves_the_old_file_and_no_new_one(self):
        old = self.render(TEXTURE, "a.png")
        for command, output in [("render", "a.png"), ("render", "a.gif"), ("tutorial", "new/folder")]:
            result = pitchlab(command, COPY, "-o", self.folder / output, file_size=4096)
            self.assertEqual((result.returncode, self.files()), (2, ["a.png"]))
            self.assertIn("File too large", result.stderr)
        self.assertEqual((self.folder / "a.png").read_bytes(), old)

    def test_one_command_makes_every_picture_of_the_manual(self):
        script = (ROOT / "tools/figures").read_text()
        made = {".".join(names) for names in re.findall(r"(?m)^figure \S+ (\S+) (\S+)$", script)}
        made |= set(re.findall(r"images/([\w-]+\.png)", script))
        pages = "".join(path.read_text() for path in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
        self.assertEqual(set(re.findall(r"images/([\w.-]+)\)", pages)), made)
        self.assertEqual({path.name for path in (ROOT / "docs/images").iterdir()}, made)


if __name__ == "__main__":
    unittest.main()
