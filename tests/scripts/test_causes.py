"""Findings name the cause of a program's mistake, in the program's own lines and names."""

import json
import re
import unittest
from pathlib import Path

from program import ProgramTest, pitchlab

PROGRAMS = Path(__file__).resolve().parents[1] / "programs"
# What CUDA and C call their own things, which advice may use although the program does not.
CUDA_WORDS = re.compile(
    r"(cuda|cu[A-Z]|CU_|CUDA_|__|tex\d|src|dst|u?char|u?short|u?int|float|double)\w*"
    r"|sizeof|unsigned|extent|addressMode|(block|grid)Dim|(block|thread)Idx|pitchInBytes|devPtr|atomicAdd|ysize|[xyz]"
)
# A word that is spelled as no English one is, or that stands in an expression.
CODE_WORD = re.compile(r"\b[A-Za-z]\w*(?:_|(?<=[a-z])[A-Z])\w*|\b[A-Za-z]\w*(?=[*/\[(]| [+<] )|(?<=[*/])[A-Za-z]\w*")


def twin(text, side):
    """Takes the one side of each @(wrong @ right)."""
    while (start := text.find("@(")) >= 0:
        end = next(at for at in range(start + 2, len(text)) if text.count(")", start, at) == text.count("(", start, at))
        text = text[:start] + text[start + 2 : end - 1].split("@")[side].strip() + text[end:]
    return text


def tags_in(text):
    lines = enumerate(text.splitlines(), 1)
    return {(tag[1], number) for number, line in lines if (tag := re.search(r"// <- (\S+)", line))}


class Causes(ProgramTest):
    def findings_of(self, *arguments, **variables):
        result = json.loads(pitchlab("run", "--json", *arguments, **variables).stdout)
        self.assertNotIn("error", result)
        # Right kernels may well be slow.
        return [each for each in result["findings"] if each["kind"] not in ("strided-access", "bank-conflict")]

    def assert_own_words(self, findings, source):
        own = set(re.findall(r"\w+", source))
        for finding in findings:
            text = f"{finding['message']} {finding.get('fix', '')}"
            self.assertNotRegex(text, r"(?i)\bstep \d|this step")
            invented = {word for word in CODE_WORD.findall(text) if word not in own and not CUDA_WORDS.fullmatch(word)}
            self.assertEqual(invented, set(), text)
            # What a text says to write is what its fix writes.
            advised = re.search(r"(?i)\bwrite (?!the )(.+?)\.$", finding["message"])
            if advised and "fix" in finding:
                self.assertEqual(finding["fix"], f"Write {advised[1]}")

    def check_twins(self, name):
        """Gives the wrong twin's findings."""
        text = (PROGRAMS / f"twins/{name}.twins").read_text()
        self.assertEqual(self.findings_of(self.write(twin(text, 1))), [])
        findings = self.findings_of(self.write(twin(text, 0)), "-o", self.folder / "wrong.json")
        found = {(each["kind"], each["line"]) for each in findings if each["severity"] != "note"}
        self.assertEqual(found, tags_in(text))
        self.assert_own_words(findings, text)
        self.assertEqual(len(self.findings_of(self.folder / "wrong.json")), len(findings))
        return findings

    def test_wrong_strides(self):
        self.check_twins("strides")

    def test_dropped_cells(self):
        self.check_twins("reductions")

    def test_the_heap_fragments_and_child_grids(self):
        messages = " ".join(finding["message"] for finding in self.check_twins("library"))
        for words in ["only 16 of its warp's 32", "a stride of 72 bytes", "That is in fill", "the block from malloc"]:
            self.assertIn(words, messages)

    def test_host_calls(self):
        messages = " ".join(finding["message"] for finding in self.check_twins("calls"))
        for words in ["write h.size()*sizeof(float)", "gone was already freed. That was on line", "write 0x3f000000"]:
            self.assertIn(words, messages)

    def test_kernels_that_are_unusual_on_purpose(self):
        self.assertEqual(self.findings_of(self.write((PROGRAMS / "twins/unusual.twins").read_text())), [])

    def test_names_of_members_elements_and_reused_variables(self):
        text = """struct Image { float *cells; };
        __global__ void touch(float *p) { *p = 1; }
        int main() { Image images[2], *last = new Image; float *d;
          cudaMalloc(&images[1].cells, 8); cudaMalloc(&last->cells, 8);
          for (int i = 0; i < 2; i++) { cudaMalloc(&d, 8); cudaFree(d); }
          cudaMemset(images[1].cells, 0, 12);
          cudaMemset(last->cells, 0, 12);
          cudaMemset(d, 0, 8);
          touch<<<1, 1>>>(d); }"""
        saved = self.folder / "saved.json"
        messages = [finding["message"] for finding in self.findings_of(self.write(text), "-o", saved)]
        self.assertRegex(messages[0], r"^images\[1\]\.cells has 8 bytes")
        self.assertRegex(messages[1], r"^last->cells has 8 bytes")
        self.assertEqual(messages[2], "d was already freed. That was on line 5.")
        self.assertEqual(
            messages[3], "Line 2: thread 0 of block 0 uses p, which was already freed. That was on line 5."
        )
        for language in ["zh_CN", "zh_TW"]:
            report = pitchlab("run", saved, LANGUAGE=language, locale=f"{language}.UTF-8").stdout
            self.assertRegex(report, r"images\[1\]\.cells [^\x00-\x7f]")

    def test_advice_on_every_mistake_is_in_the_programs_words(self):
        for path in sorted(PROGRAMS.glob("mistakes/*.cu")):
            with self.subTest(path.stem):
                self.assert_own_words(self.findings_of(path, "-DMISTAKE"), path.read_text())


if __name__ == "__main__":
    unittest.main()
