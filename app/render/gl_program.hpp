#pragma once

#include <string_view>

#include "app/render/gl_object.hpp"

namespace pitchlab {

// What every shader starts with: its version, and texelAt(). The platform defines it.
std::string_view shaderPreamble();

// Runs one of the embedded fragment shaders on each pixel of the viewport, when three vertices are drawn. Throws
// std::runtime_error if it does not build.
GlObject coveringProgram(std::string_view fragmentShader);

}  // namespace pitchlab
