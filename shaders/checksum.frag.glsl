// Each pixel adds up the terms of core/engine/memory/texel_checksum.hpp for its share of the texels.
uniform int count;
// Of the square of pixels.
uniform int side;
// New for each drawing, so that an old result cannot pass for this one's.
uniform uint salt;

out vec4 colour;

uint termOf(uvec2 texel, uint index) {
  uint bits = (((index + 1u) * 0x9E3779B1u) ^ texel.x) * 0x85EBCA6Bu;
  bits = ((bits ^ (bits >> 15)) + texel.y) * 0xC2B2AE35u;
  return bits ^ (bits >> 13);
}

void main() {
  uint sum = salt;
  for (int index = int(gl_FragCoord.y) * side + int(gl_FragCoord.x); index < count; index += side * side)
    sum += termOf(texelAt(index), uint(index));
  colour = vec4(uvec4(sum, sum >> 8, sum >> 16, sum >> 24) & 255u) / 255.0;
}
