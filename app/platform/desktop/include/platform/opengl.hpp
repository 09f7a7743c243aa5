#pragma once

// OpenGL 3.3.
#include <glad/glad.h>
