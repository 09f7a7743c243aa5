#include "app/render/gl_program.hpp"

#include <stdexcept>

#include "core/base/assets.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

void attachShader(GLuint program, GLenum stage, std::string_view path) {
  const GlObject shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
  const std::string source(embeddedFile(path));
  const char* text = source.c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  GLint compiled = GL_FALSE;
  glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &compiled);
  if (compiled == GL_FALSE) {
    std::array<char, 2048> log{};
    glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
    throw std::runtime_error(tr("render.shader_failed", path, log.data()));
  }
  glAttachShader(program, shader.name());
}

}  // namespace

GlObject coveringProgram(std::string_view fragmentShader) {
  GlObject program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
  attachShader(program.name(), GL_VERTEX_SHADER, "shaders/cover.vert.glsl");
  attachShader(program.name(), GL_FRAGMENT_SHADER, fragmentShader);
  glLinkProgram(program.name());
  GLint linked = GL_FALSE;
  glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 2048> log{};
    glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
    throw std::runtime_error(tr("render.shader_failed", fragmentShader, log.data()));
  }
  return program;
}

}  // namespace pitchlab
