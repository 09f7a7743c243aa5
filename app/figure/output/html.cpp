#include "app/figure/output/html.hpp"

#include "app/figure/layout/figure_texts.hpp"
#include "app/figure/output/markup.hpp"
#include "core/base/assets.hpp"
#include "core/base/text.hpp"

namespace pitchlab {

std::string element(std::string_view tag, const std::string& html, const std::string& attributes) {
  return "<" + std::string(tag) + attributes + ">" + html + "</" + std::string(tag) + ">";
}

std::string colouredHtml(std::string_view text, Colour colour) {
  if (colour == theme().ink) return escapedForXml(text);
  return element("span", escapedForXml(text), attribute("style", "color:" + cssColour(colour)));
}

std::string codeHtml(const Code& code) {
  std::string spans;
  for (const CodeLine& line : code) {
    for (const CodeSpan& span : line) {
      const Colour plain = span.text.starts_with("//") ? theme().muted : theme().ink;
      spans += colouredHtml(span.text, span.argument ? theme().of(*span.argument) : plain);
    }
    spans += '\n';
  }
  return spans;
}

std::string findingHtml(const Finding& finding) {
  const std::string classes = attribute("class", "finding is-" + std::string(severityName(finding.severity)));
  return element("p", escapedForXml(finding.message) + element("small", escapedForXml(findingLabel(finding))), classes);
}

std::string styleSheetOf(const std::string& asset) {
  const Theme& look = theme();
  std::string variables;
  for (const auto& [name, colour] : {std::pair("canvas", look.canvas),
                                     {"panel", look.panel},
                                     {"rule", look.rule},
                                     {"ink", look.ink},
                                     {"muted", look.muted},
                                     {"accent", look.accent},
                                     {"alarm", look.alarm},
                                     {"alarmFill", look.alarmFill},
                                     {"caution", look.caution},
                                     {"cautionFill", look.cautionFill}})
    variables += std::string(" --") + name + ": " + cssColour(colour) + ";";
  return "\n:root {" + variables + " }\n" + std::string(embeddedFile(asset));
}

std::string htmlPage(const std::string& head, const std::string& body) {
  const std::string page = element("head", head) + "\n" + element("body", body);
  return "<!DOCTYPE html>\n" + element("html", page, attribute("lang", codeOf(language()))) + "\n";
}

}  // namespace pitchlab
