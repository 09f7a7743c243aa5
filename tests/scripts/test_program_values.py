"""A program's values and texts come through as they would on a GPU."""

import json
import unittest

from program import ProgramTest, pitchlab

ROUND_TRIP = """#include <cstdio>
#include <cstring>
__global__ void bump(unsigned *d) { d[threadIdx.x] += 1; }
void show(unsigned *h) {
  unsigned *d, back[4];
  cudaMalloc(&d, 16);
  cudaMemcpy(d, h, 16, cudaMemcpyHostToDevice);
  bump<<<1, 4>>>(d);
  cudaMemcpy(back, d, 16, cudaMemcpyDeviceToHost);
  printf("%%x %%x|", back[0], back[1]);
}
void inner() { %s }
int main() { puts("first"); inner(); }
"""

BORDER = """#include <cmath>
#include <cstdio>
#include <cstring>
__global__ void fetch(cudaTextureObject_t t, float4 *out) { *out = tex2D<float4>(t, -5, -5); }
int main() {
  cudaResourceDesc resource = {};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float4>();
  cudaMallocArray(&resource.res.array.array, &format, 2, 2);
  cudaTextureDesc sampler = {};
  sampler.addressMode[0] = sampler.addressMode[1] = cudaAddressModeBorder;
  unsigned bits[4] = {0x7f800000, 0xff800000, 0x7fc00000, 0xffffffff};
  memcpy(sampler.borderColor, bits, 16);
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
  float4 *out;
  cudaMalloc(&out, 16);
  fetch<<<1, 1>>>(texture, out);
  cudaMemcpy(bits, out, 16, cudaMemcpyDeviceToHost);
  for (unsigned each : bits) printf("%x ", each);
}
"""


class ProgramValues(ProgramTest):
    def run_json(self, path, *options):
        result = json.loads(pitchlab("run", "--json", path, *options).stdout)
        self.assertNotIn("error", result)
        return result

    def kinds(self, result):
        return [finding["kind"] for finding in result["findings"] if finding["severity"] != "note"]

    def test_no_value_is_taken_for_unwritten(self):
        body = """unsigned a[4] = {1, 0xFEFEFEFE, 3, 4}; show(a);
                  unsigned b[4]; memset(b, 254, 16); show(b);
                  show(new unsigned[4]{0x7FC5A3E9, 0x7FC5A3E9, 0, 0});"""
        result = self.run_json(self.write(ROUND_TRIP % body))
        self.assertEqual(result["stdout"], "first\n2 fefefeff|fefefeff fefefeff|7fc5a3ea 7fc5a3ea|")
        self.assertEqual(self.kinds(result), [])

    def test_a_local_array_that_was_not_filled_is_still_found(self):
        for length in [4, 40, 4000]:
            with self.subTest(length):
                result = self.run_json(self.write(ROUND_TRIP % f"unsigned a[{length}]; a[0] = 1; show(a);"))
                self.assertIn("uninitialized-read", self.kinds(result))

    def test_a_border_colour_keeps_its_bits_also_when_saved(self):
        saved = self.folder / "saved.json"
        result = self.run_json(self.write(BORDER), "-o", saved)
        self.assertEqual(result["stdout"], "7f800000 ff800000 7fc00000 ffffffff ")
        self.assertEqual(self.run_json(saved)["buffers"]["out"]["bytes"], "0000807f000080ff0000c07fffffffff")

    def test_a_nan_reaches_a_kernel_with_its_bits(self):
        source = """#include <cstdio>
        __global__ void k(float f, double d) { printf("%x %llx", __float_as_int(f), __double_as_longlong(d)); }
        int main() { k<<<1, 1>>>(-__builtin_nanf("5"), __builtin_nan("7")); cudaDeviceSynchronize(); }"""
        self.assertEqual(self.run_json(self.write(source))["stdout"], "ffc00005 7ff8000000000007")

    def test_output_beyond_the_limit_is_reported(self):
        for threads, kinds in [(64, []), (65, ["output-cut"])]:
            step = {"call": "launch", "kernel": "k", "grid": [1], "block": [threads], "args": []}
            result = self.run_json(self.scene(step, source=['__global__ void k() { printf("%16383d\\n", 7); }']))
            self.assertEqual((len(result["stdout"]), self.kinds(result)), (2**20, kinds))

    def test_a_source_is_shown_in_its_encoding_and_compiled_as_its_bytes(self):
        for encoding, text, size in [
            ("utf-8", "5 µs", 6),
            ("cp1252", "größer als nötig", 17),
            ("gbk", "把数据复制到设备", 17),
            ("big5", "把資料複製到裝置", 17),
            # No compiler reads UTF-16, and the last byte of this Big5 text is a backslash. So they go as UTF-8.
            ("utf-16", "矩阵", 7),
            ("big5", "複製成功", 13),
        ]:
            with self.subTest(encoding=encoding, text=text):
                source = (
                    f'#include <cstdio>\n// {text}\nint main() {{ printf("%s %zu", "{text}", sizeof "{text}"); }}\n'
                )
                result = self.run_json(self.write(source, encoding=encoding), "-o", self.folder / "s.json")
                self.assertEqual(result["stdout"], f"{text} {size}")
                self.assertIn(f"// {text}", json.loads((self.folder / "s.json").read_text())["source"])


if __name__ == "__main__":
    unittest.main()
