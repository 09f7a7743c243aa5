"""Surfaces and layered, cubemap and mipmapped arrays. tests/recordings has the GPU's bytes for random ones."""

import json
import struct
import unittest

from program import ProgramTest, pitchlab

CALLS = r"""
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cstdio>
__global__ void halve(cudaSurfaceObject_t smaller, cudaTextureObject_t larger) {
  float x = (threadIdx.x + 0.5f) / blockDim.x, y = (threadIdx.y + 0.5f) / blockDim.y;
  surf2Dwrite(tex2D<float>(larger, x, y), smaller, threadIdx.x * sizeof(float), threadIdx.y);
}
__global__ void levels(cudaTextureObject_t t) {
  for (float lod = 0; lod < 2.5f; lod += 0.6f) printf("%.9g ", tex2DLod<float>(t, 0.3f, 0.6f, lod));
  printf("%.3f\n", tex2DGrad<float>(t, 0.3f, 0.6f, {0.5f, 0}, {0, 0.25f}));
}
__global__ void number(cudaSurfaceObject_t s) {
  surfCubemapwrite(make_ushort4(0x3c00 + 77 * blockIdx.x, 0x4000 + 333 * threadIdx.x, threadIdx.y, 0x8400), s,
                   8 * threadIdx.x, threadIdx.y, blockIdx.x);
}
__global__ void look(cudaTextureObject_t t) {
  float4 v = texCubemap<float4>(t, 0.8f, -1, 0.9f);
  printf("%.9g %.9g %.9g %.9g\n", v.x, v.y, v.z, v.w);
}
__global__ void gather(cudaTextureObject_t t) {
  float4 v = tex2Dgather<float4>(t, threadIdx.x + 1, 1);
  if (threadIdx.x == 2) printf("%g %g %g %g\n", v.x, v.y, v.z, v.w);
}
cudaResourceDesc on(cudaArray_t array) {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array.array = array;
  return resource;
}
void describe(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
  cudaArrayGetInfo(&format, &extent, &flags, array);
  printf("%d %d: %zu %zu %zu, %u\n", format.x, format.w, extent.width, extent.height, extent.depth, flags);
}
int main() {
  // Each level is computed from the one before.
  cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  cudaMipmappedArray_t pyramid;
  cudaMallocMipmappedArray(&pyramid, &floats, {4, 4, 0}, 99, cudaArraySurfaceLoadStore);
  float texels[16];
  for (int i = 0; i < 16; i++) texels[i] = i * i;
  cudaArray_t larger, smaller, again;
  cudaGetMipmappedArrayLevel(&larger, pyramid, 0);
  cudaMemcpy2DToArray(larger, 0, 0, texels, 16, 16, 4, cudaMemcpyHostToDevice);
  cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear};
  sampling.normalizedCoords = 1;
  cudaTextureObject_t texture;
  for (int level = 1; level < 3; level++) {
    cudaGetMipmappedArrayLevel(&larger, pyramid, level - 1);
    cudaGetMipmappedArrayLevel(&smaller, pyramid, level);
    cudaResourceDesc from = on(larger), to = on(smaller);
    cudaSurfaceObject_t surface;
    cudaCreateTextureObject(&texture, &from, &sampling, nullptr);
    cudaCreateSurfaceObject(&surface, &to);
    halve<<<1, dim3(4 >> level, 4 >> level)>>>(surface, texture);
    cudaDeviceSynchronize();
    cudaDestroySurfaceObject(surface);
    cudaDestroyTextureObject(texture);
  }
  cudaGetMipmappedArrayLevel(&again, pyramid, 2);
  printf("%d ", again == smaller);
  describe(larger);
  cudaResourceDesc whole = {cudaResourceTypeMipmappedArray};
  whole.res.mipmap.mipmap = pyramid;
  sampling.mipmapFilterMode = cudaFilterModeLinear;
  sampling.maxMipmapLevelClamp = 2;
  sampling.mipmapLevelBias = 0.1f;
  cudaCreateTextureObject(&texture, &whole, &sampling, nullptr);
  levels<<<1, 1>>>(texture);
  cudaDeviceSynchronize();
  printf("%d ", cudaFreeArray(smaller));
  printf("%d\n", cudaFreeMipmappedArray(pyramid));

  // A seamless cubemap of halves, by the driver's calls.
  CUDA_ARRAY3D_DESCRIPTOR cube = {2, 2, 6, CU_AD_FORMAT_HALF, 4, CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_SURFACE_LDST};
  CUmipmappedArray sky;
  CUDA_RESOURCE_DESC faces = {CU_RESOURCE_TYPE_ARRAY}, all = {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY};
  cuMipmappedArrayCreate(&sky, &cube, 2);
  cuMipmappedArrayGetLevel(&faces.res.array.hArray, sky, 0);
  describe((cudaArray_t)faces.res.array.hArray);
  CUsurfObject surface;
  cuSurfObjectCreate(&surface, &faces);
  number<<<6, dim3(2, 2)>>>(surface);
  CUDA_TEXTURE_DESC seamless = {{}, CU_TR_FILTER_MODE_LINEAR};
  seamless.flags = CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_SEAMLESS_CUBEMAP;
  all.res.mipmap.hMipmappedArray = sky;
  cuTexObjectCreate(&texture, &all, &seamless, nullptr);
  look<<<1, 1>>>(texture);
  cudaDeviceSynchronize();
  printf("%d ", cuSurfObjectDestroy(surface));
  printf("%d\n", cuMipmappedArrayDestroy(sky));

  // Halves that are uploaded as bits, and a gather at whole numbers, are no mistakes.
  unsigned short small[8];
  for (int i = 0; i < 8; i++) small[i] = __half_as_ushort(__float2half(i / 3.0f));
  cudaChannelFormatDesc halves = cudaCreateChannelDescHalf();
  cudaArray_t picture;
  cudaMallocArray(&picture, &halves, 4, 2, cudaArrayTextureGather);
  cudaMemcpy2DToArray(picture, 0, 0, small, 4 * sizeof(half), 4 * sizeof(half), 2, cudaMemcpyHostToDevice);
  cudaResourceDesc resource = on(picture);
  sampling.normalizedCoords = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  gather<<<1, 3>>>(texture);
  cudaDeviceSynchronize();

  cudaMalloc3DArray(&picture, &halves, {5, 0, 3}, cudaArrayLayered);
  describe(picture);
  cudaMallocMipmappedArray(&pyramid, &floats, {4, 0, 0}, 2);
  cudaGetMipmappedArrayLevel(&smaller, pyramid, 1);
#ifdef MISTAKES
  cudaChannelFormatDesc brain = cudaCreateChannelDesc<__nv_bfloat16>();
  printf("%d ", cudaMallocArray(&picture, &brain, 4, 2));
  printf("%d ", cudaMallocArray(&picture, &floats, 4, 2, cudaArrayLayered));
  printf("%d ", cudaGetMipmappedArrayLevel(&smaller, pyramid, 2));
  printf("%d ", cudaGetMipmappedArrayLevel(&smaller, nullptr, 0));
  whole.res.mipmap.mipmap = pyramid;
  printf("%d ", cudaCreateSurfaceObject(&texture, &whole));
  printf("%d ", cuMipmappedArrayDestroy(nullptr));
  printf("%d\n", cudaDestroySurfaceObject(12345));
#endif
  cudaDeviceReset();
  printf("%d\n", cudaMallocArray(&picture, &floats, 4, 2));
}
"""

