#include "app/ui/panels/lesson/lesson_bar.hpp"

#include "app/figure/local_title.hpp"
#include "app/lesson/guess.hpp"
#include "app/ui/panels/lesson/choice_buttons.hpp"
#include "app/ui/widgets/form.hpp"
#include "app/ui/widgets/painter.hpp"

namespace pitchlab {
namespace {

using Request = LessonBar::Request;
using Situation = LessonBar::Situation;

constexpr double kMargin = 18;
constexpr double kTitleHeight = 30;
constexpr double kControlsHeight = 37;
constexpr double kGoalWidth = 200;

Paragraph paragraphOf(const Judgement& judgement) {
  return {{{judgement.text}}, judgement.hasPassed ? theme().good : theme().alarm};
}

// With the values that its statements have in the subject, if there is one and it has them.
std::vector<Phrase> livePhrasesOf(const LessonText& text, const Subject* subject, const InsideView* inside) {
  std::vector<Phrase> phrases = phrasesOf(text.get());
  for (Phrase& phrase : phrases) {
    if (phrase.expression.empty() || subject == nullptr || inside == nullptr) continue;
    const auto value = catchInputError([&] { return valueOf(phrase, *subject, *inside); });
    phrase.text = value ? *value : "?";
  }
  return phrases;
}

// The links are placed from the right, and the title gets the room that is left.
void drawTitleRow(const Scene& scene, const Situation& now, double width, Request& request) {
  const FontScope font(Font::Sans, kSmallTextSize);
  const Point corner = nextCorner();
  double right = corner.x + width;
  const auto link = [&](const Control& control) {
    right -= ImGui::CalcTextSize(control.label.c_str()).x;
    ImGui::SetCursorScreenPos(vectorOf({right, corner.y + 3}));
    right -= kLinkGap;
    return linkButton(control);
  };
  if (!now.badge && link("lesson.close")) request = Request::Close;
  if (link(now.badge ? "present.leave" : "present.start")) request = Request::Present;
  if (now.player != nullptr && link("lesson.reset")) now.player->reset();
  if (now.player != nullptr && !now.badge && link("authoring.edit")) request = Request::Edit;

  Picture picture = newPicture();
  const double y = corner.y + 10;
  if (now.badge) {
    const TextStyle style{Font::Sans, 13, now.badge->ink, Align::Right};
    right -= picture.fittedText({right, y}, now.badge->text, style, width * 0.42) + kLinkGap;
  }
  const std::string title =
      withoutControlCharacters(now.player != nullptr ? plainTextOf(now.player->lesson().title) : localTitleOf(scene));
  double left = corner.x;
  left += picture.fittedText({left, y}, title, {Font::SansBold, 18, theme().ink}, right - left) + 14;
  if (now.player != nullptr && now.player->challenge() != nullptr)
    picture.fittedText({left, y}, tr("lesson.challenge"), {Font::SansBold, 16, theme().width},
                       std::max(right - left, 1.0));
  paint(picture);
}

// A page's slider, between two buttons that move it by one stride.
void drawSlider(SceneEditor& editor, const Scene& scene, const Slider& own, size_t step, float width) {
  const int64_t value = own.valueIn(scene, step).value_or(own.from);
  const std::string label = excerpt(own.name) + " = ";
  const std::string id = "lesson.slider/" + own.name;
  const auto labelWidth = static_cast<float>(roughWidthOf(label + std::to_string(own.to), 15) + 4);
  ImGui::SameLine(0, 16);
  labelText(label + std::to_string(value), {Font::MonoBold, 15, theme().ink}, labelWidth);
  int64_t wanted = value;
  const auto nudge = [&](const Control& control, int64_t by) {
    if (buttonAfter(3, {id + control.label, control.label, control.tip}, false, 24))
      wanted = std::clamp(saturatingAdd(value, by), own.from, own.to);
  };
  nudge("lesson.less", -own.by);
  ImGui::SameLine(0, 3);
  const auto strides = static_cast<double>(std::max<int64_t>((own.to - own.from) / own.by, 1));
  const double place = (static_cast<double>(value) - static_cast<double>(own.from)) / static_cast<double>(own.by);
  const ImVec2 size{std::clamp(width - labelWidth - 76, 30.0F, 220.0F), ImGui::GetFrameHeight()};
  if (const auto dragged =
          slider({id, "", tr("lesson.slider.tip", excerpt(own.name))}, place, 0, strides, theme().accent, size))
    wanted = std::min<int64_t>(own.from + std::llround(*dragged) * own.by, own.to);
  nudge("lesson.more", own.by);
  if (wanted != value) editor.edit(own.movedTo(scene, step, wanted));
}

// The field for a predicted value, or the prompt to click cells.
void drawGuess(LessonPlayer& player, const Prediction& asked, const Subject* subject, Request& request) {
  ImGui::SameLine(0, 16);
  const TextStyle prompt{Font::SansBold, 16, theme().width};
  if (!asked.buffer.empty())
    return labelText(tr("lesson.click_cells", excerpt(asked.buffer)), prompt, freeWidth() - 130);
  inlineLabel(tr("place.field", tr("lesson.guess"), asked.cell.empty() ? "" : excerpt(asked.cell) + " ="),
              theme().width);
  const int channels = player.channelsToGuess(subject);
  Control field("lesson.guess");
  if (channels > 1) field.tip = complaintAbout("-", channels);
  plainField(field, player.guess, channels > 1 ? 190 : 110);
  const bool isEntered = ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter);
  if (isEntered && ImGui::IsItemDeactivated()) request = Request::Next;
  if (channels == 1) return;
  ImGui::SameLine();
  labelText(tr("guessing.channels", channels), {Font::Sans, 15, theme().muted}, 120);
}

void drawPageControls(SceneEditor& editor, const Scene& scene, const Situation& now, Request& request) {
  LessonPlayer& player = *now.player;
  if (const Challenge* challenge = player.challenge()) {
    if (buttonAfter(22, "lesson.check", true, 90)) player.check();
    ImGui::SameLine();
    if (buttonIf(player.hintsGiven < challenge->hints.size(), "lesson.hint")) ++player.hintsGiven;
    if (buttonAfter(kGap, "lesson.solution")) player.showSolution();
    if (!now.canCompile) choiceButtons(editor, scene, *challenge);
    return;
  }
  if (player.prediction() != nullptr && now.isHidden)
    return drawGuess(player, *player.prediction(), now.subject.get(), request);
  const LessonPage& page = *player.page();
  if (page.offersRace && buttonAfter(16, "lesson.race")) request = Request::Race;
  ImGui::SameLine();
  const float room = freeWidth() - (now.badge ? buttonWidth("present.hide") + 10 : 0);
  for (const Slider& each : page.sliders)
    drawSlider(editor, scene, each, page.step, room / static_cast<float>(page.sliders.size()));
}

// The bottom row: Back, the page's number, Next, and what the page itself offers.
void drawControls(SceneEditor& editor, const Snapshot& open, const Situation& now, Request& request) {
  const size_t index = now.player != nullptr ? now.player->index() : open.step;
  const size_t count = now.player != nullptr ? now.player->lesson().pageCount() : open.scene.steps.size();
  if (buttonIf(index > 0, "lesson.back", false, 84)) request = Request::Back;
  ImGui::SameLine(0, 8);
  rowLabel(std::to_string(index + 1) + "/" + std::to_string(count), count > 9 ? 42 : 26, Font::Mono, theme().muted);
  Control next("lesson.next");
  if (index + 1 >= count && now.player != nullptr) next = now.hasNextLesson ? "lesson.next_lesson" : "lesson.finish";
  if (now.isHidden) next = "lesson.reveal";
  const bool leads = now.player == nullptr || now.player->challenge() == nullptr;
  if (button({"lesson.next", next.label, next.tip}, leads, std::max(buttonWidth(next), 96.0F))) request = Request::Next;
  if (now.player != nullptr) drawPageControls(editor, open.scene, now, request);
  if (!now.badge) return;
  ImGui::SameLine(ImGui::GetWindowWidth() - buttonWidth("present.hide") - static_cast<float>(kMargin));
  if (button("present.hide", now.hidesResults)) request = Request::Hide;
}

// Larger under the pointer.
void drawResult(const char* key, const Trace& trace, const std::string& buffer, const Box& box) {
  const auto matrix = catchInputError([&] { return matrixNamed(trace, buffer); });
  if (!matrix) return;
  Picture picture = newPicture();
  picture.fittedText({box.right, box.top + 7}, tr(key, excerpt(buffer)),
                     {Font::SansBold, 14, theme().muted, Align::Right}, box.width());
  const Box used = drawThumbnail(picture, trace, *matrix, {box.left, box.top + 18, box.right, box.bottom});
  paint(picture);
  widgetMemory().places[key] = used;
  if (!ImGui::IsWindowHovered() || !used.contains(mousePoint()) || !ImGui::BeginTooltip()) return;
  Picture scratch = newPicture();
  const Box size = drawThumbnail(scratch, trace, *matrix, {0, 0, 520, 400});
  Picture large = newPicture();
  drawThumbnail(large, trace, *matrix, Box::at(nextCorner(), {size.width(), size.height()}));
  paint(large);
  ImGui::Dummy(itemSizeOf(size));
  ImGui::EndTooltip();
}

std::vector<Paragraph> paragraphsOfChallenge(const LessonPlayer& player, const Challenge& challenge, const Scene& work,
                                             bool canCompile) {
  const bool isAnswered = player.showsAnswer && !challenge.answer.isEmpty();
  std::vector<Paragraph> paragraphs;
  paragraphs.push_back({phrasesOf((isAnswered ? challenge.answer : challenge.text).get()), theme().ink});
  const bool isUntouched = work.source == challenge.start.source && !player.judgement();
  if (!canCompile && isUntouched && challenge.solution.source != challenge.start.source)
    paragraphs.push_back({{{tr("lesson.choose_edit")}}, theme().muted});
  if (player.hintsGiven > 0 && !isAnswered)
    paragraphs.push_back(
        {phrasesOf(tr("lesson.hint_text") + challenge.hints[player.hintsGiven - 1].get()), theme().caution});
  if (const auto& judgement = player.judgement()) paragraphs.push_back(paragraphOf(*judgement));
  if (player.isChecking()) paragraphs.push_back({{{tr("lesson.checking")}}, theme().muted});
  return paragraphs;
}

}  // namespace

