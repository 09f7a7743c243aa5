#pragma once

#include "core/analysis/account/account.hpp"
#include "core/base/files.hpp"
#include "core/formats/code_out/code.hpp"

namespace pitchlab {

// Writes the same text as Markdown and as HTML, block by block, in the theme and language in force. The HTML page
// loads nothing and has no script.
class TutorialPages {
 public:
  // Only a tutorial of several chapters has parts.
  void beginPart(const std::string& heading);

  // A section is one figure with the text around it.
  void beginSection(const std::string& heading, const std::string& note);
  void endSection() { htmlBody_ += "</section>\n"; }
  // Markdown links to the file, and HTML holds the same bytes as a data URL. The width is in CSS pixels.
  void addImage(const std::string& file, const std::string& url, int64_t width, const std::string& alt);
  // The address must have no spaces and no brackets.
  void addLink(const std::string& address, const std::string& text);
  void addSource(const std::string& source);
  void addCode(const Code& code);
  void addParagraph(const std::string& text);
  void addFinding(const Finding& finding);

  std::string markdown(const std::string& title) const;
  std::string html(const std::string& title) const;

 private:
  std::vector<std::string> markdownBlocks_;
  std::string htmlBody_;
  // The items of the list that leads to the parts.
  std::vector<std::string> links_;
};

extern const FileKind kMarkdownPage;
extern const FileKind kHtmlPage;

}  // namespace pitchlab
