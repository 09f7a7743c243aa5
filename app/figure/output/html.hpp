#pragma once

#include "core/analysis/findings/findings.hpp"
#include "core/formats/code_out/code.hpp"
#include "core/formats/image/image.hpp"

// The pieces that tutorials and slides share, in the theme and the language in force.
namespace pitchlab {

// `html` must have been escaped.
std::string element(std::string_view tag, const std::string& html, const std::string& attributes = {});
std::string colouredHtml(std::string_view text, Colour colour);
// Each argument has the colour that it has in the picture.
std::string codeHtml(const Code& code);
std::string findingHtml(const Finding& finding);
// The theme's colours as CSS variables, and then the asset's rules, which use them.
std::string styleSheetOf(const std::string& asset);
std::string htmlPage(const std::string& head, const std::string& body);

}  // namespace pitchlab