std::vector<Paragraph> LessonBar::paragraphsOf(const Snapshot& open, const Situation& now) {
  if (now.player == nullptr && !open.hasSteps()) return {{{{""}}, theme().ink}};
  if (now.player == nullptr) {
    const Step& step = open.scene.steps[open.step];
    return {{{{step.note.empty() ? stepTitle(step) : step.note}}, theme().ink}};
  }
  const LessonPlayer& player = *now.player;
  if (const Challenge* challenge = player.challenge())
    return paragraphsOfChallenge(player, *challenge, open.scene, now.canCompile);
  std::vector<Paragraph> paragraphs;
  const LessonPage& page = *player.page();
  const InsideView* inside = player.inside();
  const std::shared_ptr<const Subject> subject =
      inside != nullptr && player.isAbout(now.subject.get()) ? now.subject : nullptr;
  if (player.index() == 0) paragraphs.push_back({phrasesOf(player.lesson().question.get()), theme().width});
  const bool isAnswered = page.prediction && !now.isHidden && !page.answer.isEmpty();
  const LessonText& text = isAnswered ? page.answer : page.text;
  const bool isNewText = std::exchange(text_, text.get()) != text.get();
  if (isNewText || !subject || subject_.lock() != subject) phrases_ = livePhrasesOf(text, subject.get(), inside);
  subject_ = subject;
  paragraphs.push_back({phrases_, theme().ink});
  if (now.isHidden && !player.guess.empty() && player.guess == player.refusedGuess)
    paragraphs.push_back({{{player.complaintAboutGuess(now.subject.get())}}, theme().caution});
  const auto verdict = isAnswered && subject ? player.verdictOnGuess(*subject) : std::nullopt;
  if (verdict) paragraphs.push_back(paragraphOf(*verdict));
  return paragraphs;
}

