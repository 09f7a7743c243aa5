#pragma once

#include <cstdint>
#include <span>

#include "app/render/gl_object.hpp"
#include "core/engine/memory/tile.hpp"

namespace pitchlab {

// Texels in OpenGL's memory, for a shader to fetch. The platform defines how they are stored.
class TexelBuffer {
 public:
  GLuint name() const { return buffer_.name(); }
  bool holds(int64_t texels) const { return texels <= capacity_; }
  // With some to spare, since registering the storage with CUDA is slow. Throws std::bad_alloc.
  void growFor(int64_t texels);
  void write(int64_t first, std::span<const Texel> texels);
  // To texture unit 0.
  void bind() const;

  // What the first texels should be. Whoever writes them says so.
  struct Expected {
    int64_t count = 0;
    uint32_t checksum = 0;
  };
  Expected expected;

 private:
  GlObject buffer_ = GlObject::buffer();
  GlObject texture_ = GlObject::texture();
  int64_t capacity_ = 0;
};

// Finds out whether shaders really get the texels that were written. No call reports it when they do not: after any
// program's kernel has faulted, NVIDIA's driver may reset OpenGL's work, drop uploads, and go on without the memory
// that CUDA shares. So this asks a shader too, and reads back only a few sums.
class TexelCheck {
 public:
  TexelCheck();

  // Changes the program, the vertex array and texture unit 0, and turns off scissoring and blending.
  bool passes(const TexelBuffer& texels);

 private:
  GlObject program_;
  GlObject vertices_ = GlObject::vertexArray();
  GlObject sums_ = GlObject::texture();
  GlObject framebuffer_ = GlObject::framebuffer();
  uint32_t salt_ = 0;
};

}  // namespace pitchlab
