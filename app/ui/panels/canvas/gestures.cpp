#include "app/ui/panels/canvas/gestures.hpp"

#include "app/view/texture/texture_overlay.hpp"
#include "core/analysis/subject/texel_coordinates.hpp"
#include "core/edit/controls.hpp"

namespace pitchlab {
namespace {

// One axis of the rectangle.
struct EdgeSpan {
  int64_t start;
  int64_t length;

  // `edge` is -1 for the start, 1 for the end, 0 for a handle of the other axis, and empty to move the whole.
  EdgeSpan dragged(const std::optional<int>& edge, int64_t distance, int64_t shortest) const {
    if (distance == 0 || edge == 0) return *this;
    if (edge == 1) return {start, std::max(saturatingAdd(length, distance), shortest)};
    distance = std::max(distance, -std::max<int64_t>(start, 0));
    if (!edge) return {saturatingAdd(start, distance), length};
    distance = std::min(distance, std::max<int64_t>(length - shortest, 0));
    return {saturatingAdd(start, distance), saturatingAdd(length, -distance)};
  }
};

int64_t snapped(double value, int64_t unit) { return floorToInteger(value / static_cast<double>(unit) + 0.5) * unit; }

// The pitch whose row ends at `x`. It settles on the buffer's own.
int64_t pitchAt(const Grid& grid, double x, int64_t unit) {
  const Bytes own = grid.pane->layout.pitch;
  return std::abs(x - grid.xOf(own)) <= 3 ? own.count : std::max<int64_t>(snapped(grid.columnAt(x), unit), 0);
}

void moveEdges(Step& step, const Controls& controls, const Grid& grid, const std::optional<Handle>& handle,
               Point distance, int64_t unit) {
  const Side side = grid.pane->side;
  const auto edge = [&](int Handle::* axis) { return handle ? std::optional((*handle).*axis) : std::nullopt; };
  EdgeSpan across{controls.value({Role::X, side}), controls.value({Role::Width})};
  EdgeSpan down{controls.value({Role::Y, side}), controls.value({Role::Height})};
  const int64_t bytes = snapped(distance.x / grid.cellSize.x * grid.pane->type.size().asReal(), unit);
  const int64_t rows = snapped(distance.y / grid.cellSize.y, 1);
  // A handle that waits at the buffer's edge for a corner far beyond it takes that corner over.
  if (edge(&Handle::horizontal) == 1 && bytes != 0)
    across.length = std::min(across.length, saturatingAdd(grid.pane->rowEnd.count + unit, -across.start));
  if (edge(&Handle::vertical) == 1 && rows != 0)
    down.length = std::min(down.length, saturatingAdd(grid.pane->rows() + 1, -down.start));
  across = across.dragged(edge(&Handle::horizontal), bytes, unit);
  down = down.dragged(edge(&Handle::vertical), rows, 1);
  controls.setValue(step, {Role::X, side}, across.start);
  controls.setValue(step, {Role::Y, side}, down.start);
  controls.setValue(step, {Role::Width}, across.length);
  controls.setValue(step, {Role::Height}, down.length);
}

// The cells that a tool paints on the way from one cell to another.
Result<std::vector<Cell>> shapeOf(Tool tool, const GestureStart& start, Cell from, Cell to) {
  const Matrix matrix = start.grid.pane->matrix();
  if (tool == Tool::Fill) return floodCells(matrix, start.subject->contents(matrix.buffer), to);
  if (tool == Tool::Rectangle) return rectangleCells(matrix, from, to);
  // On a large image, a stroke of single cells would be too thin to see.
  const int64_t radius = floorToInteger(2.5 / std::max(start.grid.cellSize.x, start.grid.cellSize.y));
  return lineCells(matrix, from, to, std::min<int64_t>(radius, 12));
}

}  // namespace

Gesture dragRectangle(SceneEditor& editor, const GestureStart& start, std::optional<Handle> handle) {
  const Controls controls(start.subject->request.scene, start.subject->plan(), start.subject->request.step);
  return [&editor, start, handle, controls](Point pointer, bool byBytes) {
    Scene scene = start.subject->request.scene;
    if (pointer == start.pointer) return editor.edit(std::move(scene));
    Step& step = scene.steps[start.subject->request.step];
    const Point distance = pointer - start.pointer;
    const int64_t unit = byBytes ? 1 : start.grid.pane->type.size().count;
    if (handle && handle->isPitch) {
      controls.setValue(step, {Role::Pitch, start.grid.pane->side},
                        pitchAt(start.grid, handle->at.x + distance.x, unit));
    } else {
      moveEdges(step, controls, start.grid, handle, distance, unit);
    }
    editor.edit(std::move(scene));
  };
}

Gesture drawWith(SceneEditor& editor, const GestureStart& start, Tool tool, const std::vector<double>& channels) {
  const Cell first = start.grid.cellAt(start.pointer);
  Scene base = start.subject->request.scene;
  std::optional<Cell> last;
  return [=, &editor](Point pointer, bool /*byBytes*/) mutable {
    const Cell cell = tool == Tool::Fill ? first : start.grid.cellAt(pointer);
    if (last == cell) return;
    const auto cells = shapeOf(tool, start, tool == Tool::Brush ? last.value_or(first) : first, cell);
    last = cell;
    if (!cells) return editor.notify({cells.error()});
    const auto painted = paintCells(base, start.subject->plan(), start.grid.pane->matrix(), *cells, channels);
    const auto edited = editor.tryEdit(painted);
    editor.report(edited);
    // The brush adds to what it has painted; the other tools redraw their shape on the scene as it was.
    if (edited && tool == Tool::Brush) base = *painted;
  };
}

Gesture dragProbe(const GestureStart& start, std::optional<Coordinate>& probe) {
  return [start, &probe](Point pointer, bool byBytes) {
    const Grid& grid = start.grid;
    const Subject& subject = *start.subject;
    if (grid.pane->side == Side::Source) {
      // Twentieths are easy to read, and include the texel centres.
      const double steps = byBytes ? 256 : 20;
      probe = texelsAtPoint(grid, grid.area.nearestTo(pointer));
      for (double& axis : *probe) axis = std::round(axis * steps) / steps + 0.0;
      return;
    }
    const auto offset = grid.cellOffsetAt(pointer);
    const auto* fetch = subject.planned().as<Fetch>();
    if (!offset || fetch == nullptr || !subject.texture) return;
    const auto index = static_cast<size_t>(*offset / grid.pane->type.size());
    if (index >= fetch->at.items().size()) return;
    probe = texelCoordinate(subject.plan().textures[*subject.texture], subject.panes.front().matrix(),
                            fetch->at.items()[index]);
  };
}

Gesture pan(Point last, Camera& camera) {
  return [last, &camera](Point pointer, bool /*byBytes*/) mutable {
    camera.pan = camera.pan + pointer - std::exchange(last, pointer);
  };
}

}  // namespace pitchlab
