#include "app/ui/panels/sidebar/sidebar.hpp"
#include "core/base/text.hpp"
#include "core/edit/launch_edits.hpp"
#include "core/engine/kernel/incident_text.hpp"
#include "core/engine/module/occupancy.hpp"
#include "core/language/expression.hpp"
#include "core/scene/names.hpp"

namespace pitchlab {
namespace {

constexpr float kStepButton = 22;

void kernelRow(SceneEditor& editor, const Snapshot& open) {
  // A name such as tile<32> can be a new instance, whose parameters only the compiler knows.
  const auto choose = [&](const std::string& name) {
    return editor.tryCompilingEdit([name](const Snapshot& before, Compiler& compiler) {
      return withKernel(before.scene, before.plan, before.step, name, compiler);
    });
  };
  argumentLabel(tr("launching.kernel"), {Role::Kernel});
  const std::string& current = open.scene.steps[open.step].field("kernel");
  formField(editor, "launching.kernel", current, freeWidth() - kStepButton - 3, Accept::WhenDone, choose);
  const Control list("launching.list");
  if (!beginMenuAfter(buttonAfter(3, list, false, kStepButton), list)) return;
  for (const Kernel& kernel : open.plan.module ? std::span(open.plan.module->kernels) : std::span<const Kernel>()) {
    if (listItem({"kernel/" + kernel.name, excerpt(kernel.name), list.tip}, kernel.name == current))
      editor.report(choose(kernel.name));
  }
  ImGui::EndPopup();
}

// One axis of the grid or the block, with buttons for one less and one more.
void axisRow(SceneEditor& editor, const Snapshot& open, Slot slot) {
  const Step& step = open.scene.steps[open.step];
  const std::string label = (slot.role == Role::Grid ? "gridDim." : "blockDim.") + std::string(1, "xyz"[slot.index]);
  const int64_t value = open.plan.steps[open.step].arguments[slot].number;
  // A number for a block's side goes into its define, if the grid is worked out from that and no matrix is.
  const std::string name = step.field(slot);
  const auto isUsedByName = [&](const Step& each) {
    return each.call->family != Family::Launch && usesName(each, name);
  };
  const bool isShared = slot.role == Role::Block && !open.scene.recording && open.scene.findDefine(name) != nullptr &&
                        hasIdentifier(step.field(Slot{Role::Grid, Side::Neither, slot.index}), name);
  const auto set = [&](const std::string& text) { return editor.tryEdit(open.sceneWith(open.step, slot, text)); };
  const auto setNumber = [&](int64_t number) {
    if (!isShared || std::ranges::any_of(open.scene.steps, isUsedByName)) return set(std::to_string(number));
    Scene scene = open.scene;
    scene.define(name, std::to_string(number));
    return editor.tryEdit(scene);
  };
  argumentLabel(label, slot);
  const std::string help = tr("launching.value", argumentHelp(*step.call, slot), value);
  formField(editor, {label, "", help}, step.field(slot).empty() ? "1" : step.field(slot),
            freeWidth() - 2 * kStepButton - 5, Accept::WhileTyping, set);
  for (const int change : {-1, 1}) {
    ImGui::SameLine(0, change < 0 ? 3 : 2);
    Control control(change < 0 ? "launching.fewer" : "launching.more");
    control.id = label + "/" + control.id;
    if (buttonIf(value + change >= 1, control, false, kStepButton)) editor.report(setNumber(value + change));
  }
}

void kernelArgumentRows(SceneEditor& editor, const Snapshot& open, const Kernel& kernel) {
  const Step& step = open.scene.steps[open.step];
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    const KernelParameter& parameter = kernel.parameters[i];
    const Parameter& field = *step.call->find(kernelArgument(i));
    argumentLabel(parameter.name.empty() ? field.label() : excerpt(parameter.name), field.slot);
    const Control control{"argument/" + field.path, "", tr("help.kernel_argument", excerpt(parameter.type))};
    formField(editor, control, step.field(field.path), 0, Accept::WhenDone,
              [&](const std::string& text) { return editor.tryEdit(open.sceneWith(open.step, field.path, text)); });
  }
}

}  // namespace

void launchPanel(SceneEditor& editor, const Snapshot& open) {
  const Step& step = open.scene.steps[open.step];
  const auto& launch = std::get<Launch>(open.plan.steps[open.step].operation);
  const StyleScope spacing(ImGuiStyleVar_ItemSpacing, 4);
  kernelRow(editor, open);
  // Most launches have no z, and the sidebar is short.
  const bool hasDepth = !step.field("grid.2").empty() || !step.field("block.2").empty();
  for (const Role role : {Role::Grid, Role::Block}) {
    for (int axis = 0; axis < (hasDepth ? 3 : 2); ++axis) axisRow(editor, open, {role, Side::Neither, axis});
  }
  {
    const FontScope font(Font::Sans, kSmallTextSize);
    Extent threads{};
    for (size_t axis = 0; axis < 3; ++axis)
      threads.at(axis) = saturatingMultiply(launch.grid.at(axis), launch.block.at(axis));
    plainText(tr("launching.threads", extentText(threads)), theme().muted);
    const Control link("launching.add_depth");
    if (!hasDepth) alignLinksRight({link});
    if (!hasDepth && linkButton(link)) {
      Scene scene = open.scene;
      for (const char* path : {"grid.1", "grid.2"}) scene.steps[open.step].fields.try_emplace(path, "1");
      editor.edit(scene);
    }
  }
  if (launch.kernel != nullptr) kernelArgumentRows(editor, open, *launch.kernel);
  parameterRow(editor, open, *step.call->find("sharedMem"), "argument/");
  // Few launches need these.
  if (launch.sharedLimit || launch.sharedMemory > kUsualShared)
    parameterRow(editor, open, *step.call->find(Slot{Role::SharedLimit}), "argument/");
  if (!step.field(Slot{Role::Cooperative}).empty())
    parameterRow(editor, open, *step.call->find(Slot{Role::Cooperative}), "argument/");
  streamRow(editor, open);
  noteRow(editor, open);
}

}  // namespace pitchlab
