#include "app/view/inside/thread_column.hpp"

#include <bit>

#include "app/view/inside/told_trail.hpp"
#include "core/analysis/stepping/positions.hpp"
#include "core/analysis/stepping/thread_state.hpp"
#include "core/base/text.hpp"
#include "core/base/utf8.hpp"
#include "core/engine/kernel/incident_text.hpp"

namespace pitchlab {
namespace {

constexpr int kLanes = 32;
constexpr double kRowHeight = 18;
constexpr size_t kMostAccesses = 4;

// Draws from the top down.
class ColumnWriter {
 public:
  ColumnWriter(Picture& picture, const Subject& subject, const View& view, const Box& box)
      : picture_(picture), subject_(subject), threads_(view.threads), radix_(view.radix), box_(box), top_(box.top) {}

  ThreadColumn write() {
    const InsideView& inside = threads_.inside;
    if (!inside.hasMoment()) {
      paragraph(inside.block ? tr("inside.not_kept") : tr("inside.preparing"), theme().muted);
    } else {
      const Places places{subject_, *inside.block, radix_};
      const ThreadState state = threadStateAt(places, inside.shownMoment(), threads_.focus().thread);
      lanes(*inside.block, inside.shownMoment());
      // The trail comes first, so that its rows stay in place while they are clicked.
      if (inside.trail) trail(*inside.trail);
      thread(places, state);
      remarks(places, inside.block->moments[inside.shownMoment()]);
    }
    column_.bottom = top_;
    return std::move(column_);
  }

 private:
  // The middle of the next row. Nothing if it has no room, and the first such row says so.
  std::optional<double> nextRow(double height = kRowHeight) {
    if (top_ + height + kRowHeight > box_.bottom) {
      if (!std::exchange(isFull_, true)) picture_.text({box_.left, top_ + 6}, "…", {Font::Sans, 14, theme().muted});
      return std::nullopt;
    }
    top_ += height;
    return isFull_ ? std::nullopt : std::optional(top_ - height / 2);
  }

  void line(const std::string& text, const TextStyle& style, double indent = 0) {
    if (const auto y = nextRow()) picture_.fittedText({box_.left + indent, *y}, text, style, box_.width() - indent);
  }

  // Breaks at spaces, or anywhere in a text that has none.
  void paragraph(std::string_view text, Colour colour, Font font = Font::Sans, double indent = 0) {
    const TextStyle style{font, 14, colour};
    while (!text.empty()) {
      size_t end = 0;
      for (std::string_view rest = text; !rest.empty();) {
        takeCharacter(rest);
        const size_t next = text.size() - rest.size();
        if (end > 0 && picture_.widthOf(text.substr(0, next), style) > box_.width() - indent) break;
        end = next;
      }
      const size_t space = end < text.size() ? text.rfind(' ', end) : std::string_view::npos;
      if (space != std::string_view::npos && space > end / 2) end = space;
      line(std::string(text.substr(0, end)), style, indent);
      text = trimmed(text.substr(end));
    }
  }

  void heading(const std::string& text) {
    top_ += top_ > box_.top ? 9 : 0;
    line(text, headingStyle());
  }

  void lanes(const BlockSteps& block, size_t moment) {
    const LaneStates states = laneStatesAt(block, moment);
    const auto threads = static_cast<int>(volumeOf(subject_.launch()->block));
    int64_t active = 0;
    for (const uint32_t lanes : states.active) active += std::popcount(lanes);
    heading(tr("inside.lanes", active, int64_t{threads}));
    const double width = std::floor((box_.width() - 18) / kLanes);
    const auto warps = static_cast<double>(states.active.size());
    column_.laneSize = {width, std::clamp(std::floor(100 / warps), 4.0, width + 3)};
    column_.lanes = Box::at({box_.left + 18, top_ + 2}, column_.laneSize * Point{kLanes, warps});
    const auto boxOf = [&](int thread) {
      return Box::at(column_.lanes.corner() + column_.laneSize * toPoint({thread % kLanes, warpOf(thread)}),
                     column_.laneSize);
    };
    for (int thread = 0; thread < threads; ++thread) {
      const auto has = [&](const std::vector<uint32_t>& masks) {
        return (masks[static_cast<size_t>(warpOf(thread))] >> (thread % kLanes) & 1U) != 0;
      };
      const Colour idle = has(states.ended) ? theme().rule.faded(0.35) : theme().faint.faded(0.6);
      picture_.fill(boxOf(thread).grown(-0.5), has(states.active) ? theme().accent : idle);
    }
    const Box own = boxOf(threads_.focus().thread);
    picture_.outline(own.grown(1), theme().canvas, 3.5);
    picture_.outline(own.grown(1), theme().ink, 2);
    picture_.text({box_.left + 14, own.centre().y}, std::to_string(warpOf(threads_.focus().thread)),
                  {Font::Mono, 12, theme().muted, Align::Right});
    top_ = column_.lanes.bottom + 2;
  }