# As an H200 printed it with -DMISTAKES.
PRINTED = """\
1 32 0: 2 2 0, 2
72.0410156 82.15625 84.1875 78.5664062 77.5 85.707
0 0
16 16: 2 2 6, 6
1.20019531 2.5078125 5.96046448e-08 -6.10351562e-05
0 0
2 2.33398 1 0.666504
16 0: 5 0 3, 1
20 1 1 400 1 400 0
0
"""

SURFACE_FLAG = "cudaArraySurfaceLoadStore"


def array(**fields):
    return {"call": "cudaMalloc3DArray", "name": "a", "type": "float", "extent": [4, 2], "flags": SURFACE_FLAG} | fields


def upload(name="a", extent=(4, 2, 1)):
    source = {"ptr": "h", "pitch": 16, "ysize": 2}
    return {"call": "cudaMemcpy3D", "srcPtr": source, "dstArray": name, "extent": extent, "kind": "cudaMemcpyDefault"}


HOST = {"call": "malloc", "name": "h", "type": "float", "shape": [4, 2, 2], "values": "index"}
SURFACE = {"call": "cudaCreateSurfaceObject", "name": "s", "array": "a"}
MIPMAP = array(call="cudaMallocMipmappedArray", numLevels=3)
TEXTURE = {"call": "cudaCreateTextureObject", "name": "s", "array": "a"}
MIPMAPPED = TEXTURE | {"resType": "cudaResourceTypeMipmappedArray", "maxMipmapLevelClamp": 2}


def level(number, name="level"):
    return {"call": "cudaGetMipmappedArrayLevel", "name": name, "mipmappedArray": "a", "level": number}


def floats_of(result):
    return list(struct.unpack("8f", bytes.fromhex(result["buffers"]["out"]["bytes"])))


class Programs(ProgramTest):
    def test_a_correct_program_prints_what_the_gpu_printed_and_its_scene_opens_again(self):
        scene = self.folder / "saved.json"
        result = json.loads(pitchlab("run", "--json", self.write(CALLS), "-o", scene).stdout)
        lines = PRINTED.splitlines(keepends=True)
        self.assertEqual(result["stdout"], "".join(lines[:-2] + lines[-1:]))
        self.assertEqual([each for each in result["findings"] if each["severity"] != "note"], [])
        again = json.loads(pitchlab("run", "--json", scene).stdout)
        self.assertEqual([step["status"] for step in again["steps"]], [step["status"] for step in result["steps"]])

    def test_wrong_calls_get_the_gpus_statuses(self):
        self.assertEqual(
            json.loads(pitchlab("run", "--json", "-DMISTAKES", self.write(CALLS)).stdout)["stdout"], PRINTED
        )


