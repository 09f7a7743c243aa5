// Draws a tile as cells; core/engine/memory/tile.hpp describes its texels. They may have come through interop, from a
// read-back or from the model. app/view/drawing/cell_pixels.cpp does the same on the CPU.

uniform int firstTexel;
uniform ivec2 tileSize;
uniform bool isCellByCell;
uniform bool hasThreeLevels;

// In bytes.
uniform int bufferSize;
uniform int firstByte;    // The cell at `corner`.
uniform int firstColumn;  // That cell's place in its row.
uniform int pitch;
uniform int rowBytes;     // Padding starts here.
uniform int rowEnd;
uniform int size;

// In pixels of the framebuffer, from its top left.
uniform float viewportHeight;
uniform vec2 viewportPlace, corner, cellSize, tileCorner, texelSize;
uniform float pixelScale;

uniform vec3 lowValue, highValue, notANumber, emptyCell, padding, hatch, looseByte, canvas, rule, faint;

out vec4 colour;

const uint kNothing = 0u;
const uint kNotANumber = 2u;
const uint kPartlyWritten = 3u;

vec3 valueColour(uint look) {
  if (look >> 30 == kNotANumber) return notANumber;
  vec3 level = vec3(uvec3(look, look >> 10, look >> 20) & 1023u) / 1023.0;
  return hasThreeLevels ? level : mix(lowValue, highValue, level.r);
}

vec3 paddingColour(vec2 pixel) {
  float period = 7.0 * pixelScale;
  float distance = abs(mod(pixel.x + pixel.y, period) - period / 2.0);
  return mix(hatch, padding, clamp(distance - 0.5 * pixelScale + 0.4, 0.0, 1.0));
}

// Lines fade out as cells get too small for them.
vec3 colourAt(vec2 pixel) {
  ivec2 index = clamp(ivec2((pixel - tileCorner) / texelSize), ivec2(0), tileSize - 1);
  uvec2 texel = texelAt(firstTexel + index.y * tileSize.x + index.x);
  uint kind = texel.x >> 30;
  vec3 value = valueColour(texel.x);
  if (!isCellByCell && kind != kNothing) return kind == kPartlyWritten ? mix(value, looseByte, 0.85) : value;

  vec2 place = max(pixel - corner, 0.0) / cellSize;
  ivec2 cell = ivec2(place);
  vec2 inside = fract(place) * cellSize;
  int column = firstColumn + cell.x * size;
  int offset = firstByte + cell.y * pitch + cell.x * size;
  int present = min(size, min(rowEnd - column, bufferSize - offset));
  int byteIndex = min(int(fract(place.x) * float(size)), size - 1);
  if (offset < 0 || byteIndex >= present) return canvas;

  float smallerSide = min(cellSize.x, cellSize.y) / pixelScale;
  float lineStrength = clamp((smallerSide - 3.0) / 9.0, 0.0, 1.0);
  float line = any(lessThan(inside, vec2(pixelScale))) ? lineStrength : 0.0;
  if (kind != kNothing && kind != kPartlyWritten) return mix(value, canvas, 0.8 * line);

  if (((texel.y >> byteIndex) & 1u) != 0u) {
    bool startsByte = mod(inside.x, cellSize.x / float(size)) < pixelScale && cellSize.x / float(size) > 5.0 * pixelScale;
    return mix(looseByte, canvas, startsByte ? 0.6 : line);
  }
  if (column + byteIndex >= rowBytes) return paddingColour(pixel + viewportPlace);
  bool isDot = texel.y == 0u && smallerSide >= 14.0 && length(inside - cellSize / 2.0) < 1.2 * pixelScale;
  return isDot ? faint : mix(emptyCell, rule, max(line, 0.25 * (1.0 - lineStrength)));
}

void main() { colour = vec4(colourAt(vec2(gl_FragCoord.x, viewportHeight - gl_FragCoord.y)), 1.0); }
