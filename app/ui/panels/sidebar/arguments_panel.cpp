#include <algorithm>
#include <array>

#include "app/ui/panels/sidebar/sidebar.hpp"
#include "core/base/text.hpp"
#include "core/edit/timeline.hpp"

namespace pitchlab {
namespace {

// More would not be edited by hand.
constexpr size_t kMostTypedPoints = 256;

void editField(SceneEditor& editor, const Control& control, const std::string& current,
               const std::function<Result<Scene>(const std::string&)>& change) {
  formField(editor, control, current, 0, Accept::WhenDone,
            [&](const std::string& text) { return editor.tryEdit(change(text)); });
}

// A 3D copy's struct is longer than the sidebar, and ends with what matters most.
std::vector<Parameter> inFormOrder(const CallInfo& call) {
  std::vector<Parameter> parameters = call.parameters;
  if (call.structName.empty() || !call.has({Role::Depth})) return parameters;
  std::ranges::stable_partition(parameters, [](const Parameter& each) { return each.slot.side == Side::Neither; });
  return parameters;
}

// A texture's settings for mipmaps are left out where they are unset and could do nothing.
bool isIdle(const Parameter& parameter, const PlannedStep& planned, const Step& step) {
  const Role role = parameter.slot.role;
  const bool isForMipmaps = parameter.slot == kMipmapFilter || role == Role::LevelOfDetail ||
                            role == Role::Anisotropy || role == Role::ExactTrilinear;
  return isForMipmaps && step.field(parameter.path).empty() &&
         planned.arguments.choice<ResourceType>({Role::ResourceType}) != ResourceType::MipmappedArray;
}

void arrayFlagRows(SceneEditor& editor, const Snapshot& open, const Parameter& parameter) {
  // In the order of their bits.
  constexpr std::array kKeys{"arrays.flag_layered", "arrays.flag_surface", "arrays.flag_cubemap", "arrays.flag_gather"};
  const auto flags = static_cast<size_t>(open.plan.steps[open.step].arguments.number(Role::ArrayFlags));
  labelText(parameter.label(), {Font::MonoBold, 15, theme().of(parameter.slot)});
  for (size_t bit = 0; bit < kKeys.size(); ++bit) {
    bool isSet = (flags >> bit & 1U) != 0;
    if (!checkbox(kKeys.at(bit), isSet)) continue;
    const size_t changed = flags ^ size_t{1} << bit;
    editor.edit(open.sceneWith(open.step, parameter.path, changed == 0 ? "" : constantName(Role::ArrayFlags, changed)));
  }
}

}  // namespace

void parameterRow(SceneEditor& editor, const Snapshot& open, const Parameter& parameter, const std::string& idPrefix) {
  const Step& step = open.scene.steps[open.step];
  // pitchedDevPtr.pitch is too long for its label, and has no other pitch to be told from.
  argumentLabel(parameter.parent() == "pitchedDevPtr" ? std::string(parameter.part()) : parameter.label(),
                parameter.slot);
  editField(editor, {idPrefix + parameter.path, "", argumentHelp(*step.call, parameter.slot)},
            step.field(parameter.path),
            [&](const std::string& text) { return withField(open.scene, open.plan, open.step, parameter, text); });
}

void streamRow(SceneEditor& editor, const Snapshot& open) {
  const bool hasOwnStreams = open.plan.streams.size() > kPerThreadStream + 1;
  if (hasOwnStreams || open.plan.steps[open.step].stream())
    parameterRow(editor, open, *open.scene.steps[open.step].call->find("stream"), "argument/");
}

void noteRow(SceneEditor& editor, const Snapshot& open) {
  const Control note("arguments.note");
  rowLabel(note.label);
  editField(editor, note, open.scene.steps[open.step].note, [&](const std::string& text) {
    Scene scene = open.scene;
    scene.steps[open.step].note = text;
    return scene;
  });
}

void argumentsPanel(SceneEditor& editor, const Snapshot& open) {
  const Step& step = open.scene.steps[open.step];
  ImGui::PushID("arguments");
  labelText(step.function(), {Font::MonoBold, 16, theme().ink});
  for (const Parameter& parameter : inFormOrder(*step.call)) {
    const bool isShape = parameter.slot.role == Role::Shape && step.call->family == Family::Allocate;
    if (parameter.slot.role == Role::ArrayFlags) {
      arrayFlagRows(editor, open, parameter);
    } else if (isIdle(parameter, open.plan.steps[open.step], step)) {
      continue;
    } else if (parameter.kind == Kind::Choice) {
      constantRow(editor, open, parameter);
    } else if (parameter.makesAsynchronous()) {
      streamRow(editor, open);
    } else if (!parameter.isForDrawing() || (isShape && (step.call->takesValues() || !step.field("shape.0").empty()))) {
      parameterRow(editor, open, parameter, "argument/");
    }
  }
  if (step.call->family == Family::Fetch && step.at.items().size() <= kMostTypedPoints) {
    argumentLabel("at", {Role::Name});
    editField(editor, {"argument/at", "", tr("help.coordinates")}, coordinatesText(step),
              [&](const std::string& text) { return withCoordinates(open.scene, open.step, text); });
  }
  noteRow(editor, open);
  ImGui::PopID();
}

void definesPanel(SceneEditor& editor, const Snapshot& open) {
  const bool isRecorded = static_cast<bool>(open.scene.recording);
  if (isRecorded) wrappedText(tr("arguments.recorded_defines"), theme().muted);
  forEachRowInSight(open.scene.defines.size(), [&](size_t row) {
    const Define& define = open.scene.defines[row];
    argumentLabel(excerpt(define.name), {Role::Name});
    if (isRecorded) return labelText(excerpt(define.expression), {Font::Mono, 15, theme().ink});
    editField(editor, {"define/" + define.name, "", tr("help.define")}, define.expression,
              [&](const std::string& text) { return withDefine(open.scene, define.name + "=" + text); });
  });
  if (isRecorded) return;
  const Control adding("arguments.new_define");
  rowLabel(adding.label);
  editField(editor, adding, "", [&](const std::string& text) { return withDefine(open.scene, text); });
}

}  // namespace pitchlab
