#include <algorithm>
#include <new>
#include "app/render/gl_program.hpp"
#include "app/render/texel_buffer.hpp"
#include "core/base/assets.hpp"

// WebGL has no buffer textures, so texels lie row after row in a plain one.
namespace pitchlab {
namespace {

// As in the preamble.
constexpr int64_t kRow = 2048;

}  // namespace

std::string_view shaderPreamble() { return embeddedFile("shaders/preamble/web.glsl"); }

void TexelBuffer::growFor(int64_t texels) {
  GLint mostRows = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &mostRows);
  const int64_t rows = std::min<int64_t>(texels * 3 / 2 / kRow + 4, mostRows);
  capacity_ = 0;
  bind();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32UI, kRow, static_cast<GLsizei>(rows), 0, GL_RG_INTEGER, GL_UNSIGNED_INT,
               nullptr);
  if (glGetError() == GL_OUT_OF_MEMORY || rows * kRow < texels) throw std::bad_alloc();
  capacity_ = rows * kRow;
}

// The rest of a row, whole rows, and the start of another.
void TexelBuffer::write(int64_t first, std::span<const Texel> texels) {
  bind();
  while (!texels.empty()) {
    const int64_t width = std::min<int64_t>(kRow - first % kRow, std::ssize(texels));
    const int64_t rows = width == kRow ? std::ssize(texels) / kRow : 1;
    glTexSubImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(first % kRow), static_cast<GLint>(first / kRow),
                    static_cast<GLsizei>(width), static_cast<GLsizei>(rows), GL_RG_INTEGER, GL_UNSIGNED_INT,
                    texels.data());
    first += width * rows;
    texels = texels.subspan(static_cast<size_t>(width * rows));
  }
}

void TexelBuffer::bind() const {
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, texture_.name());
}

}  // namespace pitchlab
