#include "app/view/traffic/request_view.hpp"
#include "core/base/text.hpp"

// A request of shared memory: a column for each bank and a row for each wavefront. Words that wait for the same bank
// pile up under it.
namespace pitchlab {
namespace {

constexpr double kWidestBank = 26;
constexpr double kHighestWavefront = 22;
constexpr double kBankNumbers = 16;

// A word, or a wider value, with the lanes that share it.
struct BankWord {
  uint64_t address = 0;
  int bank = 0;
  int wavefront = 0;
  // Another word has taken its bank first.
  bool waits = false;
  ptx::LaneMask lanes = 0;
};

std::vector<BankWord> wordsOf(const WarpRequest& request, const SharedLayout& layout) {
  const auto unit = static_cast<uint64_t>(std::max(request.size, kBankBytes));
  const size_t together = lanesServedTogether(request);
  std::vector<BankWord> words;
  int wavefronts = 0;
  for (size_t first = 0; first < ptx::kWarpSize; first += together) {
    const auto before = std::ssize(words);
    const int firstWavefront = wavefronts;
    for (size_t lane = first; lane < first + together; ++lane) {
      if (!ptx::hasLane(request.lanes, lane)) continue;
      const uint64_t address = layout.inBanks(request.addresses[lane]) / unit * unit;
      auto word = std::ranges::find(words.begin() + before, words.end(), address, &BankWord::address);
      if (word == words.end()) {
        const auto bank = static_cast<int>(address / kBankBytes % kBanks);
        const auto ahead = static_cast<int>(std::ranges::count(words.begin() + before, word, bank, &BankWord::bank));
        word = words.insert(word, {address, bank, firstWavefront + ahead, ahead > 0});
      }
      word->lanes |= ptx::kLaneBits[lane];
      wavefronts = std::max(wavefronts, word->wavefront + 1);
    }
  }
  return words;
}

// The lane, with a plus if others share its word.
void labelWord(Picture& picture, const BankWord& word, const Box& cell) {
  const std::string text = std::to_string(ptx::firstLane(word.lanes)) + (std::has_single_bit(word.lanes) ? "" : "+");
  const TextStyle style{Font::Sans, 11, theme().canvas, Align::Centre};
  // All lanes have room for their numbers, or none has.
  const double widest = picture.widthOf(std::has_single_bit(word.lanes) ? "30" : "30+", style);
  if (cell.height() >= 11 && widest <= cell.width()) picture.text(cell.centre(), text, style);
}

}  // namespace

std::optional<size_t> drawBanksOf(Picture& picture, const RequestPlaces& places, const WarpRequest& request,
                                  const Box& box, std::optional<Point> pointer) {
  const std::vector<BankWord> words = wordsOf(request, places.layout());
  const int wavefronts = std::ranges::max(words, {}, &BankWord::wavefront).wavefront + 1;
  const TextStyle number{Font::Sans, 11, theme().muted, Align::Centre};
  const TextStyle axis{Font::Sans, 11, theme().muted, Align::Right};
  const std::string bankLabel = tr("request.bank");
  const double left = box.left + std::max(picture.widthOf(bankLabel, axis), 26.0) + 6;
  const double top = box.top + kBankNumbers;
  const Point size{std::min(kWidestBank, (box.right - left) / kBanks),
                   std::min(kHighestWavefront, (box.bottom - top - 2) / wavefronts)};

  picture.text({left - 6, top - 9}, bankLabel, axis);
  const int numberStep = size.x >= 15 ? 1 : 4;
  for (int bank = 0; bank < kBanks; ++bank) {
    const Box column = Box::at({left + size.x * bank, top}, {size.x - 1, size.y * wavefronts});
    picture.fill(column, theme().hovered);
    if (bank % numberStep == 0) picture.text({column.centre().x, top - 9}, std::to_string(bank), number);
  }
  // The wavefronts count from 1, so the last one's number is the cost.
  const int rowStep = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(12 / size.y))));
  for (int row = wavefronts; row > 0 && size.y * (row - 0.5) >= 4; row -= rowStep)
    picture.text({left - 6, std::min(top + size.y * (row - 0.5), box.bottom - 5)}, std::to_string(row), axis);

  const TextStyle upright{Font::Sans, 11, theme().muted, Align::Centre, true};
  if (picture.widthOf(tr("traffic.wavefronts"), upright) <= size.y * wavefronts)
    picture.text({box.left + 4, top + size.y * wavefronts / 2}, tr("traffic.wavefronts"), upright);

  std::optional<size_t> pointed;
  const int banksPerWord = std::max(request.size / kBankBytes, 1);
  for (const BankWord& word : words) {
    const size_t lane = ptx::firstLane(word.lanes);
    const Box cell = Box::at(Point{left, top} + size * Point{1.0 * word.bank, 1.0 * word.wavefront},
                             {size.x * banksPerWord - 1, size.y - (size.y >= 3 ? 1 : 0)});
    picture.fill(cell, word.waits ? theme().width : colourOfLane(places, request, lane));
    labelWord(picture, word, cell);
    if (!pointer || !Box{cell.left, cell.top, cell.right + 1, cell.top + size.y}.contains(*pointer)) continue;
    pointed = lane;
    picture.outline(cell.grown(1), theme().ink, 1.5);
  }
  return pointed;
}

}  // namespace pitchlab
