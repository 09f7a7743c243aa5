"""The texts that the source asks for and the texts in assets/strings are the same set."""

import json
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def texts_of(language):
    topics = (ROOT / "assets/strings" / language).glob("*.json")
    return {key: text for topic in topics for key, text in json.loads(topic.read_text()).items()}


STRINGS = texts_of("en")
FILES = [path for folder in ["core", "app"] for path in (ROOT / folder).rglob("*.[ch]pp")]
FILES += (ROOT / "app/platform/web/page").glob("*.js")
SOURCE = "\n".join(path.read_text() for path in FILES)
# PTX's opcodes and the files of control groups look like keys.
NO_KEYS = re.compile(r"bar\.(arrive|sync|warp|red\b)|call\.uni|memory\.(max|current|stat|\w+_in_bytes)$")
GROUPS = {key.split(".")[0] for key in STRINGS}
KEYS = {key for key in re.findall(r'"([a-z_]+\.[a-z0-9_.]+)"', SOURCE) if key.split(".")[0] in GROUPS}
KEYS -= {key for key in KEYS if key.endswith((".hpp", ".json", ".cu", ".csv", ".png")) or NO_KEYS.match(key)}
# The calls that only recordings hold are in no menu.
MENU_CALLS = (ROOT / "core/scene/calls/catalog.cpp").read_text().partition("recordedCalls()")[0]
KEYS |= {"call." + name for name in re.findall(r'\{\w+, "(\w+)", (?:C|Runtime|Driver),', MENU_CALLS)}
LOOKED_UP = set(re.findall(r'\b(?:tr|counted)\(\s*"([^"]+)"[,)]', SOURCE))


class Strings(unittest.TestCase):
    def test_no_text_is_missing(self):
        self.assertEqual((KEYS | LOOKED_UP) - set(STRINGS), set())

    def test_no_text_is_unused(self):
        self.assertEqual({key for key in STRINGS if key not in KEYS and key.removesuffix(".tip") not in KEYS}, set())

    def test_translations_have_the_english_keys_and_arguments(self):
        for language in ["zh-Hans", "zh-Hant"]:
            texts = texts_of(language)
            self.assertEqual(set(texts), set(STRINGS))
            for key, text in texts.items():
                with self.subTest(language=language, key=key):
                    self.assertEqual(set(re.findall(r"\{\d\}", text)), set(re.findall(r"\{\d\}", STRINGS[key])))


if __name__ == "__main__":
    unittest.main()
