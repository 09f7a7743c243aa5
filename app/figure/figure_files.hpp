#pragma once

#include "app/figure/figure_maker.hpp"
#include "core/base/files.hpp"

namespace pitchlab {

enum class FigureFormat : uint8_t { Png, Svg, Gif };
inline constexpr std::array<std::string_view, 3> kFigureExtensions{".png", ".svg", ".gif"};

// By the extension, in any case. Throws InputError.
FigureFormat formatOf(const std::string& path);
const FileKind& fileKindOf(FigureFormat format);

// Which figures go to which files.
struct FigureOutput {
  std::string path;
  // With tags, each goes to a file of its own, whose name ends in its tag. Without, several are the frames of one GIF.
  std::vector<FigureSpec> figures;
  // One for each figure, or none for a single file.
  std::vector<std::string> tags = {};

  std::vector<std::string> paths() const;
};

// Numbered files, or one GIF.
FigureOutput everyStepOf(const Scene& scene, const FigureSpec& spec, const std::string& path);
// A name made fit for a file and a link.
std::string fileTagOf(std::string_view name);

// Writes all files or none. Throws InputError.
void writeFigures(FigureMaker& maker, const Scene& scene, const FigureOutput& output);

}  // namespace pitchlab
