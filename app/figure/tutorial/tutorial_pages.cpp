#include "app/figure/tutorial/tutorial_pages.hpp"

#include <filesystem>

#include "app/figure/layout/figure_texts.hpp"
#include "app/figure/output/html.hpp"
#include "app/figure/output/markup.hpp"
#include "app/view/drawing/highlighting.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

// The policy keeps the page from loading anything.
constexpr const char* kMetaElements = R"(
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
)";

// Only a page that Pitchlab wrote may be replaced.
bool isOwnHtml(const std::string& path) {
  const std::string start = startOfFile(path);
  return start.find("img-src data:; style-src 'unsafe-inline'") != std::string::npos &&
         start.find(":root { --canvas: ") != std::string::npos;
}

// Markdown has little to be known by: its first picture, and the page beside it.
bool isOwnMarkdown(const std::string& path) {
  const std::string start = startOfFile(path);
  return start.starts_with("# ") && start.find("](01-") != std::string::npos &&
         isOwnHtml(std::filesystem::path(path).replace_extension(".html").string());
}

}  // namespace

const FileKind kMarkdownPage{"file.a_page", isOwnMarkdown};
const FileKind kHtmlPage{"file.a_page", isOwnHtml};

void TutorialPages::beginPart(const std::string& heading) {
  const std::string anchor = "part-" + std::to_string(links_.size() + 1);
  markdownBlocks_.push_back("## " + escapedForMarkdown(heading));
  htmlBody_ += element("h2", escapedForXml(heading), attribute("class", "part") + attribute("id", anchor)) + "\n";
  links_.push_back(element("li", element("a", escapedForXml(heading), attribute("href", "#" + anchor))) + "\n");
}

void TutorialPages::beginSection(const std::string& heading, const std::string& note) {
  markdownBlocks_.push_back((links_.empty() ? "## " : "### ") + escapedForMarkdown(heading));
  htmlBody_ += "<section>\n" + element(links_.empty() ? "h2" : "h3", escapedForXml(heading)) + "\n";
  if (note.empty()) return;
  markdownBlocks_.push_back(markdownParagraphs(note));
  htmlBody_ += element("p", escapedForXml(note), attribute("class", "note")) + "\n";
}

void TutorialPages::addImage(const std::string& file, const std::string& url, int64_t width, const std::string& alt) {
  markdownBlocks_.push_back("![" + escapedForMarkdown(alt) + "](" + file + ")");
  htmlBody_ += "<img" + attribute("src", url) + attribute("width", std::to_string(width)) +
               attribute("alt", escapedForXml(withoutControlCharacters(alt))) + ">\n";
}

void TutorialPages::addLink(const std::string& address, const std::string& text) {
  markdownBlocks_.push_back("[" + escapedForMarkdown(text) + "](" + address + ")");
  htmlBody_ += element("p", element("a", escapedForXml(text), attribute("href", escapedForXml(address)))) + "\n";
}

void TutorialPages::addSource(const std::string& source) {
  markdownBlocks_.push_back(markdownCodeBlock(source, "cpp"));
  const std::vector<Ink> inks = highlight(source);
  std::string spans;
  forEachInkRun(source, inks.data(), [&](std::string_view run, Colour colour) { spans += colouredHtml(run, colour); });
  htmlBody_ += element("pre", element("code", spans)) + "\n";
}

void TutorialPages::addCode(const Code& code) {
  markdownBlocks_.push_back(markdownCodeBlock(plainText(code), "cpp"));
  htmlBody_ += element("pre", element("code", codeHtml(code))) + "\n";
}

void TutorialPages::addParagraph(const std::string& text) {
  markdownBlocks_.push_back(escapedForMarkdown(text));
  htmlBody_ += element("p", escapedForXml(text)) + "\n";
}

void TutorialPages::addFinding(const Finding& finding) {
  const std::string label = findingLabel(finding);
  markdownBlocks_.push_back("> " + escapedForMarkdown(finding.message) + "  \n> *" + escapedForMarkdown(label) + "*");
  htmlBody_ += findingHtml(finding) + "\n";
}

std::string TutorialPages::markdown(const std::string& title) const {
  return "# " + escapedForMarkdown(title) + "\n\n" + joined(markdownBlocks_, "\n\n") + "\n";
}

std::string TutorialPages::html(const std::string& title) const {
  const std::string name = escapedForXml(title);
  const std::string head = kMetaElements + element("title", name) + "\n" +
                           element("style", styleSheetOf("assets/export/tutorial.css")) + "\n";
  const std::string contents = links_.empty() ? "" : element("nav", element("ol", joined(links_, "")));
  const std::string main = "\n" + element("h1", name) + "\n" + contents + htmlBody_;
  return htmlPage(head, element("main", main));
}

}  // namespace pitchlab
