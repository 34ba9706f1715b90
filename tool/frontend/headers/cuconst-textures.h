// Declares the texture and surface references that CUDA 12 removed. Only units that use them get
// it, as newer code may have given these names to things of its own.
#pragma once
#pragma clang system_header

#if CUDA_VERSION >= 12000
struct textureReference {
  int normalized;
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureAddressMode addressMode[3];
  struct cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
};
struct surfaceReference {
  struct cudaChannelFormatDesc channelDesc;
};
template <class T, int Kind = 1, enum cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};
template <class T, int Kind = 1>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {};

template <class T, enum cudaTextureReadMode> struct __cuconst_texel {
  typedef T type;
};
template <class T> struct __cuconst_texel<T, cudaReadModeNormalizedFloat> {
  typedef float type;
};
#define __CUCONST_TEXEL(N)                                                                         \
  template <> struct __cuconst_texel<char##N, cudaReadModeNormalizedFloat> {                       \
    typedef float##N type;                                                                         \
  };                                                                                               \
  template <> struct __cuconst_texel<uchar##N, cudaReadModeNormalizedFloat> {                      \
    typedef float##N type;                                                                         \
  };                                                                                               \
  template <> struct __cuconst_texel<short##N, cudaReadModeNormalizedFloat> {                      \
    typedef float##N type;                                                                         \
  };                                                                                               \
  template <> struct __cuconst_texel<ushort##N, cudaReadModeNormalizedFloat> {                     \
    typedef float##N type;                                                                         \
  };
__CUCONST_TEXEL(2)
__CUCONST_TEXEL(4)

#define __CUCONST_FETCH(NAME)                                                                      \
  template <class T, int Kind, enum cudaTextureReadMode Mode>                                      \
  __device__ typename __cuconst_texel<T, Mode>::type NAME(const texture<T, Kind, Mode> &, float,   \
                                                          float = 0, float = 0, float = 0);
__CUCONST_FETCH(tex1Dfetch)
__CUCONST_FETCH(tex1D)
__CUCONST_FETCH(tex2D)
__CUCONST_FETCH(tex3D)
__CUCONST_FETCH(tex1DLayered)
__CUCONST_FETCH(tex2DLayered)
__CUCONST_FETCH(tex1DLod)
__CUCONST_FETCH(tex2DLod)
__CUCONST_FETCH(tex3DLod)
__CUCONST_FETCH(texCubemap)

#define __CUCONST_SURFACE(NAME)                                                                    \
  template <class T, int Kind>                                                                     \
  __device__ void NAME##write(T, const surface<void, Kind> &, int, int = 0, int = 0, int = 0);     \
  template <class T, int Kind>                                                                     \
  __device__ void NAME##read(T *, const surface<void, Kind> &, int, int = 0, int = 0, int = 0);
__CUCONST_SURFACE(surf1D)
__CUCONST_SURFACE(surf2D)
__CUCONST_SURFACE(surf3D)
__CUCONST_SURFACE(surf1DLayered)
__CUCONST_SURFACE(surf2DLayered)

#define __CUCONST_BINDINGS(TEXTURE, FORMAT)                                                        \
  cudaError_t cudaBindTexture(size_t *, TEXTURE, const void *, FORMAT, size_t = 0);                \
  cudaError_t cudaBindTexture2D(size_t *, TEXTURE, const void *, FORMAT, size_t, size_t, size_t);  \
  cudaError_t cudaBindTextureToArray(TEXTURE, cudaArray_const_t, FORMAT);                          \
  cudaError_t cudaUnbindTexture(TEXTURE);
__CUCONST_BINDINGS(const textureReference &, const cudaChannelFormatDesc &)
__CUCONST_BINDINGS(const textureReference *, const cudaChannelFormatDesc *)
cudaError_t cudaBindTexture(size_t *, const textureReference &, const void *, size_t = 0);
cudaError_t cudaBindTexture2D(size_t *, const textureReference &, const void *, size_t, size_t,
                              size_t);
cudaError_t cudaBindTextureToArray(const textureReference &, cudaArray_const_t);
cudaError_t cudaBindSurfaceToArray(const surfaceReference &, cudaArray_const_t, ...);
cudaError_t cudaGetTextureReference(const textureReference **, const void *);
#endif
