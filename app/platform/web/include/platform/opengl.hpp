#pragma once

// WebGL 2.
#include <GLES3/gl3.h>
