#include <set>

#include "app/view/traffic/request_view.hpp"
#include "core/base/text.hpp"

// A request of global memory: its sectors side by side, with the bytes that the lanes want of each.
namespace pitchlab {
namespace {

constexpr double kWidestSector = 160;
constexpr double kSectorGap = 18;
constexpr double kSectorLabels = 17;
// From this height on, the lanes stand above the sectors, with a line to their bytes.
constexpr double kRoomForLanes = 72;

// With a gap wherever memory between two is left out.
std::vector<Box> placeSectors(const std::vector<uint64_t>& sectors, const Box& row) {
  const auto follows = [&](size_t i) { return i == 0 || sectors[i - 1] + kSectorBytes == sectors[i]; };
  double gaps = 0;
  for (size_t i = 0; i < sectors.size(); ++i) gaps += follows(i) ? 0 : 1;
  const double gap = std::min(kSectorGap, row.width() / 4 / std::max(gaps, 1.0));
  const double width = std::min(kWidestSector, (row.width() - gaps * gap) / static_cast<double>(sectors.size()));
  std::vector<Box> boxes;
  double left = row.left;
  for (size_t i = 0; i < sectors.size(); ++i) {
    left += follows(i) ? 0 : gap;
    boxes.push_back({left, row.top, left + width, row.bottom});
    left += width;
  }
  return boxes;
}

// The cell that each sector starts with, where there is room for it.
void labelSectors(Picture& picture, const RequestPlaces& places, const std::vector<uint64_t>& sectors,
                  const std::vector<Box>& boxes, double right) {
  const TextStyle style{Font::Mono, 12, theme().muted};
  double end = boxes.front().left;
  for (size_t i = 0; i < sectors.size(); ++i) {
    const Box& box = boxes[i];
    if (i > 0 && box.left - boxes[i - 1].right >= 12)
      picture.text({(box.left + boxes[i - 1].right) / 2, box.centre().y}, "…",
                   {Font::Sans, 13, style.colour, Align::Centre});
    if (box.left < end) continue;
    const std::string text = places.cellAt(sectors[i], 1);
    end = box.left + picture.widthOf(text, style) + 14;
    if (end - 14 <= right) picture.text({box.left, box.bottom + 9}, text, style);
  }
}

void outlineSectors(Picture& picture, const RequestPlaces& places, const std::vector<uint64_t>& sectors,
                    const std::vector<Box>& boxes) {
  for (size_t i = 0; i < sectors.size(); ++i) {
    const Colour rim = boxes[i].width() < 12 ? theme().faint : theme().ink;
    picture.outline(boxes[i], places.isInside(sectors[i], 1) ? rim : theme().alarm, 1);
  }
}

Box bytesInSector(const Box& sector, uint64_t address, int size) {
  const double byte = sector.width() / kSectorBytes;
  const double left = sector.left + byte * static_cast<double>(address % kSectorBytes);
  const double width = std::max(byte * size, 2.0);
  return {left + (width >= 5 ? 1 : 0), sector.top + 3, std::min(left + width, sector.right), sector.bottom - 3};
}

void drawLaneChip(Picture& picture, const Box& chip, size_t lane, std::optional<Colour> colour) {
  picture.fill(chip, colour ? colour->faded(0.22) : theme().padding, 2);
  if (chip.width() < 13) return;
  picture.text(chip.centre(), std::to_string(lane),
               {Font::Sans, 11, colour ? theme().ink : theme().faint, Align::Centre});
}

}  // namespace

std::vector<uint64_t> sectorsTouchedBy(const WarpRequest& request) {
  std::set<uint64_t> sectors;
  ptx::forEachLane(request.lanes,
                   [&](size_t lane) { sectors.insert(request.addresses[lane] / kSectorBytes * kSectorBytes); });
  return {sectors.begin(), sectors.end()};
}

std::optional<size_t> drawSectorsOf(Picture& picture, const RequestPlaces& places, const WarpRequest& request,
                                    const Box& box, std::optional<Point> pointer) {
  const bool showsLanes = box.height() >= kRoomForLanes;
  const double bottom = showsLanes ? std::min(box.bottom - kSectorLabels, box.top + 150) : box.top + 21;
  const Box row{box.left, bottom - (showsLanes ? 24 : 19), box.right, bottom};
  const std::vector<uint64_t> sectors = sectorsTouchedBy(request);
  const std::vector<Box> boxes = placeSectors(sectors, row);
  for (size_t i = 0; i < sectors.size(); ++i)
    picture.fill(boxes[i], places.isInside(sectors[i], 1) ? theme().padding : theme().alarmFill);

  std::optional<size_t> pointed;
  const double laneWidth = std::min(box.width(), 4 * kWidestSector) / ptx::kWarpSize;
  for (size_t lane = 0; lane < ptx::kWarpSize; ++lane) {
    const Box chip = Box::at({box.left + laneWidth * static_cast<double>(lane), box.top}, {laneWidth - 1, 16});
    const bool isActive = ptx::hasLane(request.lanes, lane);
    const Colour colour = isActive ? colourOfLane(places, request, lane) : Colour();
    if (showsLanes) drawLaneChip(picture, chip, lane, isActive ? std::optional(colour) : std::nullopt);
    if (!isActive) continue;

    const uint64_t address = request.addresses[lane];
    const Box& sector = boxes[static_cast<size_t>(std::ranges::upper_bound(sectors, address) - sectors.begin()) - 1];
    const Box bytes = bytesInSector(sector, address, request.size);
    picture.fill(bytes, colour);
    const bool isPointed = pointer && !pointed && showsLanes && (bytes.contains(*pointer) || chip.contains(*pointer));
    if (isPointed) pointed = lane;
    if (showsLanes) {
      picture.line({chip.centre().x, chip.bottom}, {bytes.centre().x, sector.top},
                   isPointed ? theme().ink : colour.faded(0.55), isPointed ? 2 : 1);
    }
  }
  if (showsLanes && laneWidth < 14)
    picture.text({box.left + 16 * laneWidth, box.top + 8}, tr("request.lanes"),
                 {Font::Sans, 12, theme().ink, Align::Centre});
  outlineSectors(picture, places, sectors, boxes);
  labelSectors(picture, places, sectors, boxes, box.right);
  return pointed;
}

}  // namespace pitchlab
