#include "app/ui/dialogs/lesson_editor/lesson_editor.hpp"

#include <imgui_internal.h>

#include "app/ui/panels/lesson/lesson_pictures.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/form.hpp"
#include "app/ui/widgets/painter.hpp"

namespace pitchlab {
namespace {

constexpr float kEditorGap = 14;
constexpr size_t kMostEdits = 500;

// What a learner with that language would read.
std::string textToRead(const Json& text, Language wanted) {
  const LanguageScope scope(wanted);
  return versionOf(text, languageToEdit(text));
}

}  // namespace

LessonEditor::LessonEditor(LessonSource source, size_t part, const std::function<void()>& wake)
    : source_(std::move(source)),
      saved_(source_.json),
      now_{std::min(part, source_.partCount() - 1), languageToEdit(source_.json.value("title", Json()))},
      before_(source_.json, now_),
      checks_(wake),
      preview_(wake) {
  preview_.showsSize = false;
}

void LessonEditor::catchUp(const Backends& backends) {
  preview_.catchUp();
  checks_.follow(source_, now_.part, backends);
}

void LessonEditor::noteEdit() {
  const ImGuiID field = ImGui::GetIO().WantTextInput ? ImGui::GetActiveID() : 0;
  if (field != editedField_) editedField_ = 0;
  if (before_.first != source_.json) {
    if (field == 0 || std::exchange(editedField_, field) != field) history_.push_back(before_);
    if (history_.size() > kMostEdits) history_.erase(history_.begin());
    before_.first = source_.json;
    status.clear();
  }
  before_.second = now_;
}

void LessonEditor::undo() {
  before_ = history_.back();
  history_.pop_back();
  std::tie(source_.json, now_) = before_;
  scrollsToPart_ = true;
  status.clear();
}

void LessonEditor::drawTitles() {
  const Control control("authoring.language");
  if (const auto chosen = dropdown(control, languageLabels(), static_cast<size_t>(now_.language), 120))
    now_.language = static_cast<Language>(*chosen);
  ImGui::SameLine(0, kEditorGap);
  lessonTextRow("author.title", source_.json, "title", now_.language, freeWidth() * 0.26F);
  ImGui::SameLine(0, kEditorGap);
  lessonTextRow("author.question", source_.json, "question", now_.language, 0);
}

// Its check's mark, its number and the start of its text.
void LessonEditor::drawPartRow(size_t index) {
  const auto check = checks_.of(index);
  const bool isSound = check && check->faults.empty();
  const char* mark = isSound ? "✓" : "✗";
  const Colour colour = isSound ? theme().good : theme().alarm;
  plainText(check ? mark : "…", check ? colour : theme().muted);
  ImGui::SameLine(20);
  const std::string text = plainTextOf({{textToRead(source_.part(index).value("text", Json()), now_.language)}});
  const std::string number = std::to_string(index + 1);
  const std::string label = source_.isChallenge(index) ? tr("lesson.challenge") : number + "  " + excerpt(text);
  std::string tip = text.empty() ? tr("authoring.no_text") : text;
  if (check && !isSound) tip = joined(check->faults, "\n");
  const Box row = Box::at(nextCorner(), {freeWidth(), ImGui::GetFontSize() + 4});
  if (listItem({"authoring.part/" + number, "", tip}, index == now_.part, freeWidth())) now_.part = index;
  // A label that is cut short keeps its size.
  const TextStyle style{Font::Sans, 15, theme().ink.faded(ImGui::GetStyle().Alpha)};
  Picture picture(textWidth, style.size);
  picture.fittedText({row.left, row.centre().y}, label, style, row.width());
  paint(picture);
  if (index == now_.part && std::exchange(scrollsToPart_, false)) ImGui::SetScrollHereY();
}

void LessonEditor::drawParts(ImVec2 size) {
  const Child column("parts", size, ImGuiChildFlags_NavFlattened);
  // What has been typed would be lost with the part's form.
  ImGui::BeginDisabled(!form_.problem().empty());
  {
    const Child list("list", {0, -2 * ImGui::GetFrameHeightWithSpacing()}, ImGuiChildFlags_NavFlattened);
    for (size_t index = 0; index < source_.partCount(); ++index) drawPartRow(index);
  }
  const size_t part = now_.part;
  const bool isPage = !source_.isChallenge(part);
  constexpr float kArrow = kSmallButton + 4;
  if (button("authoring.add_page", false, freeWidth() - 3 * (kArrow + 4))) now_.part = source_.addPage(part);
  ImGui::SameLine(0, 4);
  if (buttonIf(isPage && part > 0, "authoring.up", false, kArrow)) now_.part = source_.movePage(part, part - 1);
  ImGui::SameLine(0, 4);
  if (buttonIf(part + 1 < source_.pageCount(), "authoring.down", false, kArrow))
    now_.part = source_.movePage(part, part + 1);
  ImGui::SameLine(0, 4);
  if (buttonIf(!isPage || source_.pageCount() > 1, "authoring.remove", false, kArrow)) now_.part = source_.remove(part);
  if (buttonIf(!source_.json.contains("challenge"), "authoring.add_challenge", false, freeWidth()))
    now_.part = source_.addChallenge();
  ImGui::EndDisabled();
  scrollsToPart_ = scrollsToPart_ || now_.part != part;
}

void LessonEditor::drawFaults() {
  const auto check = checks_.of(now_.part);
  if (!form_.problem().empty()) return wrappedText(form_.problem(), theme().alarm);
  if (!check) return plainText(tr("lesson.checking"), theme().muted);
  for (const std::string& fault : check->faults) wrappedText("✗ " + withoutControlCharacters(fault), theme().alarm);
  if (check->faults.empty() && !preview_.problem().empty()) return wrappedText(preview_.problem(), theme().alarm);
  if (check->faults.empty()) wrappedText(tr("authoring.is_sound"), theme().good);
}

// The text is always the latest, and the picture that of the latest check.
void LessonEditor::drawPreview(const Backends& backends, ImVec2 size) {
  constexpr float kFaultsHeight = 64;
  const Child column("preview", size, ImGuiChildFlags_NavFlattened);
  if (std::exchange(previewedPart_, now_.part) != now_.part) {
    previewed_.reset();
    preview_.forget();
    showsAnswer_ = false;
  }
  if (const auto check = checks_.of(now_.part); check && !check->slides.empty()) previewed_ = check;

  const Json& part = source_.part(now_.part);
  const bool hasAnswer = source_.isChallenge(now_.part) || part.contains("predict");
  heading(tr("authoring.preview"));
  if (hasAnswer) {
    const FontScope font(Font::Sans, kSmallTextSize);
    const Control toggle(showsAnswer_ ? "authoring.show_question" : "authoring.show_answer");
    alignLinksRight({toggle});
    if (linkButton(toggle)) showsAnswer_ = !showsAnswer_;
  }
  const bool isAnswered = hasAnswer && showsAnswer_;
  const std::string text = textToRead(part.value(isAnswered ? "answer" : "text", Json()), now_.language);
  Picture picture = newPicture();
  const Point corner = nextCorner();
  const double bottom = corner.y + ImGui::GetContentRegionAvail().y - kFaultsHeight;
  const std::array paragraphs{Paragraph{phrasesOf(text), theme().ink}};
  const double top = std::min(drawParagraphs(picture, paragraphs, 16, corner, size.x) + 4, bottom - 160);
  picture.fill({corner.x, top, corner.x + size.x, corner.y + size.y}, theme().canvas);
  paint(picture);

  if (previewed_) {
    const Slide& slide = isAnswered ? previewed_->slides.back() : previewed_->slides.front();
    if (previewedScene_ != slide.scene) {
      previewedScene_ = slide.scene;
      preview_.drawAgain();
    }
    FigureSpec figure = slide.figure;
    figure.language = now_.language;
    preview_.draw(slide.scene, figure, backends.modelOnly(), {corner.x, top, corner.x + size.x, bottom});
  }
  ImGui::SetCursorScreenPos(vectorOf({corner.x, bottom + 6}));
  const Child faults("faults", {0, 0});
  drawFaults();
}

LessonEditor::Request LessonEditor::drawButtons() {
  Request request = Request::None;
  const bool isWhole = form_.problem().empty();
  const bool isTyping = ImGui::GetIO().WantTextInput;
  const auto isKey = [](ImGuiKeyChord key) { return ImGui::IsKeyChordPressed(ImGuiMod_Ctrl | key); };
  if (mainButton("authoring.save", isWhole) || (isWhole && isKey(ImGuiKey_S))) request = Request::Save;
  for (const auto& [key, asked] : {std::pair("authoring.save_as", Request::SaveAs),
                                   {"authoring.play", Request::Play},
                                   {"slides.export", Request::Slides}}) {
    if (buttonIf(isWhole, key)) request = asked;
    ImGui::SameLine();
  }
  const bool canUndo = isWhole && !history_.empty();
  if (buttonIf(canUndo, "authoring.undo") || (canUndo && !isTyping && isKey(ImGuiKey_Z))) undo();
  ImGui::SameLine();
  if (cancelButton("authoring.close", !isTyping && !isCoveredByPopup())) request = Request::Close;
  ImGui::SameLine(0, kEditorGap);
  const std::string text = status.empty() && hasUnsavedChanges() ? tr("authoring.unsaved") : status;
  labelText(text, {Font::Sans, 15, isStatusBad && !status.empty() ? theme().alarm : theme().muted});
  return request;
}

LessonEditor::Request LessonEditor::draw(const Backends& backends) {
  const float height = std::floor(std::min(ImGui::GetIO().DisplaySize.y * 0.93F - 164, 760.0F));
  const float width = freeWidth();
  drawTitles();
  ImGui::Spacing();
  drawParts({std::floor(width * 0.18F), height});
  ImGui::SameLine(0, kEditorGap);
  {
    // Each part and each language has fields of its own, so that one that is being typed in does not carry its text
    // over.
    const std::string id = "form/" + std::to_string(now_.part) + std::string(codeOf(now_.language));
    const Child form(id.c_str(), {std::floor(width * 0.33F), height}, ImGuiChildFlags_NavFlattened);
    form_.draw(source_.part(now_.part), source_.isChallenge(now_.part), source_.scene, now_.language);
  }
  noteEdit();
  checks_.follow(source_, now_.part, backends);
  ImGui::SameLine(0, kEditorGap);
  drawPreview(backends, {freeWidth(), height});
  return drawButtons();
}

}  // namespace pitchlab
