// Texture and surface references, on top of today's objects. Pitchlab puts __constant__ before each declaration of one.
// Host code then sets the members of the host's variable, and kernels find the bound object in the device's.
#pragma once
#ifdef __cplusplus

#include <cuda_runtime.h>
#include <limits.h>

// core/backends/recorder/api/api_references.cpp reads these members, in this order.
struct textureReference {
  cudaTextureObject_t __object;
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaTextureReadMode __readMode;
  int sRGB;
  cudaChannelFormatDesc channelDesc;
  unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias;
  float minMipmapLevelClamp;
  float maxMipmapLevelClamp;
};

struct surfaceReference {
  cudaSurfaceObject_t __object;
  cudaChannelFormatDesc channelDesc;
};

namespace __references {

// Only named in decltype, where they give the type of a texel's channels.
template <class T>
auto channelOf(T texel, int) -> decltype(texel.x);
template <class T>
T channelOf(T texel, long);

template <int Count>
struct Floats {
  typedef float Type;
};
template <>
struct Floats<2> {
  typedef float2 Type;
};
template <>
struct Floats<4> {
  typedef float4 Type;
};

template <class T, cudaTextureReadMode Mode>
struct Texel {
  typedef decltype(channelOf(T(), 0)) Channel;
  static constexpr int kCount = sizeof(T) / sizeof(Channel);
  static constexpr int kBits = 8 * sizeof(Channel);
  static constexpr cudaChannelFormatKind kWholeKind =
      Channel(-1) < Channel(0) ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned;
  static constexpr cudaChannelFormatKind kKind = Channel(0.5) > Channel(0) ? cudaChannelFormatKindFloat : kWholeKind;
  // What a fetch gives.
  typedef T Result;
};
template <class T>
struct Texel<T, cudaReadModeNormalizedFloat> : Texel<T, cudaReadModeElementType> {
  typedef typename Floats<Texel<T, cudaReadModeElementType>::kCount>::Type Result;
};

}  // namespace __references

template <class T, int Kind = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture : textureReference {
  typedef __references::Texel<T, Mode> __Texel;

  // A variable on the device can have no other constructor than a constant one.
  constexpr __host__ __device__ texture()
      : textureReference{0,
                         0,
                         cudaFilterModePoint,
                         {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
                         Mode,
                         0,
                         {__Texel::kBits, __Texel::kCount > 1 ? __Texel::kBits : 0,
                          __Texel::kCount > 2 ? __Texel::kBits : 0, __Texel::kCount > 3 ? __Texel::kBits : 0,
                          __Texel::kKind}} {}
};

// Every function that takes a surface object takes this too.
template <class T, int Kind = cudaSurfaceType1D>
struct surface : surfaceReference {
  __host__ __device__ operator cudaSurfaceObject_t() const { return __object; }
};

// A null format means that the program's call has none.
extern "C" {
cudaError_t cudaBindTexture(size_t* offset, const textureReference* reference, const void* devPtr,
                            const cudaChannelFormatDesc* format, size_t size = UINT_MAX);
cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* reference, const void* devPtr,
                              const cudaChannelFormatDesc* format, size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const textureReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* format);
cudaError_t cudaBindSurfaceToArray(const surfaceReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* format);
cudaError_t cudaUnbindTexture(const textureReference* reference);
}

inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* devPtr,
                                   size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &reference, devPtr, nullptr, size);
}
inline cudaError_t cudaBindTexture(size_t* offset, const textureReference& reference, const void* devPtr,
                                   const cudaChannelFormatDesc& format, size_t size = UINT_MAX) {
  return cudaBindTexture(offset, &reference, devPtr, &format, size);
}
inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* devPtr,
                                     size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, devPtr, nullptr, width, height, pitch);
}
inline cudaError_t cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* devPtr,
                                     const cudaChannelFormatDesc& format, size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, devPtr, &format, width, height, pitch);
}
inline cudaError_t cudaBindTextureToArray(const textureReference& reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format = {}) {
  return cudaBindTextureToArray(&reference, array, &format);
}
inline cudaError_t cudaBindSurfaceToArray(const surfaceReference& reference, cudaArray_const_t array,
                                          const cudaChannelFormatDesc& format = {}) {
  return cudaBindSurfaceToArray(&reference, array, &format);
}
inline cudaError_t cudaUnbindTexture(const textureReference& reference) { return cudaUnbindTexture(&reference); }

inline cudaError_t cudaGetTextureReference(const textureReference** reference, const textureReference* symbol) {
  *reference = symbol;
  return cudaSuccess;
}
inline cudaError_t cudaGetSurfaceReference(const surfaceReference** reference, const surfaceReference* symbol) {
  *reference = symbol;
  return cudaSuccess;
}

#ifdef __CUDACC__

// The reference's type gives that of the result. The coordinates are handed on as they are.
#define PITCHLAB_FETCH(FUNCTION, KIND)                                                                  \
  template <class T, cudaTextureReadMode Mode, class... Coordinates>                                    \
  __device__ __forceinline__ typename __references::Texel<T, Mode>::Result FUNCTION(                    \
      const texture<T, KIND, Mode>& reference, Coordinates... coordinates) {                            \
    return FUNCTION<typename __references::Texel<T, Mode>::Result>(reference.__object, coordinates...); \
  }

PITCHLAB_FETCH(tex1Dfetch, cudaTextureType1D)
PITCHLAB_FETCH(tex1D, cudaTextureType1D)
PITCHLAB_FETCH(tex2D, cudaTextureType2D)
PITCHLAB_FETCH(tex3D, cudaTextureType3D)
PITCHLAB_FETCH(tex1DLayered, cudaTextureType1DLayered)
PITCHLAB_FETCH(tex2DLayered, cudaTextureType2DLayered)
PITCHLAB_FETCH(texCubemap, cudaTextureTypeCubemap)
PITCHLAB_FETCH(texCubemapLayered, cudaTextureTypeCubemapLayered)
#undef PITCHLAB_FETCH

#endif
#endif
