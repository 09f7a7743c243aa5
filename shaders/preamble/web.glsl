#version 300 es

precision highp float;
precision highp int;

// In rows of 2048.
uniform highp usampler2D texels;

uvec2 texelAt(int index) { return texelFetch(texels, ivec2(index & 2047, index >> 11), 0).xy; }
