#include "app/ui/widgets/form.hpp"

#include "core/base/text.hpp"
#include "core/edit/controls.hpp"

namespace pitchlab {

void rowLabel(const std::string& text, float width, Font font, Colour colour) {
  // In a narrow sidebar, the controls need the room more.
  if (width == kLabelWidth && ImGui::GetWindowWidth() < 290) width = 86;
  labelText(text, {font, 15, colour.faded(ImGui::GetStyle().Alpha)}, width);
  ImGui::SameLine();
}

void inlineLabel(const std::string& text, Colour colour) {
  ImGui::AlignTextToFramePadding();
  plainText(text, colour);
  ImGui::SameLine();
}

bool textRow(const Control& control, std::string& text, float labelWidth, Colour colour) {
  rowLabel(control.label, labelWidth, Font::Sans, colour);
  return plainField(control, text);
}

std::optional<size_t> dropdownRow(const Control& control, const std::vector<std::string>& options, size_t current,
                                  float width) {
  rowLabel(control.label);
  return dropdown(control, options, current, width);
}

std::vector<std::string> themeLabels() {
  return {tr("exporting.light"), tr("exporting.dark"), tr("exporting.high_contrast")};
}

std::vector<std::string> languageLabels() { return {"English", "简体中文", "繁體中文"}; }

void argumentLabel(const std::string& text, Slot argument) {
  rowLabel(text, kLabelWidth, Font::MonoBold, theme().of(argument));
}

void formField(SceneEditor& editor, const Control& control, const std::string& current, float width, Accept when,
               const AcceptText& accept) {
  const auto refusal = textField(control, current, width, when, accept);
  if (!refusal) return;
  if (refusal->isFinal) {
    // What was typed on the way, such as the 1 of 1/0, has already been applied.
    editor.cancelGesture();
    const std::string reason =
        control.label.empty() ? refusal->reason : tr("place.field", control.label, refusal->reason);
    editor.notify({tr("notice.not_changed", reason)});
    return;
  }
  // It floats, so that the form does not jump with every half-typed expression.
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x + 8, ImGui::GetItemRectMin().y - 6});
  ImGui::PushStyleColor(ImGuiCol_PopupBg, packed(theme().alarmFill));
  if (ImGui::BeginTooltip()) {
    wrappedText(refusal->reason, theme().alarm, 420);
    ImGui::EndTooltip();
  }
  ImGui::PopStyleColor();
}

void constantRow(SceneEditor& editor, const Snapshot& open, const Parameter& parameter) {
  const Step& step = open.scene.steps[open.step];
  std::vector<std::string> names;
  for (const std::string_view name : choicesFor(parameter.slot.role)) {
    if (!name.empty()) names.emplace_back(name);
  }

  // The names are too long to stand beside a label.
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
  const bool isShort = parameter.label().size() <= 4;
  labelText(parameter.label(), {Font::MonoBold, 15, theme().of(parameter.slot)}, isShort ? 38 : 240);
  ImGui::PopStyleVar();
  if (isShort) ImGui::SameLine();
  const Control control{"constant/" + parameter.path, "", argumentHelp(*step.call, parameter.slot)};
  if (const auto chosen = dropdown(control, names, positionIn(names, controlText(step, parameter.slot, {}))))
    editor.edit(open.sceneWith(open.step, parameter.path, names[*chosen]));
}

std::string argumentHelp(const CallInfo& call, Slot argument) {
  if (call.api == Api::Cublas && argument.role != Role::Stream) return tr("cublas.argument_help");
  if (isPointerArithmetic(call, argument))
    return argument.role == Role::X ? tr("help.pointer_x") : tr("help.pointer_y");
  const Parameter* parameter = call.find(argument);
  const Unit unit = parameter != nullptr ? parameter->unit : Unit::None;
  if (unit == Unit::ByteOrElement) return tr("help.bytes_or_elements");
  switch (argument.role) {
    case Role::Name:
    case Role::PitchVariable: return tr("help.name");
    case Role::Type: return tr("help.type");
    case Role::Pointer:
    case Role::HostPointer: return tr("help.pointer");
    case Role::Array: return tr("help.array");
    case Role::Symbol: return tr("help.symbol");
    case Role::Device: return tr("help.device");
    case Role::MemoryType: return tr("help.memory_type");
    case Role::X: return tr("help.x");
    case Role::Y: return tr("help.y");
    case Role::Z:
    case Role::Depth: return tr("help.slices");
    case Role::Pitch: return tr("help.pitch");
    case Role::XSize: return tr("help.xsize");
    case Role::YSize: return tr("help.ysize");
    case Role::Width:
    case Role::ResourceSize: return unit == Unit::Element ? tr("help.width_in_elements") : tr("help.width");
    case Role::Height: return tr("help.height");
    case Role::Direction: return tr("help.direction");
    case Role::FillValue: return tr("help.fill_value");
    case Role::AccessSize: return tr("help.access_size");
    case Role::Texture: return tr("help.texture");
    case Role::ResourceType: return tr("help.resource_type");
    case Role::AddressMode: return tr("help.address_mode");
    case Role::Filter: return argument == kMipmapFilter ? tr("arrays.help_mipmap_filter") : tr("help.filter");
    case Role::ArrayFlags: return tr("arrays.help_flags");
    case Role::Level: return call.makesArray() ? tr("arrays.help_levels") : tr("arrays.help_level");
    case Role::LevelOfDetail: return argument.index == 0 ? tr("arrays.help_bias") : tr("arrays.help_clamp");
    case Role::Anisotropy:
    case Role::ExactTrilinear: return tr("arrays.help_anisotropy");
    case Role::Seamless: return tr("arrays.help_seamless");
    case Role::ReadMode: return tr("help.read_mode");
    case Role::Normalized: return tr("help.normalized");
    case Role::Border: return tr("help.border");
    case Role::Grid: return tr("help.grid");
    case Role::Block: return tr("help.block");
    case Role::Stream:
    case Role::DefaultStream: return tr("order.stream_help");
    case Role::StreamFlags: return tr("order.flags_help");
    case Role::Event: return tr("order.event_help");
    case Role::Thread:
    case Role::ThreadsBefore: return tr("order.thread_help");
    case Role::SharedSize: return tr("help.shared_size");
    case Role::SharedLimit: return tr("help.shared_limit");
    case Role::Cooperative: return tr("help.cooperative");
    default: return call.takesValues() ? tr("help.shape") : tr("help.drawing");
  }
}

}  // namespace pitchlab
