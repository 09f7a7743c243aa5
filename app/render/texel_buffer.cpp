#include "app/render/texel_buffer.hpp"

#include <array>
#include <numeric>

#include "app/render/gl_program.hpp"
#include "core/engine/memory/tile.hpp"

namespace pitchlab {
namespace {

// The check draws a square of this side, each pixel of which sums some of the texels. The number of sums is odd, so
// that every bit of the salt counts in their total.
constexpr int kSide = 63;
constexpr uint32_t kSums = kSide * kSide;

}  // namespace

TexelCheck::TexelCheck() : program_(coveringProgram("shaders/checksum.frag.glsl")) {
  glBindTexture(GL_TEXTURE_2D, sums_.name());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, kSide, kSide, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindTexture(GL_TEXTURE_2D, 0);
}

bool TexelCheck::passes(const TexelBuffer& texels) {
  if (texels.expected.count == 0) return true;
  GLint framebuffer = 0;
  std::array<GLint, 4> viewport{};
  glGetIntegerv(GL_FRAMEBUFFER_BINDING, &framebuffer);
  glGetIntegerv(GL_VIEWPORT, viewport.data());

  // The salt changes each time, so that sums left over from an earlier check cannot pass.
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, sums_.name(), 0);
  glViewport(0, 0, kSide, kSide);
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
  glDisable(GL_DITHER);
  glUseProgram(program_.name());
  glUniform1i(glGetUniformLocation(program_.name(), "count"), static_cast<GLint>(texels.expected.count));
  glUniform1i(glGetUniformLocation(program_.name(), "side"), kSide);
  glUniform1ui(glGetUniformLocation(program_.name(), "salt"), ++salt_);
  texels.bind();
  glBindVertexArray(vertices_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
  std::array<uint32_t, kSums> sums{};
  glReadPixels(0, 0, kSide, kSide, GL_RGBA, GL_UNSIGNED_BYTE, sums.data());

  glBindFramebuffer(GL_FRAMEBUFFER, static_cast<GLuint>(framebuffer));
  glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
  return std::reduce(sums.begin(), sums.end()) == texels.expected.checksum + kSums * salt_;
}

}  // namespace pitchlab