  void trail(const ToldTrail& told) {
    heading(tr("inside.why"));
    const size_t moment = threads_.inside.shownMoment();
    for (const ToldTrail::Row& row : told.rows) {
      const double indent = 6 + 8 * std::min(row.depth, 4);
      const size_t behind = picture_.shapes().size();
      const double top = top_;
      line((row.depth > 0 ? "← " : "") + row.deed, {Font::Sans, 14, row.isFaulty ? theme().alarm : theme().accent},
           indent);
      paragraph(row.cells, theme().ink, Font::Mono, indent);
      if (isFull_) return;
      const Box box{box_.left, top, box_.right, top_};
      if (row.moment == moment) picture_.insert(behind, BoxShape{box, theme().selected, 0, 4});
      column_.links.push_back({box, row.moment, row.thread});
    }
    paragraph(told.remark, theme().muted);
  }

  void thread(const Places& places, const ThreadState& state) {
    const Launch& launch = *subject_.launch();
    heading(tr("inside.thread", indexText(launch.block, threads_.focus().thread),
               indexText(launch.grid, places.block.detail.block)));
    if (state.hasEnded) {
      paragraph(tr("inside.has_ended"), theme().muted);
    } else if (!state.isActive) {
      paragraph(state.line > 0 ? tr("inside.waits", lineText(subject_.plan().recording.get(), state.line))
                               : tr("inside.not_started"),
                theme().muted);
    }
    variables(state);
    top_ += 4;
    for (size_t i = 0; i < std::min(state.accesses.size(), kMostAccesses); ++i) {
      const MemoryEvent& event = *state.accesses[i];
      const std::string cell = places.withValue(event);
      std::string text = event.isWrite ? tr("inside.wrote", cell) : tr("inside.read", cell);
      Colour colour = event.isWrite ? theme().written : theme().good;
      if (places.isOutside(event)) std::tie(text, colour) = std::pair(tr("inside.outside", text), theme().alarm);
      paragraph(text, colour, Font::Mono);
    }
    if (state.accesses.size() > kMostAccesses)
      line(tr("hover.more", static_cast<int64_t>(state.accesses.size() - kMostAccesses)),
           {Font::Sans, 14, theme().muted});
  }

  // Short ones stand two in a row.
  void variables(const ThreadState& state) {
    const TextStyle style{Font::Mono, 14, theme().ink};
    const double half = std::floor(box_.width() / 2);
    std::optional<double> openRow;
    for (const ShownVariable& variable : state.variables) {
      const std::string text = variable.name + " = " + variable.value;
      const double width = picture_.widthOf(text, style);
      const size_t behind = picture_.shapes().size();
      Box box{box_.left, top_, box_.right, top_};
      if (width > half - 8) {
        openRow.reset();
        paragraph(text, theme().ink, Font::Mono);
        box.bottom = top_;
      } else {
        const double left = openRow ? box_.left + half : box_.left;
        const std::optional<double> y = openRow ? openRow : nextRow();
        if (!y) return;
        picture_.text({left, *y}, text, style);
        box = {left, *y - kRowHeight / 2, left + width, *y + kRowHeight / 2};
        openRow = openRow ? std::nullopt : y;
      }
      if (variable.hasChanged && !box.isEmpty())
        picture_.insert(
            behind,
            BoxShape{{box.left - 3, box.top + 1, box.right + 3, box.bottom}, theme().highlight.faded(0.3), 0, 4});
    }
  }

  // What the picture might otherwise be mistaken for.
  void remarks(const Places& places, const Moment& moment) {
    const BlockSteps& block = places.block;
    top_ += 8;
    if (moment.isTurn) paragraph(tr("inside.turns"), theme().caution);
    if (!block.isDebugBuild) paragraph(tr("inside.no_debug_build"), theme().muted);
    if (block.differingWrite)
      paragraph(tr("inside.differs", places.withValue(block.detail.events[*block.differingWrite])), theme().caution);
    if (block.detail.isCut) paragraph(tr("inside.cut"), theme().caution);
  }

  Picture& picture_;
  const Subject& subject_;
  const ThreadView& threads_;
  Radix radix_;
  Box box_;
  double top_;
  bool isFull_ = false;
  ThreadColumn column_;
};

}  // namespace

std::optional<int> ThreadColumn::threadAt(Point point) const {
  if (!lanes.contains(point)) return std::nullopt;
  return static_cast<int>((point.y - lanes.top) / laneSize.y) * kLanes +
         static_cast<int>((point.x - lanes.left) / laneSize.x);
}

ThreadColumn drawThreadColumn(Picture& picture, const Subject& subject, const View& view, const Box& box) {
  return ColumnWriter(picture, subject, view, box).write();
}

}  // namespace pitchlab
