#include "app/ui/panels/sidebar/sidebar.hpp"
#include "core/base/text.hpp"
#include "core/edit/painting.hpp"
#include "core/scene/variables.hpp"

namespace pitchlab {
namespace {

BenchMatrix& matrixOn(Bench& bench, Side side) {
  return side == Side::Destination && bench.destination ? *bench.destination : bench.source;
}

std::string idOf(Side side, const std::string& what) {
  return (side == Side::Source ? "source/" : "destination/") + what;
}

// Takes an expression for `number`, which is one of the bench's, and rebuilds the scene around its value.
void numberField(SceneEditor& editor, const Snapshot& open, const Bench& bench, const Control& control, int64_t& number,
                 float width = 0, Bytes leastPitch = {}) {
  const auto accept = [&](const std::string& text) -> Result<Done> {
    const auto value = catchInputError([&] { return Variables(open.scene.defines).evaluate(text); });
    if (!value) return Failure{value.error()};
    if (*value < 1) return Failure{tr("memory.at_least_one")};
    if (Bytes(*value) < leastPitch) return Failure{tr("memory.pitch_too_small", bytesText(leastPitch))};
    number = *value;
    return editor.tryEdit(rebuildBench(open.scene, open.plan, bench));
  };
  formField(editor, control, std::to_string(number), width, Accept::WhenDone, accept);
}

void sizeRows(SceneEditor& editor, const Snapshot& open, Bench bench, Side side) {
  BenchMatrix& matrix = matrixOn(bench, side);
  const Bytes row = bench.type.bytesIn(Elements(matrix.width));
  rowLabel(tr("memory.size"));
  const float half = std::floor((freeWidth() - 24) / 2);
  numberField(editor, open, bench, {idOf(side, "width"), "", tr("memory.width")}, matrix.width, half);
  ImGui::SameLine();
  rowLabel("×", 12, Font::Sans, theme().muted);
  numberField(editor, open, bench, {idOf(side, "height"), "", tr("memory.height")}, matrix.height);
  if (matrix.home != Home::Malloc || !bench.destination) return;

  matrix.pitch = std::max(matrix.pitch, row);
  rowLabel(tr("memory.pitch"));
  numberField(editor, open, bench, {idOf(side, "pitch"), "", tr("memory.pitch.tip")}, matrix.pitch.count, 0, row);
}

}  // namespace

void homeRow(SceneEditor& editor, const Snapshot& open, const Bench& bench, Side side) {
  std::vector homes{Home::Host, Home::Pinned, Home::Malloc, Home::MallocPitch, Home::Array};
  std::vector names{tr("home.host"), tr("home.pinned"), std::string("cudaMalloc"), std::string("cudaMallocPitch"),
                    tr("home.array")};
  if (!bench.destination) {
    homes = {Home::MallocPitch, Home::Malloc, Home::Array};
    names = {tr("home.pitched"), tr("home.linear"), tr("home.array")};
  }
  Bench edited = bench;
  BenchMatrix& matrix = matrixOn(edited, side);
  rowLabel(side == Side::Source ? tr("memory.source_in") : tr("memory.destination_in"));
  const Control control{idOf(side, "home"), "", bench.destination ? tr("memory.home.tip") : tr("memory.resource.tip")};
  if (const auto chosen = dropdown(control, names, positionIn(homes, matrix.home))) {
    matrix.home = homes[*chosen];
    editor.edit(rebuildBench(open.scene, open.plan, edited));
  }
}

void drawingSizePanel(SceneEditor& editor, const Snapshot& open, const Drawing& drawing) {
  const auto sideField = [&](const Control& control, int64_t Drawing::* side, float width) {
    formField(editor, control, std::to_string(drawing.*side), width, Accept::WhenDone, [&](const std::string& text) {
      return editor.tryEdit(catchInputError([&] {
        Drawing resized = drawing;
        resized.*side = Variables(open.scene.defines).evaluate(text);
        if (resized.*side < 1) throw InputError(tr("memory.at_least_one"));
        const int channels = drawing.type.channels;
        resized.values = refitted(drawing.values, {drawing.width, drawing.height, 1, channels},
                                  {resized.width, resized.height, 1, channels});
        return withKernelDrawing(open.scene, resized);
      }));
    });
  };
  rowLabel(std::string(trimmed(tr("memory.size"))));
  sideField({idOf(Side::Source, "width"), "", tr("memory.width")}, &Drawing::width, std::floor((freeWidth() - 24) / 2));
  ImGui::SameLine();
  rowLabel("×", 12, Font::Sans, theme().muted);
  sideField({idOf(Side::Source, "height"), "", tr("memory.height")}, &Drawing::height, 0);
}

void memoryPanel(SceneEditor& editor, const Snapshot& open, const Bench& bench) {
  std::vector<ElementType> types = basicElementTypes();
  // A scene file may have a type that the window does not offer.
  if (std::ranges::count(types, bench.type) == 0) types.push_back(bench.type);
  if (const auto chosen =
          dropdownRow("memory.type", labelsOf(types, &ElementType::name), positionIn(types, bench.type))) {
    Bench edited = bench;
    edited.type = types[*chosen];
    editor.edit(rebuildBench(open.scene, open.plan, edited));
  }
  if (!bench.destination) return sizeRows(editor, open, bench, Side::Source);
  for (const Side side : {Side::Source, Side::Destination}) {
    ImGui::Spacing();
    homeRow(editor, open, bench, side);
    sizeRows(editor, open, bench, side);
  }
}

}  // namespace pitchlab
