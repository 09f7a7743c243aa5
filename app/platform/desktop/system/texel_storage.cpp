#include <algorithm>
#include <new>
#include "app/render/gl_program.hpp"
#include "app/render/texel_buffer.hpp"
#include "core/base/assets.hpp"

// Texels lie in a buffer texture, which CUDA can write to.
namespace pitchlab {

std::string_view shaderPreamble() { return embeddedFile("shaders/preamble/desktop.glsl"); }

void TexelBuffer::growFor(int64_t texels) {
  GLint most = 0;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most);
  const int64_t wanted = std::min<int64_t>(texels * 3 / 2 + 8192, most);
  capacity_ = 0;
  glBindBuffer(GL_TEXTURE_BUFFER, name());
  glBufferData(GL_TEXTURE_BUFFER, wanted * int64_t{sizeof(Texel)}, nullptr, GL_DYNAMIC_DRAW);
  if (glGetError() == GL_OUT_OF_MEMORY || wanted < texels) throw std::bad_alloc();
  glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, name());
  capacity_ = wanted;
}

void TexelBuffer::bind() const {
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
}

void TexelBuffer::write(int64_t first, std::span<const Texel> texels) {
  glBindBuffer(GL_TEXTURE_BUFFER, name());
  glBufferSubData(GL_TEXTURE_BUFFER, first * GLintptr{sizeof(Texel)}, static_cast<GLsizeiptr>(texels.size_bytes()),
                  texels.data());
}

}  // namespace pitchlab
