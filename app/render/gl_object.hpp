#pragma once

#include <functional>
#include <utility>
#include "platform/opengl.hpp"

namespace pitchlab {

// Owns one OpenGL name. Its context must be current when it is destroyed.
class GlObject {
 public:
  GlObject(GLuint name, std::function<void(GLuint)> destroy) : name_(name), destroy_(std::move(destroy)) {}
  GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(std::move(other.destroy_)) {}
  ~GlObject() {
    if (name_ != 0) destroy_(name_);
  }

  GLuint name() const { return name_; }

  static GlObject buffer() { return generated(glGenBuffers, glDeleteBuffers); }
  static GlObject texture() { return generated(glGenTextures, glDeleteTextures); }
  static GlObject framebuffer() { return generated(glGenFramebuffers, glDeleteFramebuffers); }
  static GlObject vertexArray() { return generated(glGenVertexArrays, glDeleteVertexArrays); }

 private:
  static GlObject generated(void (*generateNames)(GLsizei, GLuint*), void (*deleteNames)(GLsizei, const GLuint*)) {
    GLuint name = 0;
    generateNames(1, &name);
    return {name, [deleteNames](GLuint own) { deleteNames(1, &own); }};
  }

  GLuint name_;
  std::function<void(GLuint)> destroy_;
};

}  // namespace pitchlab
