#include "app/ui/dialogs/lesson_editor/part_form.hpp"

#include <imgui_stdlib.h>

#include "app/ui/widgets/form.hpp"
#include "core/analysis/account/describe.hpp"

namespace pitchlab {
namespace {

constexpr float kPartLabelWidth = 72;

// Gives whether it was edited. Escape would put back the text that the field had at first, so it only leaves it.
bool wrappingField(const Control& control, std::string& text, float lines) {
  const ImVec2 size{freeWidth(), lines * ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().FramePadding.y};
  std::string edited = text;
  const bool isEdited =
      ImGui::InputTextMultiline(("##" + control.id).c_str(), &edited, size, ImGuiInputTextFlags_WordWrap) &&
      !ImGui::IsKeyPressed(ImGuiKey_Escape);
  if (isEdited) text = edited;
  finishControl(control);
  return isEdited;
}

// Gives whether it was edited.
bool narrationField(const Control& control, Json& text, Language textLanguage, float lines) {
  std::string version = versionOf(text, textLanguage);
  if (!wrappingField(control, version, lines)) return false;
  setVersion(text, textLanguage, version);
  return true;
}

// A field that is only looked at is not added.
void narrationBlock(const Control& control, Json& part, const char* key, Language textLanguage, float lines) {
  heading(control.label);
  if (Json text = part.value(key, Json()); narrationField(control, text, textLanguage, lines)) part[key] = text;
}

// A variant may add steps, or put others in their place.
void partStepRow(Json& part, bool isChallenge, const Scene& scene) {
  const Json variant = part.value(isChallenge ? "start" : "with", Json());
  std::vector<std::string> steps = labelsOf(scene.steps, [](const Step& step) { return stepTitle(step); });
  const auto callOf = [](const Json& step) { return step.contains("call") ? versionOf(step["call"], {}) : ""; };
  if (variant.contains("append")) {
    for (const Json& step : variant["append"]) steps.push_back(callOf(step));
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    const std::string number = std::to_string(i + 1);
    const bool isChanged = variant.contains("steps") && variant["steps"].contains(number);
    const std::string other = isChanged ? callOf(variant["steps"][number]) : "";
    steps[i] = number + "  " + withoutControlCharacters(other.empty() ? steps[i] : other);
  }
  const Json step = part.value("step", Json());
  const Control control("authoring.step");
  rowLabel(control.label, kPartLabelWidth);
  if (const auto chosen = dropdown(control, steps, step.is_number_integer() ? step.get<size_t>() - 1 : steps.size()))
    part["step"] = *chosen + 1;
}

void predictionRow(Json& page) {
  constexpr std::array kKeys{"", "value", "cells", "number"};
  const std::array labels{tr("authoring.no_prediction"), tr("authoring.asks_value"), tr("authoring.asks_cells"),
                          tr("authoring.asks_number")};
  const Json given = page.value("predict", Json());
  const auto key = std::ranges::find_if(kKeys, [&](const char* each) { return given.contains(each); });
  const size_t kind = key == kKeys.end() ? 0 : static_cast<size_t>(key - kKeys.begin());
  std::string asked = kind == 0 ? "" : versionOf(given[*key], {});
  const Control control("authoring.predict");
  rowLabel(control.label, kPartLabelWidth);
  if (const auto chosen = dropdown(control, labels, kind, kind == 0 ? 0 : 150)) {
    page["predict"] = {{kKeys.at(*chosen), asked}};
    if (*chosen == 0) page.erase("predict");
    return;
  }
  if (kind == 0) return;
  ImGui::SameLine();
  if (plainField("authoring.asked", asked)) page["predict"][*key] = asked;
}

void hintFields(Json& challenge, Language textLanguage) {
  Json hints = challenge.value("hints", Json::array());
  if (!hints.is_array()) hints = Json::array({hints});
  bool isEdited = false;
  for (size_t i = 0; i < hints.size(); ++i) {
    const std::string number = std::to_string(i + 1);
    heading(tr("authoring.hint") + " " + number);
    const Control remove = Control("authoring.remove_hint").of(number);
    bool removes = false;
    {
      const FontScope font(Font::Sans, kSmallTextSize);
      alignLinksRight({remove});
      removes = linkButton(remove);
    }
    isEdited = narrationField(Control("authoring.hint").of(number), hints[i], textLanguage, 2) || isEdited || removes;
    if (removes) hints.erase(i);
  }
  if (linkButton("authoring.add_hint")) {
    hints.push_back("");
    isEdited = true;
  }
  if (isEdited) challenge["hints"] = hints;
}

}  // namespace

void lessonTextRow(const Control& control, Json& owner, const char* key, Language textLanguage, float width) {
  std::string version = versionOf(owner.value(key, Json()), textLanguage);
  inlineLabel(control.label, theme().ink);
  ImGui::SetNextItemWidth(width > 0 ? width : freeWidth());
  if (ImGui::InputText(("##" + control.id).c_str(), &version)) setVersion(owner[key], textLanguage, version);
  finishControl(control);
}

void PartForm::drawOtherFields(Json& part) {
  if (const std::string current = otherFieldsOf(part); std::exchange(agreed_, current) != current) {
    typed_ = current;
    problem_.clear();
  }
  const Control control("authoring.other_fields");
  heading(control.label);
  if (!problem_.empty()) {
    const FontScope font(Font::Sans, kSmallTextSize);
    alignLinksRight({Control("authoring.revert")});
    if (linkButton("authoring.revert")) {
      typed_ = agreed_;
      problem_.clear();
    }
  }
  const FontScope font(Font::Mono, 14);
  const float lines = std::floor((ImGui::GetContentRegionAvail().y - 14) / ImGui::GetTextLineHeight());
  if (!wrappingField(control, typed_, std::max(lines, 6.0F))) return;
  const Result<Done> set = setOtherFields(part, typed_);
  problem_ = set ? "" : tr("place.field", control.label, set.error());
  agreed_ = otherFieldsOf(part);
}

void PartForm::draw(Json& part, bool isChallenge, const Scene& scene, Language textLanguage) {
  partStepRow(part, isChallenge, scene);
  narrationBlock("authoring.text", part, "text", textLanguage, isChallenge ? 4 : 7);
  if (isChallenge) {
    hintFields(part, textLanguage);
  } else {
    ImGui::BeginDisabled(!problem_.empty());
    predictionRow(part);
    ImGui::EndDisabled();
  }
  if (isChallenge || part.contains("predict")) narrationBlock("authoring.answer", part, "answer", textLanguage, 4);
  drawOtherFields(part);
}

}  // namespace pitchlab
