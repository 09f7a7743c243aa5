#include "app/ui/dialogs/course_dialog.hpp"

#include "app/lesson/course.hpp"
#include "app/lesson/narration.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/painter.hpp"

namespace pitchlab {
namespace {

bool smallButton(const char* key, const std::string& of, bool isEnabled = true) {
  ImGui::SameLine(0, 4);
  const StyleScope padding(ImGuiStyleVar_FramePadding, 2);
  return buttonIf(isEnabled, Control(key).of(of), false, kSmallButton);
}

void addTo(Settings& settings, const std::string& id) {
  std::vector<std::string> playlist = playlistIn(settings);
  if (std::ranges::count(playlist, id) == 0) playlist.push_back(id);
  settings.playlist = playlist;
}

int64_t countSolved(const Settings& settings, const std::vector<std::string>& ids) {
  return std::ranges::count_if(ids, [&](const std::string& id) { return settings.solved.contains(id); });
}

// Its name, and at the right a bar with a piece for each of its lessons.
void weekHeading(const Settings& settings, size_t index) {
  constexpr double kPiece = 12;
  const CourseWeek& week = courseWeeks()[index];
  const Box box = Box::at(nextCorner(), {freeWidth() - 4, 22});
  const double left = box.right - kPiece * static_cast<double>(week.ids.size());
  const int64_t solved = countSolved(settings, week.ids);
  Picture picture = newPicture();
  picture.fittedText({box.left, box.top + 13}, tr("course.week", static_cast<int64_t>(index) + 1, week.title.get()),
                     {Font::SansBold, 15, theme().accent}, left - box.left - 8);
  for (int64_t piece = 0; piece < std::ssize(week.ids); ++piece) {
    const Point corner{left + kPiece * static_cast<double>(piece), box.top + 9};
    picture.fill(Box::at(corner, {kPiece - 2, 8}), piece < solved ? theme().good : theme().rule, 2);
  }
  paint(picture);
  ImGui::Dummy(itemSizeOf(box));
  finishControl({"course/week" + std::to_string(index + 1), "", tr("course.progress", solved, std::ssize(week.ids))});
}

// The weeks in two columns, and the playlist on the right. Drawing it gives whether it is done.
struct CourseDialog {
  Settings& settings;
  FileDialog& fileDialog;
  StartLesson start;
  EditLesson edit;
  std::function<void()> make;
  // Each is read once.
  std::map<std::string, Result<Lesson>> lessons = {};
  // The lesson to start, and whether to present it.
  std::optional<std::pair<std::string, bool>> chosen = {};
  std::optional<std::string> edited = {};

  // A lesson's row, which leaves room for that many small buttons.
  bool lessonItem(const std::string& list, const std::string& id, float buttons) {
    if (!lessons.contains(id)) lessons.emplace(id, loadLesson(id));
    const Result<Lesson>& lesson = lessons.at(id);
    std::string title = withoutControlCharacters(lesson ? plainTextOf(lesson->title) : id);
    const size_t place = positionIn(courseIds(), id);
    if (place < courseIds().size()) title = std::to_string(place + 1) + ".  " + title;
    const Control control{list + "/" + id, title, lesson ? plainTextOf(lesson->question) : lesson.error()};
    return listItem(control, false, freeWidth() - buttons * (kSmallButton + 4) - 4);
  }

  void drawWeeks(const char* column, size_t first, size_t end, float width) {
    const Child child(column, {width, 0}, ImGuiChildFlags_NavFlattened | ImGuiChildFlags_AutoResizeY);
    for (size_t week = first; week < end; ++week) {
      weekHeading(settings, week);
      for (const std::string& id : courseWeeks()[week].ids) {
        const bool isSolved = settings.solved.contains(id);
        const char* begun = settings.pages.contains(id) ? "…" : " ";
        plainText(isSolved ? "✓" : begun, isSolved ? theme().good : theme().muted);
        ImGui::SameLine(24);
        if (lessonItem("course", id, 2)) chosen = {id, false};
        if (smallButton("authoring.edit_row", id)) edited = id;
        if (smallButton("course.add", id, std::ranges::count(playlistIn(settings), id) == 0)) addTo(settings, id);
      }
    }
  }

  void drawLessons(float height) {
    const Child child("lessons", {freeWidth() * 0.66F, height}, ImGuiChildFlags_NavFlattened);
    heading(tr("course.lessons") + " · " +
            tr("course.progress", countSolved(settings, courseIds()), std::ssize(courseIds())));
    const StyleScope spacing(ImGuiStyleVar_ItemSpacing, 2);
    const size_t half = (courseWeeks().size() + 1) / 2;
    drawWeeks("early", 0, half, freeWidth() / 2 - 10);
    ImGui::SameLine(0, 20);
    drawWeeks("late", half, courseWeeks().size(), 0);
  }

  void drawPlaylist(float height) {
    const Child child("playlist", {0, height}, ImGuiChildFlags_NavFlattened);
    heading(tr("course.playlist"));
    const std::vector<std::string> before = playlistIn(settings);
    std::vector<std::string> playlist = before;
    for (size_t i = 0; i < before.size(); ++i) {
      const std::string& id = before[i];
      if (lessonItem("playlist", id, 3)) chosen = {id, true};
      if (smallButton("course.up", id, i > 0)) std::swap(playlist[i], playlist[i - 1]);
      if (smallButton("course.down", id, i + 1 < before.size())) std::swap(playlist[i], playlist[i + 1]);
      if (smallButton("course.remove", id)) std::erase(playlist, id);
    }
    if (playlist != before) settings.playlist = playlist;
    if (mainButton("course.present", !playlist.empty(), 0)) chosen = {playlist.front(), true};
    if (button("course.add_file")) {
      fileDialog.openExisting("", [&settings = settings](const std::string& path) -> Result<Done> {
        if (const auto lesson = loadLesson(path); !lesson) return Failure{lesson.error()};
        addTo(settings, path);
        return Done{};
      });
    }
    ImGui::SameLine(0, kGap);
    if (freeWidth() < buttonWidth("course.restore")) ImGui::NewLine();
    if (button("course.restore")) settings.playlist.reset();
  }

  bool operator()() {
    const float height = std::min(ImGui::GetIO().DisplaySize.y * 0.89F - 110, 530.0F);
    drawLessons(height);
    ImGui::SameLine(0, 30);
    drawPlaylist(height);
    ImGui::Spacing();
    const bool closes = cancelButton("course.close");
    if (buttonAfter(30, "course.tour")) chosen = {std::string(kTourId), false};
    const bool makes = buttonAfter(kGap, "course.make");
    if (buttonAfter(kGap, "authoring.edit_file")) edited = "";
    if (makes) make();
    if (edited) edit(*edited);
    if (chosen) start(chosen->first, chosen->second);
    return closes || makes || edited || chosen;
  }
};

}  // namespace

std::vector<std::string> playlistIn(const Settings& settings) { return settings.playlist.value_or(shippedPlaylist()); }

void showCourse(Settings& settings, FileDialog& fileDialog, const StartLesson& start, const EditLesson& edit,
                const std::function<void()>& make) {
  showDialog({tr("course.heading"), CourseDialog{settings, fileDialog, start, edit, make}, 1200, true});
}

}  // namespace pitchlab
