#version 330 core

uniform usamplerBuffer texels;

uvec2 texelAt(int index) { return texelFetch(texels, index).xy; }