LessonBar::Request LessonBar::draw(SceneEditor& editor, const Snapshot& open, const Situation& now, Box& room) {
  const Challenge* challenge = now.player != nullptr ? now.player->challenge() : nullptr;
  const std::vector<Paragraph> paragraphs = paragraphsOf(open, now);
  const double width = room.width() - 2 * kMargin;
  const Point corner = room.corner() + Point{kMargin, kTitleHeight + 2};
  // A long text gets smaller letters before it takes the picture's room.
  Picture picture = newPicture();
  double bottom = 0;
  const double largest = now.badge ? 21 : 17;
  for (int less = 0; less <= 4 && (less == 0 || bottom - corner.y > room.height() * 0.16); ++less) {
    picture = newPicture();
    bottom = drawParagraphs(picture, paragraphs, std::max(largest - less, 15.0), corner,
                            width - (challenge != nullptr ? kGoalWidth + 16 : 0));
  }

  // The bar keeps one height for short texts, so that the picture does not jump from page to page.
  const double least = largest * 1.27 * (challenge != nullptr ? 4 : 2);
  bottom = std::round(
      std::min(std::max(bottom, corner.y + (now.player != nullptr ? least : 0)), room.top + room.height() * 0.4));
  const Box box{room.left, room.top, room.right, bottom + kControlsHeight};
  room.top = box.bottom + 1;
  rule({box.left, box.bottom}, {box.right, box.bottom});
  const Panel panel("lesson", box, theme().panel, {static_cast<float>(kMargin), 7});
  paint(picture);
  Request request = Request::None;
  drawTitleRow(open.scene, now, width, request);
  // A challenge shows its goal, and beside it the learner's result if the picture does not have that.
  if (challenge != nullptr && now.player->goal() != nullptr) {
    Box place{box.right - kMargin - kGoalWidth, corner.y, box.right - kMargin,
              box.bottom - (now.badge ? kControlsHeight : 6)};
    if (const Trace* attempt = now.player->attempt()) {
      drawResult("lesson.yours", *attempt, challenge->goal.front(),
                 {place.left, place.top, place.centre().x - 5, place.bottom});
      place.left = place.centre().x + 5;
    }
    drawResult("lesson.goal", *now.player->goal(), challenge->goal.front(), place);
  }
  ImGui::SetCursorScreenPos(vectorOf({corner.x, bottom + 3}));
  drawControls(editor, open, now, request);
  return request;
}

}  // namespace pitchlab