class Scenes(ProgramTest):
    def run_kernel(self, body, *steps):
        """Runs 4 x 2 threads on the object `s`."""
        source = [
            "__global__ void k(unsigned long long s, float* out) {",
            "  int x = threadIdx.x, y = threadIdx.y; float& v = out[4*y + x];",
            f"  {body};",
            "}",
        ]
        out = {"call": "cudaMalloc", "name": "out", "type": "float", "size": 32}
        launch = {"call": "launch", "kernel": "k", "grid": [1], "block": [4, 2], "args": ["s", "out"]}
        return json.loads(pitchlab("run", "--json", self.scene(HOST, *steps, out, launch, source=source)).stdout)

    def test_a_kernels_mistakes(self):
        filled = (array(), upload(), SURFACE)
        layers = array(extent=[4, 2, 1], flags="cudaArrayLayered")
        freed = {"call": "cudaFreeMipmappedArray", "mipmappedArray": "a"}
        for body, steps, status, kind, words in [
            ("surf2Dwrite(1.f, s, x, y)", filled, "MisalignedAddress", "width-in-elements", "x*sizeof(float)"),
            (
                "v = surf2Dread<float>(s, 4*x + 1, y, cudaBoundaryModeClamp)",
                filled,
                "MisalignedAddress",
                "width-in-elements",
                "x = 1",
            ),
            (
                "surf2Dwrite(1.f, s, 4*x, 4*y)",
                filled,
                "IllegalAddress",
                "out-of-bounds",
                "y = 4, which must be from 0 to 1",
            ),
            ("v = surf2Dread<float>(s, 4*x + 4, y)", filled, "IllegalAddress", "out-of-bounds", "x = 16"),
            ("surf2Dwrite(1.f, s, 4*x - 4, y)", filled, "IllegalAddress", "out-of-bounds", "x = -4"),
            ("surf2Dwrite(1.f*y, s, 4*x, 0)", filled, None, "race", "a[0][0]"),
            ("surf2Dwrite(1.f*x, s, 8*x, y, cudaBoundaryModeClamp)", filled, None, "race", "a[0][3]"),
            ("v = surf2Dread<float>(s, 4*x, y)", (array(), SURFACE), None, "uninitialized-read", "a[0][0]"),
            ("v = surf1Dread<float>(s, 4*x)", filled, None, "texture-type-mismatch", "surf2Dread"),
            ("v = tex2D<float>(s, x, y)", filled, None, "texture-type-mismatch", "this surface"),
            ("surf2Dwrite(1.f, s*0, 4*x, y)", filled, None, "bad-argument", "no surface object"),
            ("v = tex2D<float>(s, x, y)", (layers, upload(), TEXTURE), None, "texture-type-mismatch", "tex2DLayered"),
            (
                "v = tex2DLod<float>(s, .1f, .1f, 1)",
                (MIPMAP, upload(), MIPMAPPED),
                None,
                "uninitialized-read",
                "level 1",
            ),
            (
                "surf2Dwrite(1.f, s, 0, 0)",
                (MIPMAP, level(1), SURFACE | {"array": "level"}, freed),
                None,
                "use-after-free",
                "level",
            ),
            ("v = texCubemapGrad<float>(s, 1, x, y, {}, {})", filled, "unfinished", "not-modelled", "tex.grad.cube"),
        ]:
            with self.subTest(body):
                result = self.run_kernel(body, *steps)
                self.assertIn(status or "cudaSuccess", result["steps"][-1]["status"])
                (finding,) = [each for each in result["findings"] if each["severity"] != "note"]
                self.assertEqual(finding["kind"], kind)
                self.assertIn(words, finding["message"])

    def test_a_surface_without_its_flag_works_and_gets_a_note(self):
        for flags, kinds in [(SURFACE_FLAG, []), ("0", ["not-portable"])]:
            body = "v = surf2Dread<float>(s, 4*x - 4, y, cudaBoundaryModeZero)"
            result = self.run_kernel(body, array(flags=flags), upload(), SURFACE)
            self.assertEqual(floats_of(result), [0, 0, 1, 2, 0, 4, 5, 6])
            self.assertEqual([each["kind"] for each in result["findings"]], kinds)

    def test_a_level_may_be_named_twice_and_be_filled_after_the_texture_is_made(self):
        steps = (MIPMAP, MIPMAPPED, level(1), level(1, "same"), upload("same", (2, 1, 1)))
        result = self.run_kernel("v = tex2DLod<float>(s, (x + .5f)/4, .5f, 1)", *steps)
        self.assertEqual(floats_of(result), [0, 0, 1, 1] * 2)
        self.assertEqual(result["findings"], [])

    def test_an_unknown_flag_is_named(self):
        result = pitchlab("run", self.scene(array(flags="cudaArrayLayered | cudaArraySurface")))
        self.assertEqual(result.returncode, 2)
        self.assertIn("cudaArraySurface is no flag", result.stderr)


if __name__ == "__main__":
    unittest.main()
