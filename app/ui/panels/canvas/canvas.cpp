#include "app/ui/panels/canvas/canvas.hpp"

#include "app/render/shown_buffers.hpp"
#include "app/ui/widgets/widgets.hpp"
#include "app/view/launch/cell_access.hpp"
#include "core/edit/controls.hpp"
#include "core/engine/kernel/steps/block_steps.hpp"

namespace pitchlab {
namespace {

constexpr double kGrabRadius = 9;
constexpr double kClickRadius = 3;

std::optional<Handle> handleAt(const Subject& subject, const PaneFrame& frame, Point pointer) {
  std::optional<Handle> nearest;
  double distance = kGrabRadius;
  for (const Handle& handle : handlesOf(subject, frame)) {
    if ((handle.at - pointer).length() >= distance) continue;
    distance = (handle.at - pointer).length();
    nearest = handle;
  }
  return nearest;
}

bool isOnRectangle(const Subject& subject, const PaneFrame& frame, Point pointer) {
  const Grid& grid = frame.grid;
  if (frame.isSheet() || !grid.pane->touched || !hasRectangleControls(subject.planned().call()) ||
      !grid.area.contains(pointer))
    return false;
  return std::ranges::any_of(grid.boxesOf(*grid.pane->touched),
                             [&](const Box& box) { return box.grown(2).contains(pointer); });
}

ImGuiMouseCursor cursorFor(const Handle& handle) {
  if (handle.vertical == 0) return ImGuiMouseCursor_ResizeEW;
  if (handle.horizontal == 0) return ImGuiMouseCursor_ResizeNS;
  return handle.horizontal == handle.vertical ? ImGuiMouseCursor_ResizeNWSE : ImGuiMouseCursor_ResizeNESW;
}

// Keeps the byte under the pointer where it is.
void zoom(View& view, const Subject& subject, const Stage& stage, size_t pane, Point pointer, double factor) {
  const Grid& before = stage.frames[pane].grid;
  const double column = before.columnAt(pointer.x);
  const double row = before.rowAt(pointer.y);
  Camera& camera = view.cameras.at(View::cameraOf(pane));
  camera.zoom = std::clamp(camera.zoom * factor, 1.0, stage.frames[pane].largestZoom);
  const PaneFrame frame = layOutStage(subject, view, stage.box).frames[pane];
  if (frame.isSheet()) {
    const Box& was = stage.frames[pane].content;
    const Point scaled{(pointer.x - was.left) / was.width() * frame.content.width(),
                       (pointer.y - was.top) / was.height() * frame.content.height()};
    camera.pan = frame.pan + pointer - frame.content.corner() - scaled;
    return;
  }
  const Bytes byte(floorToInteger(column));
  const double x = std::lerp(frame.grid.xOf(byte), frame.grid.xOf(byte + Bytes(1)), column - byte.asReal());
  camera.pan = frame.pan + pointer - Point{x, frame.grid.origin.y + row * frame.grid.cellSize.y};
}

// Picks the thread that touched the cell. Any other cell shows its history, unless a finding is to be read.
void choose(const Canvas::Targets& targets, const Subject& subject, ByteAddress cell) {
  const auto visitor =
      cell.buffer < subject.plan().buffers.size() ? lastAccessTo(subject, cell.buffer, cell.offset) : std::nullopt;
  std::optional<ThreadId>& picked = targets.view.threads.picked;
  InsideView& inside = targets.view.threads.inside;
  inside.question.reset();
  if (visitor && visitor->isWrite) inside.question = {{{false, cell.buffer, cell.offset}}};
  if (subject.hasThreads() && inside.isStepping()) {
    if (visitor) picked = visitor->thread;
    return;
  }
  picked = visitor && picked != visitor->thread ? std::optional(visitor->thread) : std::nullopt;
  const bool keepsAccount = visitor || (subject.hasThreads() && !subject.findings().empty());
  targets.selection.inspection.reset();
  if (!keepsAccount) targets.selection.inspection = {cell, subject.request.step};
}

// Starts stepping where the block is, and follows the thread that wrote the cell.
void chooseShared(ThreadView& threads, EventPlace cell) {
  InsideView& inside = threads.inside;
  if (!inside.hasMoment()) return;
  inside.moment = inside.shownMoment();
  inside.question = {cell, inside.moment};
  if (const WriteIndex::Write* write = inside.block->writes.latest(cell, inside.shownMoment()))
    threads.picked = {inside.block->detail.block, inside.block->detail.events[write->event].thread};
}

// The point that was between the fingers stays between them.
void followPinch(View& view, const Subject& subject, const Stage& stage, size_t pane, Point pointer) {
  const auto pinch = std::exchange(widgetMemory().pinch, std::nullopt);
  if (!pinch) return;
  zoom(view, subject, stage, pane, pointer - pinch->moved, pinch->grown);
  Camera& camera = view.cameras.at(View::cameraOf(pane));
  camera.pan = camera.pan + pinch->moved;
}

// All shared arrays have one camera.
void zoomShared(Camera& camera, const SharedFrame& frame, Point pointer, double factor) {
  const Grid& grid = frame.grid;
  const double largest = std::max(camera.zoom * kLargestSharedZoom / grid.cellSize.y, 1.0);
  const double zoom = std::clamp(camera.zoom * factor, 1.0, largest);
  camera = {zoom, frame.pan + (pointer - grid.origin) * (1 - zoom / camera.zoom)};
}

}  // namespace

void Canvas::handleSharedArrays(View& view, const Stage& stage, Point pointer) {
  const auto frame =
      std::ranges::find_if(stage.shared, [&](const SharedFrame& each) { return each.box.contains(pointer); });
  if (frame == stage.shared.end()) return;
  Camera& camera = view.threads.inside.camera;
  if (const float turns = ImGui::GetIO().MouseWheel; turns != 0)
    zoomShared(camera, *frame, pointer, std::pow(1.3, turns));
  if (const auto pinch = std::exchange(widgetMemory().pinch, std::nullopt)) {
    zoomShared(camera, *frame, pointer - pinch->moved, pinch->grown);
    camera.pan = camera.pan + pinch->moved;
  }
  const bool isLeft = ImGui::IsMouseClicked(ImGuiMouseButton_Left);
  if (!isLeft && !ImGui::IsMouseClicked(ImGuiMouseButton_Right) && !ImGui::IsMouseClicked(ImGuiMouseButton_Middle))
    return;
  camera.pan = frame->pan;
  gesture_ = pan(pointer, camera);
  pressedAt_ = pointer;
  pressedCell_ = isLeft ? sharedCellUnder(stage.shared, pointer) : std::nullopt;
}

void Canvas::continueGesture(const Targets& targets, const Subject* subject) {
  const Point pointer = mousePoint();
  if (ImGui::IsMousePosValid()) gesture_(pointer, ImGui::GetIO().KeyShift);
  if ((pointer - pressedAt_).length() > kClickRadius) pressedCell_.reset();
  if (ImGui::IsItemActive()) return;
  // The button has been released.
  if (const auto cell = std::exchange(pressedCell_, std::nullopt); cell && subject != nullptr) {
    if (cell->isShared) chooseShared(targets.view.threads, *cell);
    if (!cell->isShared) choose(targets, *subject, {cell->object, cell->offset});
  }
  gesture_ = nullptr;
  targets.view.frozenOpenBytes.reset();
}

void Canvas::handleInput(const Targets& targets, const Toolbox& toolbox, const std::shared_ptr<const Subject>& subject,
                         bool isCurrent, const Box& box) {
  const Point pointer = mousePoint();
  View& view = targets.view;
  invisibleButton(
      "canvas", box,
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  view.showsHandles = toolbox.tool == Tool::Select;
  view.pointer.reset();
  if (gesture_) return continueGesture(targets, subject.get());
  if (!subject || !ImGui::IsItemHovered()) return;

  // A click in the map puts that buffer on the left or on the right.
  view.pointer = pointer;
  const Stage stage = layOutStage(*subject, view, box);
  if (const MemoryMap::Chip* chip = stage.map ? stage.map->chipAt(pointer) : nullptr) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    const std::string& name = subject->plan().buffers[chip->buffer].name;
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) targets.selection.compare(*subject, 0, name, view);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) targets.selection.compare(*subject, 1, name, view);
  }

  handleSharedArrays(view, stage, pointer);

  // Over a pane, the cursor shows what a drag would do.
  const auto frame =
      std::ranges::find_if(stage.frames, [&](const PaneFrame& each) { return each.box.contains(pointer); });
  if (frame == stage.frames.end() || !frame->grid.pane->buffer) return;
  const auto pane = static_cast<size_t>(frame - stage.frames.begin());
  if (const auto handle = view.showsHandles ? handleAt(*subject, *frame, pointer) : std::nullopt) {
    ImGui::SetMouseCursor(cursorFor(*handle));
    view.pointer.reset();
  } else if (view.showsHandles && isOnRectangle(*subject, *frame, pointer)) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
  }

  // The wheel zooms, the other buttons pan, and the left one uses the tool.
  if (const float turns = ImGui::GetIO().MouseWheel; turns != 0)
    zoom(view, *subject, stage, pane, pointer, std::pow(1.3, turns));
  followPinch(view, *subject, stage, pane, pointer);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Right) || ImGui::IsMouseClicked(ImGuiMouseButton_Middle))
    gesture_ = pan(pointer, view.cameras.at(View::cameraOf(pane)));
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && isCurrent)
    press(targets, toolbox, {subject, frame->gridAt(pointer), pointer}, stage, pane);
}

