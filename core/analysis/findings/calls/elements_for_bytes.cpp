#include <algorithm>

#include "core/analysis/findings/suspicions.hpp"
#include "core/base/numbers.hpp"
#include "core/base/text.hpp"

// width-in-elements and size-in-elements: a number of elements where CUDA takes bytes.
namespace pitchlab {
namespace {

// Whether that many bytes end inside an element. A few whole channels of one vector are no cut.
bool cutsAnElement(Bytes size, const ElementType& type) {
  return !(size % sizeOf(type.scalar)).isZero() || (size > type.size() && !(size % type.size()).isZero());
}

// For an argument that lacks its sizeof.
Finding countedInElements(const StepContext& context, FindingKind kind, Slot slot, const ElementType& type,
                          const Access& cells) {
  const Bytes given(context.number(slot));
  const std::string mended = timesSizeof(context.text(slot), type);
  const std::string message =
      tr("finding.in_elements", context.label(slot), bytesText(given), elementsText(given, type),
         elementsText(type.size() * given.count, type), excerpt(mended));
  return wrongArgument(context, kind, message, slot, cells, mended);
}

// Looks for a width or an x offset that lacks its sizeof. Such a call succeeds, and a small width may well be meant, so
// it takes a sign of intent: the width cuts an element, uses a define that counts elements, or would exactly cover the
// buffer if it had its sizeof.
class WidthCheck {
 public:
  explicit WidthCheck(const StepContext& context) : context_(context) {}

  void run(Suspicions& found) const {
    if (type_.size() == Bytes(1) || width_.isZero() || takesBytesApart()) return;
    if (const auto severity = widthSeverity()) {
      found.push_back(widthFinding(*severity));
      return;
    }
    for (const Use& use : context_.uses()) {
      if (isOffsetInElements(use, width_))
        found.push_back(
            countedInElements(context_, FindingKind::WidthInElements, {Role::X, use.side}, type_, use.access()));
    }
  }

 private:
  // Such as one byte of every int.
  bool takesBytesApart() const {
    return std::ranges::any_of(context_.uses(), [&](const Use& use) {
      return use.region.height > 1 && use.region.pitch == type_.size() && width_ < type_.size();
    });
  }

  Bytes columnOf(const Use& use) const { return use.hasRows ? use.region.offset % use.layout.pitch : Bytes(); }

  // The largest width that the buffer allows.
  Bytes roomIn(const Use& use) const {
    if (context_.isFlat()) return use.buffer->size - use.region.offset;
    if (use.hasRows) return use.layout.pitch - columnOf(use);
    return Bytes(use.buffer->size.count / std::max<int64_t>(use.region.rowCount(), 1));
  }

  // The allocation's size may have the same mistake.
  bool wasAllocatedAlike(const Use& use) const {
    if (use.buffer->space != Space::Device || use.buffer->symbol != nullptr) return false;
    const std::string& size = context_.creationOf(*use.buffer).field(Slot{Role::Width});
    const Bytes given = use.buffer->isPitched ? use.buffer->layout.rowBytes : roomIn(use);
    return !size.empty() && given == width_ && !context_.mayCountBytes(size, type_);
  }

  // In elements, the width would reach exactly to the end of the row, or of flat memory.
  bool wouldCover(const Use& use) const {
    if (!context_.isFlat()) return meant_ == (use.hasRows ? use.layout.rowBytes - columnOf(use) : use.region.pitch);
    return meant_ == roomIn(use) || (use.isPadded() && meant_ == use.layout.rowBytes * use.layout.rowCount());
  }

  // Another call goes on where this one ends.
  bool isFirstOfParts(const Use& use) const {
    return std::ranges::any_of(context_.usesOf(use.id), [&](const Use& other) {
      return other.side == use.side && other.region.offset == use.region.offset + width_;
    });
  }

  // Empty if the width seems right.
  std::optional<Severity> widthSeverity() const {
    const std::string text = context_.text(slot_);
    if (context_.mayCountBytes(text, type_)) return std::nullopt;
    const std::vector<Use>& uses = context_.uses();
    const bool wouldFit =
        std::ranges::all_of(uses, [&](const Use& use) { return meant_ <= roomIn(use) || wasAllocatedAlike(use); });
    if (!wouldFit) return std::nullopt;
    if (context_.usesElementCount(text) || cutsAnElement(width_, type_)) return Severity::Warning;
    if (std::ranges::any_of(uses, [&](const Use& use) { return isFirstOfParts(use); })) return std::nullopt;

    // A plain number of whole elements may be a sub-rectangle, so it takes more to be sure.
    const auto covered = std::ranges::find_if(uses, [&](const Use& use) { return wouldCover(use); });
    const bool fillsOneSide = std::ranges::any_of(uses, [&](const Use& use) {
      const bool goesByRows = use.hasRows && (!context_.isFlat() || use.isPadded());
      return width_ == (goesByRows ? use.layout.rowBytes : roomIn(use));
    });
    const bool hasPitchInElements = std::ranges::any_of(uses, [&](const Use& use) { return isPitchInElements(use); });
    if (covered == uses.end() || width_ == type_.size() || (fillsOneSide && !hasPitchInElements)) return std::nullopt;
    const auto isOneRow = [&](const Use& use) { return use.hasRows && width_ == use.layout.rowBytes; };
    const bool takesAllRows =
        context_.isFlat() ? std::ranges::none_of(uses, isOneRow) : covered->region.height == covered->layout.height;
    return takesAllRows ? Severity::Warning : Severity::Note;
  }

