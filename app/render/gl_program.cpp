#include "app/render/gl_program.hpp"

#include <stdexcept>

#include "core/base/assets.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// Throws the driver's log unless the shader has compiled, or the program has linked.
void requireSuccess(GLuint name, GLenum status, PFNGLGETSHADERIVPROC query, PFNGLGETSHADERINFOLOGPROC readLog,
                    std::string_view path) {
  GLint succeeded = GL_FALSE;
  query(name, status, &succeeded);
  if (succeeded != GL_FALSE) return;
  std::array<char, 2048> log{};
  readLog(name, log.size(), nullptr, log.data());
  throw std::runtime_error(tr("render.shader_failed", path, log.data()));
}

void attachShader(GLuint program, GLenum stage, std::string_view path) {
  const GlObject shader(glCreateShader(stage), glDeleteShader);
  const std::string source = std::string(shaderPreamble()).append(embeddedFile(path));
  const char* text = source.c_str();
  glShaderSource(shader.name(), 1, &text, nullptr);
  glCompileShader(shader.name());
  requireSuccess(shader.name(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog, path);
  glAttachShader(program, shader.name());
}

}  // namespace

GlObject coveringProgram(std::string_view fragmentShader) {
  GlObject program(glCreateProgram(), glDeleteProgram);
  attachShader(program.name(), GL_VERTEX_SHADER, "shaders/cover.vert.glsl");
  attachShader(program.name(), GL_FRAGMENT_SHADER, fragmentShader);
  glLinkProgram(program.name());
  requireSuccess(program.name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog, fragmentShader);
  return program;
}

}  // namespace pitchlab