// Starts what the tool does at that place. Select drags the probe, a handle or the rectangle, and pans anywhere else.
void Canvas::press(const Targets& targets, const Toolbox& toolbox, const GestureStart& start, const Stage& stage,
                   size_t pane) {
  const Subject& subject = *start.subject;
  const auto cell = start.grid.cellOffsetAt(start.pointer);
  const auto handle = handleAt(subject, stage.frames[pane], start.pointer);
  const bool selects = toolbox.tool == Tool::Select;
  const bool types = toolbox.tool == Tool::Type || (selects && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left));
  if (cell && types && !subject.request.scene.recording) {
    cellEditor_.open(pane, start.grid.cellAt(start.pointer));
  } else if (cell && !selects) {
    const auto channels = parseCellValue(toolbox.value, start.grid.pane->type);
    if (channels) gesture_ = drawWith(targets.editor, start, toolbox.tool, *channels);
    if (!channels) targets.editor.notify({channels.error()});
  } else if (selects && subject.probeStep) {
    gesture_ = dragProbe(start, targets.selection.probe);
  } else if (selects && (handle || isOnRectangle(subject, stage.frames[pane], start.pointer))) {
    gesture_ = dragRectangle(targets.editor, start, handle);
    targets.view.frozenOpenBytes = {stage.frames.front().grid.openBytes, stage.frames.back().grid.openBytes};
  } else {
    gesture_ = pan(start.pointer, targets.view.cameras.at(View::cameraOf(pane)));
  }
  // A click on a texture moves the probe, and one on a handle starts a drag.
  const bool inspects = gesture_ && selects && (!subject.probeStep || pane != 0) && !handle;
  pressedAt_ = start.pointer;
  pressedCell_ =
      cell && inspects ? std::optional(EventPlace{false, start.grid.pane->matrix().buffer, *cell}) : std::nullopt;
  if (gesture_) gesture_(start.pointer, ImGui::GetIO().KeyShift);
}

void Canvas::draw(SceneEditor& editor, const Snapshot& open, const Subject& subject, View& view, const Box& box,
                  CellPainter cells) {
  const Stage stage = layOutStage(subject, view, box);
  // The layout keeps the buffers in sight, and the cameras take over its limits.
  for (size_t pane = 0; pane < std::min(stage.frames.size(), view.cameras.size()); ++pane) {
    Camera& camera = view.cameras.at(pane);
    camera = {std::min(camera.zoom, stage.frames[pane].largestZoom), stage.frames[pane].pan};
  }
  Picture picture = newPicture();
  drawStage(picture, subject, view, stage);
  view.argumentUnderPointer.reset();
  for (const Mark& mark : picture.marks()) {
    if (view.pointer && mark.box.contains(*view.pointer)) view.argumentUnderPointer = mark.argument;
  }
  const auto painted = paint(picture, cells);
  if (!painted && !cells.buffers->wantsAnotherFrame()) editor.notify({painted.error()});
  cellEditor_.draw(editor, open, subject, stage);
}

}  // namespace pitchlab