  bool isPitchInElements(const Use& use) const {
    const Slot pitch{Role::Pitch, use.side};
    if (use.isArray() || !context_.call().has(pitch) || context_.mayCountBytes(context_.text(pitch), type_))
      return false;
    const Bytes given(context_.number(pitch));
    return use.hasRows ? type_.size() * given.count == use.layout.pitch : given == width_;
  }

  bool isOffsetInElements(const Use& use, Bytes width) const {
    const Slot slot{Role::X, use.side};
    const std::string text = context_.text(slot);
    const Bytes x(context_.number(slot));
    if (x <= Bytes(0) || context_.mayCountBytes(text, type_) || !(width % sizeOf(type_.scalar)).isZero()) return false;
    const bool cuts = !(x % (width < type_.size() ? sizeOf(type_.scalar) : type_.size())).isZero();
    return (cuts || context_.usesElementCount(text)) && type_.size() * x.count + width <= roomIn(use) + x;
  }

  // The fix also mends the offsets, pitches and allocations that have the same mistake. The cells are those left out.
  Finding widthFinding(Severity severity) const {
    Step mended = context_.with(slot_, timesSizeof(context_.text(slot_), type_));
    Change fix{tr("fix.write", excerpt(mended.field(slot_))), {}};
    std::vector<Access> leftOut;
    for (const Use& use : context_.uses()) {
      const auto mend = [&](Slot slot) { context_.set(mended, slot, timesSizeof(context_.text(slot), type_)); };
      const Slot pitch{Role::Pitch, use.side};
      if (isOffsetInElements(use, meant_)) mend({Role::X, use.side});
      if (isPitchInElements(use) || (wasAllocatedAlike(use) && Bytes(context_.number(pitch)) == width_)) mend(pitch);
      if (wasAllocatedAlike(use) && (fix.splices.empty() || fix.splices[0].at != use.buffer->createdAt)) {
        Step allocation = context_.creationOf(*use.buffer);
        allocation.set(Slot{Role::Width}, timesSizeof(allocation.field(Slot{Role::Width}), type_));
        fix.splices.push_back({use.buffer->createdAt, 1, {allocation}});
      }
      Access& cells = leftOut.emplace_back(use.access());
      if (isPitchInElements(use) && use.hasRows) cells.region.pitch = use.layout.pitch;
      cells.region.offset = cells.region.offset + width_;
      cells.region.width = meant_ - width_;
    }
    fix.splices.push_back({context_.index(), 1, {mended}});
    std::ranges::sort(fix.splices, {}, &Splice::at);
    const FindingKind kind = context_.isFlat() ? FindingKind::SizeInElements : FindingKind::WidthInElements;
    return {kind, countedInElements(context_, kind, slot_, type_, {}).message, slot_, leftOut, fix, severity};
  }

  const StepContext& context_;
  ElementType type_ = context_.elementType();
  Slot slot_ = context_.widthSlot();
  Bytes width_{context_.number(slot_)};
  // The width with its sizeof.
  Bytes meant_ = type_.size() * width_.count;
};

// A library such as Thrust allocates scratch memory for values of several types, by a size that the program never
// wrote.
bool isByLibrary(const StepContext& context) {
  const RecordedCall* recorded = context.step().recorded.get();
  const std::vector<std::string>& source = context.scene().source;
  if (recorded == nullptr || recorded->line < 1 || recorded->line > std::ssize(source)) return false;
  const std::string& line = source[static_cast<size_t>(recorded->line - 1)];
  const auto mentions = [&](const char* word) { return line.find(word) != std::string::npos; };
  return parseInteger(context.text({Role::Width})) && !mentions("lloc") && !mentions("LLOC");
}

// Besides the size's own text, the evidence is a later call that needs just as much as it would be with its sizeof.
void checkAllocation(const StepContext& context, BufferId id, Suspicions& found) {
  const Buffer& buffer = context.plan().buffers[id];
  const Slot slot{Role::Width};
  const std::string text = context.text(slot);
  const Bytes given(context.number(slot));
  if (buffer.space != Space::Device || buffer.size.isZero() || buffer.type.size() == Bytes(1) ||
      context.mayCountBytes(text, buffer.type) || isByLibrary(context))
    return;
  const Bytes meant = buffer.type.size() * given.count;
  const auto needsThatMuch = [&](const Use& use) {
    if (!buffer.isPitched) return use.region.end() == meant;
    // To copy the padding too, or all rows in one run, is no sign of anything.
    return context.scene().steps[use.step].call->has({Role::Height}) && use.region.width == meant &&
           meant != buffer.layout.pitch;
  };
  const bool isSure = cutsAnElement(given, buffer.type) || context.usesElementCount(text) ||
                      std::ranges::any_of(context.usesOf(id), needsThatMuch);
  if (!isSure) return;
  const Region rows{Bytes(0), given, buffer.layout.rowCount(), buffer.layout.pitch};
  const FindingKind kind = buffer.isPitched ? FindingKind::WidthInElements : FindingKind::SizeInElements;
  found.push_back(countedInElements(context, kind, slot, buffer.type, {id, rows}));
}

}  // namespace

void suspectElementsForBytes(const StepContext& context, Suspicions& found) {
  if (const auto* allocation = context.planned().as<Allocation>()) checkAllocation(context, allocation->buffer, found);
  const bool widthCountsTexels = context.makesTexture() && !context.isFlat();
  if (!context.uses().empty() && !context.countsElements() && !widthCountsTexels) WidthCheck(context).run(found);
}

}  // namespace pitchlab
