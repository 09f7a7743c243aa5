"""Programs that are built as people build them: with flags, libraries' headers and several languages."""

import json
import unittest

from program import ProgramTest, pitchlab

MAKEFILE_FLAGS = (
    "-m64 -O3 -G -g -lineinfo -std=c++14 -arch=sm_20 -gencode arch=compute_35,code=sm_35 -code sm_120 "
    "'-gencode=arch=compute_75,code=\"sm_75,compute_75\"' -Xcompiler -O2,-fomit-frame-pointer,-Wall,-Werror "
    "-Xcompiler '-fno-sanitize=all -g0 -flto' -Xptxas -v,-O3 --use_fast_math --default-stream per-thread -Xlinker -s "
    "-ccbin g++-4.8 -L/nowhere -lcuda -lcudart -lcublas -lcurand -lnvToolsExt -lcudadevrt -lm -o other"
)


class BuildingTest(ProgramTest):
    def run_json(self, *arguments, **options):
        result = json.loads(pitchlab("run", "--json", *arguments, **options).stdout)
        self.assertNotIn("error", result)
        return result

    def alarms(self, result):
        return [(each["kind"], each.get("line")) for each in result["findings"] if each["severity"] != "note"]


class Flags(BuildingTest):
    def test_a_makefiles_flags_switch_off_no_check(self):
        self.write("#define FROM_FOLDER 3\n", "my headers/three.h")
        self.write("#define FORCED 4\n", "forced.h")
        source = self.write("""#include <cstdio>
            #include <three.h>
            __global__ void k(int *p) { p[4] = 1; }
            int main() {
              int *h = (int *)malloc(16), *d;
              h[4] = 1;
              cudaMalloc(&d, 16);
              printf("%s %d %d %ld", WORDS, FROM_FOLDER, FORCED, __cplusplus);
              k<<<1, 1>>>(d);
              cudaDeviceSynchronize();
            }""")
        own = f"""-DWORDS='"a $b"' -I "{self.folder}/my headers" -include {self.folder}/forced.h"""
        result = self.run_json(source, "--nvcc-flags", MAKEFILE_FLAGS, "--nvcc-flags", own)
        self.assertEqual(result["stdout"], "a $b 3 4 201402")
        self.assertCountEqual(self.alarms(result), [("out-of-bounds", 3), ("out-of-bounds", 6)])

    def test_bad_flags_are_named(self):
        source = self.write("int main() {}")
        for flags, words in [("-DA='1", "quote is not closed"), ("-I", "-I needs a value"), ("--bogus", "bogus")]:
            run = pitchlab("run", source, "--nvcc-flags", flags)
            self.assertEqual(run.returncode, 2)
            self.assertIn(words, run.stderr)

    def test_libraries_headers_are_there_and_an_unmodelled_function_is_named(self):
        headers = "cstdio cuda_profiler_api.h nvToolsExt.h nvtx3/nvToolsExt.h cublas_v2.h curand.h cufft.h"
        source = self.write(
            "".join(f"#include <{name}>\n" for name in headers.split())
            + """int main() {
              nvtxRangePushA("all");
              printf("%d %d", cudaProfilerStart(), cudaProfilerStop());
              nvtxRangePop();
              cufftHandle plan;
              cufftPlan1d(&plan, 8, CUFFT_C2C, 1);
            }"""
        )
        result = self.run_json(source, "--nvcc-flags", "-lcufft")
        self.assertEqual((result["stdout"], result["program"]["ending"]), ("0 0", "not-modelled"))
        self.assertIn("cufftPlan1d", result["findings"][0]["message"])


if __name__ == "__main__":
    unittest.main()
