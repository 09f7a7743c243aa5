#include "app/view/traffic/request_view.hpp"

#include <set>

#include "core/base/text.hpp"
#include "core/engine/kernel/incident_text.hpp"

namespace pitchlab {
namespace {

constexpr double kPhraseLine = 19;
// With less room than this below the first words, the cells are not named.
constexpr double kRoomForCells = 100;

// Sets phrases one behind the other, and starts a new line for one that does not fit.
struct PhraseFlow {
  Picture& picture;
  Box box;
  // The lowest that a line may reach.
  double limit = 0;
  Point at = box.corner() + Point{0, 9};

  void add(const std::string& text, const TextStyle& style) {
    if (at.x > box.left && at.x + picture.widthOf(text, style) > box.right && bottom() + kPhraseLine <= limit)
      at = {box.left, at.y + kPhraseLine};
    at.x += picture.fittedText(at, text, style, box.right - at.x) + 12;
  }
  double bottom() const { return at.y + 12; }
};

bool isStore(TrafficKind kind) { return kind == TrafficKind::GlobalStore || kind == TrafficKind::SharedStore; }

// What the request costs, and the colour to say it in.
std::pair<std::string, Colour> verdictOfRequest(const RequestPlaces& places, const WarpRequest& request) {
  int64_t outside = 0;
  std::set<uint64_t> addresses;
  ptx::forEachLane(request.lanes, [&](size_t lane) {
    outside += places.isInside(request.addresses[lane], request.size) ? 0 : 1;
    addresses.insert(request.addresses[lane]);
  });
  if (outside > 0) return {tr("request.outside", outside, std::popcount(request.lanes)), theme().alarm};
  const RequestCost cost = costOf(request, places.layout());
  const std::string amount = trafficAmountText(request.kind, cost.count);
  if (!isShared(request.kind)) {
    const int64_t used = std::ssize(addresses) * request.size;
    return {tr("request.sectors", used, amount, used * 100 / (int64_t{kSectorBytes} * cost.count)), theme().ink};
  }
  if (cost.count == cost.ideal) return {tr("request.no_conflict", amount), theme().ink};
  if (cost.ideal > 1) return {tr("request.conflicts", amount, cost.ideal), theme().ink};
  return {tr("request.conflict", amount, cost.count), theme().ink};
}

std::string laneText(const RequestPlaces& places, const WarpRequest& request, size_t lane) {
  const uint64_t address = request.addresses[lane];
  const std::string cell = places.cellAt(address, request.size);
  if (!isShared(request.kind)) return tr("request.lane", static_cast<int64_t>(lane), cell);
  const auto bank = static_cast<int64_t>(places.layout().inBanks(address) / kBankBytes % kBanks);
  return tr("request.lane_in_bank", static_cast<int64_t>(lane), cell, bank);
}

}  // namespace

Colour colourOfLane(const RequestPlaces& places, const WarpRequest& request, size_t lane) {
  if (!places.isInside(request.addresses[lane], request.size)) return theme().alarm;
  return isStore(request.kind) ? theme().written : theme().read;
}

std::string requestTitle(const RequestPlaces& places, const WarpRequest& request) {
  return tr("sectors.access", warpOf(request.thread.thread), indexText(places.launch().grid, request.thread.block),
            isStore(request.kind) ? tr("kernel.writes") : tr("kernel.reads"),
            places.objectAt(request.addresses[ptx::firstLane(request.lanes)]),
            lineText(places.trace().plan.recording.get(), request.line));
}

void drawRequest(Picture& picture, const RequestPlaces& places, const WarpRequest& request, const Box& box,
                 std::optional<Point> pointer) {
  const bool hasBanks = isShared(request.kind);
  PhraseFlow flow{picture, box, box.bottom - (hasBanks ? 54 : 36)};
  flow.add(hasBanks ? tr("request.banks") : tr("sectors.heading"), headingStyle());
  flow.add(requestTitle(places, request), {Font::Sans, 14, theme().ink});
  const auto [verdict, colour] = verdictOfRequest(places, request);
  flow.add(verdict, {Font::SansBold, 14, colour});

  const bool namesCells = box.bottom - flow.bottom() >= kRoomForCells;
  const Point names{box.left, flow.bottom() + 7};
  const Box below{box.left, flow.bottom() + (namesCells ? kPhraseLine + 4 : 0), box.right, box.bottom};
  const std::optional<size_t> lane = (hasBanks ? drawBanksOf : drawSectorsOf)(picture, places, request, below, pointer);
  if (!namesCells) return;
  const TextStyle style{Font::Mono, 13, lane ? theme().ink : theme().muted};
  std::string text = lane ? laneText(places, request, *lane) : places.cellsOf(request);
  // The assembler may have made one wide access of several.
  const std::string withSize = text + " · " + tr("request.each", request.size);
  if (request.size > kBankBytes && picture.widthOf(withSize, style) <= box.width()) text = withSize;
  picture.fittedText(names, text, style, box.width());
}

}  // namespace pitchlab
