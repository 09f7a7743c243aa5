#include "app/ui/dialogs/figure_form.hpp"

#include "app/figure/named_figures.hpp"
#include "app/ui/widgets/form.hpp"
#include "core/base/numbers.hpp"

namespace pitchlab {
namespace {

// In the order of FigurePanel.
constexpr std::array kPanelKeys{"exporting.title",   "exporting.note",   "exporting.buffers", "exporting.dimensions",
                                "exporting.strip",   "exporting.map",    "exporting.code",    "exporting.finding",
                                "exporting.summary", "exporting.legend", "exporting.stamp"};
constexpr float kTargetWidth = 104;

// `apply` may throw InputError.
void fieldRow(const Control& control, const std::string& current,
              const std::function<void(const std::string&)>& apply) {
  rowLabel(control.label);
  const auto refusal = textField(control, current, 0, Accept::WhileTyping, [&](const std::string& text) {
    return catchInputError([&] {
      apply(text);
      return Done{};
    });
  });
  if (refusal && !refusal->isFinal) wrappedText(refusal->reason, theme().alarm);
}

void lookRows(FigureChoices& choices) {
  FigureSpec& spec = choices.spec;
  rowLabel(tr("exporting.format"));
  const std::array<std::string, 3> formats{"PNG", "SVG", "GIF"};
  if (const auto chosen = segments("exporting.format", formats, static_cast<size_t>(choices.format)))
    choices.format = static_cast<FigureFormat>(*chosen);
  if (choices.format == FigureFormat::Gif) {
    fieldRow("exporting.delay", spec.delay == 0 ? "" : std::to_string(spec.delay), [&](const std::string& text) {
      if (!text.empty()) return setDelay(spec, parseInteger(text).value_or(0));
      spec.delay = 0;
    });
  }
  std::string size = spec.width == 0 ? "" : std::to_string(spec.width);
  if (spec.height != 0) size += "x" + std::to_string(spec.height);
  fieldRow("exporting.size", size, [&](const std::string& text) {
    if (!text.empty()) return setSize(spec, text);
    spec.width = spec.height = 0;
  });
  fieldRow("exporting.scale", exactText(spec.scale),
           [&](const std::string& text) { setScale(spec, parseReal(text).value_or(0)); });
  if (const auto chosen = dropdownRow("exporting.theme", themeLabels(), choiceAmong(kThemeNames, spec.theme)))
    spec.theme = kThemeNames.at(*chosen);
  if (const auto chosen = dropdownRow("exporting.language", languageLabels(), static_cast<size_t>(spec.language)))
    spec.language = static_cast<Language>(*chosen);
  checkbox("exporting.transparent", spec.isTransparent);
  ImGui::SameLine(ImGui::GetWindowWidth() / 2);
  checkbox("exporting.every_step", choices.everyStep);
}

void panelBoxes(Panels& panels) {
  const FontScope font(Font::Sans, kSmallTextSize);
  const StyleScope padding(ImGuiStyleVar_FramePadding, 3);
  // In three columns.
  const std::array starts{0.0F, ImGui::GetWindowWidth() * 0.31F - 4, ImGui::GetWindowWidth() * 0.62F};
  for (size_t i = 0; i < kPanelKeys.size(); ++i) {
    const auto panel = static_cast<FigurePanel>(i);
    if (i % 3 != 0) ImGui::SameLine(starts.at(i % 3));
    if (bool isShown = panels.has(panel); checkbox(kPanelKeys.at(i), isShown)) panels.set(panel, isShown);
  }
}

// What the figure has beside it: nothing, its fix, a classic mistake or another of the scene's figures.
void partnerRow(FigureSpec& spec, const Scene& scene, std::span<const Mistake> mistakes) {
  // Whether it is the fix, the name of a mistake, and the name of a figure.
  using Partner = std::tuple<bool, std::string, std::string>;
  std::vector<Partner> partners{{false, "", ""}, {true, "", ""}};
  std::vector<std::string> labels{tr("exporting.alone"), tr("exporting.its_fix")};
  const auto offer = [&](const Partner& partner, const std::string& label) {
    if (std::ranges::count(partners, partner) > 0) return;
    partners.push_back(partner);
    labels.push_back(label);
  };
  for (const Mistake& mistake : mistakes) offer({false, std::string(nameOf(mistake.kind)), ""}, tr(mistake.key));
  for (const std::string& name : figureNames(scene)) {
    if (name != spec.name) offer({false, "", name}, tr("exporting.other_figure", excerpt(name)));
  }
  const Partner current{spec.showsFix, spec.mistake, spec.beside};
  offer(current, excerpt(spec.mistake + spec.beside));
  if (const auto chosen = dropdownRow("exporting.beside", labels, positionIn(partners, current)))
    std::tie(spec.showsFix, spec.mistake, spec.beside) = partners[*chosen];
}

void calloutRows(std::vector<Callout>& callouts, const CallInfo& call) {
  for (size_t i = 0; i < callouts.size(); ++i) {
    Callout& callout = callouts[i];
    const std::string number = std::to_string(i + 1);
    if (plainField(Control("exporting.target").of(number), callout.target, kTargetWidth)) {
      const bool isParameter = std::ranges::count(call.parameters, callout.target, &Parameter::label) > 0;
      callout.isArgument = isParameter || !callout.target.ends_with(']');
    }
    ImGui::SameLine();
    plainField(Control("exporting.remark").of(number), callout.text, freeWidth() - kSmallButton - kGap);
    if (buttonAfter(kGap, Control("exporting.remove").of(number), false, kSmallButton))
      callouts.erase(callouts.begin() + static_cast<ptrdiff_t>(i));
  }
  if (button("exporting.add_callout")) callouts.emplace_back();
}

}  // namespace

FigureSpec FigureChoices::usableSpec() const {
  FigureSpec usable = spec;
  std::erase_if(usable.callouts, [](const Callout& callout) { return callout.target.empty(); });
  return usable;
}

void figureForm(FigureChoices& choices, const Scene& scene, std::span<const Mistake> mistakes) {
  FigureSpec& spec = choices.spec;
  lookRows(choices);
  bool withScene = carriesScene(spec, scene);
  if (choices.format == FigureFormat::Png && checkbox("exporting.with_scene", withScene)) spec.withScene = withScene;
  heading(tr("exporting.panels"));
  panelBoxes(spec.panels);
  heading(tr("exporting.contents"));
  if (std::string title = spec.title.value_or(""); textRow("exporting.own_title", title))
    spec.title = title.empty() ? std::nullopt : std::optional(title);
  textRow("exporting.hover", spec.hover);
  partnerRow(spec, scene, mistakes);
  calloutRows(spec.callouts, *scene.steps.at(spec.step).call);
}

}  // namespace pitchlab
