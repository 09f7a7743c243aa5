#include "app/view/memory_map.hpp"

#include <utility>

#include "core/base/text.hpp"
#include "core/engine/effects.hpp"

namespace pitchlab {
namespace {

constexpr double kChipWidth = 92;
constexpr double kChipHeight = 36;
constexpr double kGap = 8;
constexpr double kTitleHeight = 22;
// Below the areas, for the arrow.
constexpr double kLaneHeight = 27;
constexpr double kEmptyWidth = 84;

// The buffers of one memory space on one device, while they are being laid out.
struct Group {
  Space space;
  int device;
  std::vector<BufferId> buffers = {};
  int64_t columns = 0;
  double chipWidth = kChipWidth;

  int64_t rows() const { return columns == 0 ? 0 : (std::ssize(buffers) + columns - 1) / columns; }
  double width() const { return columns == 0 ? kEmptyWidth : static_cast<double>(columns) * (chipWidth + kGap) + kGap; }
};

// The spaces that always have an area, from left to right, with the keys of their titles.
using TitledSpace = std::pair<Space, const char*>;
constexpr std::array kSpaces{TitledSpace{Space::Host, "map.host"}, TitledSpace{Space::Pinned, "map.pinned"},
                             TitledSpace{Space::Device, "map.global"}, TitledSpace{Space::Constant, "map.constant"},
                             TitledSpace{Space::Array, "map.array"}};

std::string titleOf(const Group& group, bool hasSecondDevice) {
  const std::string title = tr(std::ranges::find(kSpaces, group.space, &TitledSpace::first)->second);
  return hasSecondDevice && isOnDevice(group.space) ? tr("map.on_device", title, group.device) : title;
}

// The ends of the arrow: what the step reads, and what it writes, makes or frees.
std::pair<std::optional<BufferId>, std::optional<BufferId>> endsOf(const Subject& subject) {
  // A kernel may use many buffers, and the arrow joins the two that the outer panes show.
  if (subject.launch() != nullptr) {
    if (subject.isSideBySide()) return {};
    const auto on = [&](const Pane& pane, Side side) { return pane.side == side ? pane.buffer : std::nullopt; };
    return {on(subject.panes.front(), Side::Source), on(subject.panes.back(), Side::Destination)};
  }
  const Effects effects = effectsOf(subject.plan(), subject.request.step);
  const auto from = effects.reads.empty() ? std::nullopt : effects.reads.front().buffer;
  if (!effects.writes.empty()) return {from, effects.writes.front().buffer};
  if (effects.makes) return {from, effects.makes};
  if (effects.frees) return {from, effects.frees};
  if (effects.texture) return {from, subject.plan().textures[*effects.texture].buffer};
  // A free that fails has no effect, but still points at a buffer.
  const CallInfo& call = subject.planned().call();
  if (call.family != Family::Release) return {from, {}};
  return {from, subject.planned().arguments[call.parameters.front().slot].pointer.buffer};
}

std::vector<Group> groupsOf(const Subject& subject) {
  std::vector<Group> groups;
  const auto [from, to] = endsOf(subject);
  const auto groupFor = [&](Space space, int device) -> Group& {
    const auto found = std::ranges::find_if(
        groups, [&](const Group& group) { return group.space == space && group.device == device; });
    return found != groups.end() ? *found : groups.emplace_back(Group{space, device});
  };
  for (const auto& [space, title] : kSpaces) groupFor(space, 0);
  if (subject.planned().device != 0) groupFor(Space::Device, subject.planned().device);
  for (BufferId id = 0; id < subject.plan().buffers.size(); ++id) {
    const Buffer& buffer = subject.plan().buffers[id];
    if (!buffer.isAliveAfter(subject.request.step) && id != from && id != to) continue;
    Group& group = groupFor(buffer.space, buffer.device);
    group.buffers.push_back(id);
    group.chipWidth = std::max(group.chipWidth, roughWidthOf(excerpt(buffer.name), 13) + 10);
  }
  return groups;
}

double widthOf(const std::vector<Group>& groups) {
  double width = -kGap;
  for (const Group& group : groups) width += group.width() + kGap;
  return width;
}

// Gives each area one column of chips, and then one more to whichever is the tallest, as long as there is room.
void shareWidth(std::vector<Group>& groups, double width) {
  for (Group& group : groups) group.columns = group.buffers.empty() ? 0 : 1;
  // Long names are cut short before the areas get too narrow for anything else.
  if (widthOf(groups) > width) {
    for (Group& group : groups) group.chipWidth = kChipWidth;
  }
  while (true) {
    Group& tallest = *std::ranges::max_element(groups, {}, &Group::rows);
    if (tallest.rows() <= 1 || widthOf(groups) + tallest.chipWidth + kGap > width) return;
    ++tallest.columns;
  }
}

void drawChip(Picture& picture, const Subject& subject, const MemoryMap::Chip& chip) {
  const Buffer& buffer = subject.plan().buffers[chip.buffer];
  const bool isAlive = buffer.isAliveAfter(subject.request.step);
  const bool isOnShow = std::ranges::count(subject.shownBuffers(), chip.buffer) > 0;
  picture.fill(chip.box, isOnShow ? theme().selected : theme().canvas, 5);
  const Colour faint = theme().faint.faded(isAlive ? 1 : 0.5);
  picture.outline(chip.box, isOnShow ? theme().accent : faint, isOnShow ? 1.5 : 1, 5);
  const double room = chip.box.width() - 10;
  const Point centre = chip.box.centre();
  picture.fittedText(centre - Point{0, 7}, excerpt(buffer.name),
                     {Font::MonoBold, 15, isAlive ? theme().ink : theme().muted, Align::Centre}, room);
  picture.fittedText(centre + Point{0, 9}, isAlive ? tr("unit.bytes", buffer.size) : tr("buffer.freed"),
                     {Font::Sans, 12, theme().muted, Align::Centre}, room);
}

// From a chip down to the lane. It leaves by the side if another chip is in the way.
std::vector<Point> wayToLane(const MemoryMap& map, const Box& chip, double shift, double lane) {
  const double x = chip.centre().x + shift;
  if (map.chipAt({x, chip.bottom + kGap + 2}) == nullptr) return {{x, chip.bottom + 1}, {x, lane}};
  const double y = chip.centre().y + shift / 2;
  const double side = shift > 0 ? chip.right + kGap / 2 : chip.left - kGap / 2;
  return {{shift > 0 ? chip.right - 6 : chip.left + 6, y}, {side, y}, {side, lane}};
}

void drawArrow(Picture& picture, const Subject& subject, const MemoryMap& map) {
  const auto [from, to] = endsOf(subject);
  const MemoryMap::Chip* source = map.chipOf(from);
  const MemoryMap::Chip* destination = map.chipOf(to);
  if (destination == nullptr) return;
  const Colour colour = subject.verdict().problem ? theme().alarm : theme().width;
  const double lane = map.box.bottom - 10;
  const std::string label(subject.planned().call().name);
  const TextStyle style{Font::Mono, 14, colour, Align::Centre};
  const double half = picture.widthOf(label, style) / 2 + 6;

  // The path runs backwards: from the destination along the lane to the source, or else to a short stub.
  const double shift = source == destination ? 14 : 0;
  std::vector<Point> path = wayToLane(map, destination->box, shift, lane);
  const double end = path.back().x;
  const double outward = end + 2 * half + 30 > map.box.right ? -1 : 1;
  double start = end + outward * 16;
  if (source != nullptr) {
    const std::vector<Point> way = wayToLane(map, source->box, -shift, lane);
    start = way.back().x;
    path.insert(path.end(), way.rbegin(), way.rend());
  } else {
    path.push_back({start, lane});
  }
  // The line stops halfway into the head.
  const Point tip = path[0];
  const Point back = (path[1] - tip) * (8 / (path[1] - tip).length());
  const Point aside = Point{-back.y, back.x} * 0.65;
  path[0] = tip + back * 0.5;
  picture.add(PathShape{path, colour, 2});
  picture.add(PathShape{{tip, tip + back + aside, tip + back - aside}, colour});

  // The call's name lies on the lane: between the ends, or else beside them.
  const bool fitsBetween = std::abs(start - end) > 2 * half + 16;
  const double beside = outward > 0 ? std::max(start, end) + half + 2 : std::min(start, end) - half - 2;
  const double x = std::clamp(fitsBetween ? (start + end) / 2 : beside, map.box.left + half,
                              std::max(map.box.right - half, map.box.left + half));
  const Box plate{x - half, lane - 9, x + half, lane + 9};
  picture.fill(plate, theme().canvas);
  picture.text({x, lane}, label, style);
  picture.mark({Role::Direction}, plate);
}

}  // namespace

const MemoryMap::Chip* MemoryMap::chipAt(Point point) const {
  const auto found = std::ranges::find_if(chips, [&](const Chip& chip) { return chip.box.contains(point); });
  return found == chips.end() ? nullptr : &*found;
}

const MemoryMap::Chip* MemoryMap::chipOf(std::optional<BufferId> buffer) const {
  const auto found = std::ranges::find_if(chips, [&](const Chip& chip) { return chip.buffer == buffer; });
  return found == chips.end() ? nullptr : &*found;
}

MemoryMap layOutMemoryMap(const Subject& subject, const Box& room) {
  std::vector<Group> groups = groupsOf(subject);
  shareWidth(groups, room.width());
  const int64_t fitting = std::llround(std::floor((room.height() - kTitleHeight - kLaneHeight) / (kChipHeight + kGap)));
  const int64_t rows =
      std::clamp<int64_t>(std::ranges::max(groups, {}, &Group::rows).rows(), 1, std::max<int64_t>(fitting, 1));
  const double height = kTitleHeight + static_cast<double>(rows) * (kChipHeight + kGap);
  MemoryMap map{{room.left, room.bottom - height - kLaneHeight, room.right, room.bottom}, {}, {}};

  const auto [from, to] = endsOf(subject);
  // The areas are stretched to fill the width.
  const double stretch = (room.width() + kGap) / (widthOf(groups) + kGap);
  double left = room.left;
  for (Group& group : groups) {
    const Box box{std::round(left), map.box.top, std::round(left + (group.width() + kGap) * stretch - kGap),
                  map.box.top + height};
    left += (group.width() + kGap) * stretch;
    // Where there is no room for all, the oldest buffers are hidden, but never those of the call.
    const int64_t count = std::ssize(group.buffers);
    int64_t surplus = count - rows * group.columns;
    for (const BufferId id : std::exchange(group.buffers, {})) {
      if (id == from || id == to || surplus-- <= 0) group.buffers.push_back(id);
    }
    if (rows * group.columns < std::ssize(group.buffers)) group.columns = 2;
    map.areas.push_back({box, titleOf(group, groups.size() > kSpaces.size()), count - std::ssize(group.buffers)});
    for (int64_t i = 0; i < std::ssize(group.buffers); ++i) {
      const double stride = std::min((box.width() - kGap) / static_cast<double>(group.columns), group.chipWidth + 44);
      const int64_t row = i / group.columns;
      const Point corner{std::round(box.left + kGap + static_cast<double>(i % group.columns) * stride),
                         box.top + kTitleHeight + static_cast<double>(row) * (kChipHeight + kGap)};
      map.chips.push_back({{corner.x, corner.y, std::round(corner.x + stride - kGap), corner.y + kChipHeight},
                           group.buffers[static_cast<size_t>(i)]});
    }
  }
  return map;
}

void drawMemoryMap(Picture& picture, const Subject& subject, const MemoryMap& map) {
  for (const MemoryMap::Area& area : map.areas) {
    picture.fill(area.box, theme().panel, 7);
    const std::string title = area.hidden > 0 ? tr("map.hidden", area.title, area.hidden) : area.title;
    picture.fittedText(area.box.corner() + Point{kGap, 12}, title, headingStyle(), area.box.width() - kGap - 2);
  }
  for (const MemoryMap::Chip& chip : map.chips) drawChip(picture, subject, chip);
  drawArrow(picture, subject, map);
}

}  // namespace pitchlab
