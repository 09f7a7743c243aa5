#include "app/ui/shell/program_session.hpp"

#include <condition_variable>
#include <iomanip>
#include <sstream>

#include "app/ui/shell/file_commands.hpp"
#include "app/ui/shell/kept_view.hpp"
#include "app/ui/widgets/dialog.hpp"
#include "app/ui/widgets/form.hpp"
#include "app/ui/widgets/progress_bar.hpp"
#include "core/base/program_paths.hpp"
#include "core/base/text.hpp"

namespace pitchlab {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr std::chrono::milliseconds kLookEvery{200};

// The lists that the user can type, each with the key of its field.
constexpr std::array kLists{std::pair("running.arguments", &ProgramOptions::arguments),
                            std::pair("running.defines", &ProgramOptions::defines),
                            std::pair("running.includes", &ProgramOptions::includeFolders),
                            std::pair("running.sources", &ProgramOptions::otherSources)};

// Splits at spaces, except within quotes. textOf() is the reverse.
Words wordsIn(const std::string& text) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

std::string textOf(const Words& words) {
  const auto quote = [](const std::string& word) {
    const bool needsQuotes = word.empty() || word.find_first_of(" \"") != std::string::npos;
    return needsQuotes ? (std::ostringstream() << std::quoted(word)).str() : word;
  };
  return joined(labelsOf(words, quote), " ");
}

// `otherwise` is for a file that is missing, as it may be in the middle of a save.
fs::file_time_type timeOf(const std::string& path, fs::file_time_type otherwise) {
  std::error_code missing;
  const auto time = fs::last_write_time(path, missing);
  return missing ? otherwise : time;
}

}  // namespace

void ProgramSession::open(const std::string& path, const ProgramOptions& given, bool runsUnasked) {
  if (runsUnasked) return run(path, given);
  const bool isBuilt = isExecutableFile(path);
  ProgramOptions options = path == path_ ? options_ : given;
  Words typed = labelsOf(kLists, [&](const auto& list) { return textOf(options.*list.second); });
  const auto draw = [this, path, options, isBuilt, typed, flags = joined(options.nvccFlags, " "),
                     input = path == path_ ? firstInput_ : ""]() mutable {
    wrappedText(tr(isBuilt ? "running.question_built" : "running.question"), theme().ink);
    ImGui::Spacing();
    textRow(kLists[0].first, typed[0], 130, theme().muted);
    textRow("running.input", input, 130, theme().muted);
    if (!isBuilt) {
      for (size_t i = 1; i < kLists.size(); ++i) textRow(kLists.at(i).first, typed[i], 130, theme().muted);
      textRow("running.flags", flags, 130, theme().muted);
    }
    const bool runs = mainButton("running.run");
    if (cancelButton()) return true;
    if (!runs) return false;
    for (size_t i = 0; i < kLists.size(); ++i) options.*kLists.at(i).second = wordsIn(typed[i]);
    options.nvccFlags = {flags};
    // What is typed here counts from the file's folder, unless the command line has said otherwise.
    for (Words* paths : {&options.includeFolders, &options.otherSources}) {
      for (std::string& each : *paths) each = (fs::path(options.folder) / each).string();
    }
    run(path, options, input);
    return true;
  };
  showDialog({tr("running.title", excerpt(fs::path(path).filename().string())), draw});
}

void ProgramSession::run(const std::string& path, const ProgramOptions& options, const std::string& firstInput) {
  firstInput_ = firstInput;
  path_ = path;
  options_ = options;
  options_.keepsDetail = true;
  isBuilt_ = isExecutableFile(path);
  shownAt_.reset();
  record();
}

bool ProgramSession::isOnShow() const {
  const Shared<Recording>& open = workspace_.document().scene().recording;
  return shownAt_ == workspace_.openings() && open && open->files.front().name == shown_.recording->files.front().name;
}

bool ProgramSession::shows(const std::string& path) const {
  std::error_code missing;
  return isOnShow() && fs::equivalent(path, path_, missing);
}

bool ProgramSession::hasEditedSteps() {
  const auto open = workspace_.snapshot();
  if (compared_.first.lock() != open) compared_ = {open, isOnShow() && open->scene.steps != shown_.steps};
  return compared_.second;
}

bool ProgramSession::wantsSaving() {
  const Scene& latest = notBuilt_ ? *notBuilt_ : shown_;
  return isEditable() && (edits.isTyping || !edits.files.unsaved(latest.recording.get()).empty());
}

void ProgramSession::saveAndRun() {
  if (!isEditable()) return;
  const Scene& latest = notBuilt_ ? *notBuilt_ : shown_;
  edits.save(edits.files.unsaved(latest.recording.get()), [this] { record(); });
}

void ProgramSession::record() {
  edits.files.followDisk();
  watcher_.cancel();
  std::exchange(stopping_, {}).request_stop();
  startedAt_ = fs::file_time_type::clock::now();
  input_ = std::make_shared<TypedInput>(firstInput_, workspace_.wake);
  ProgramOptions options = options_;
  if (!options.console) options.console = input_;
  progress_.reset();
  options.progress = &progress_;
  // With a token of its own, so that a stopped program still gives its timeline.
  recorder_.start([backends = workspace_.compiling.backends(), path = path_, options,
                   stop = stopping_.get_token()](const std::stop_token& /*superseded*/) {
    RecordedProgram program = required(backends.recordProgram(path, options, stop));
    required(planScene(program.scene));
    return program;
  });
}

// Polls the program's files until one changes. One that was saved while the program ran counts at once.
void ProgramSession::watch(const Recording& recording) {
  std::map<std::string, fs::file_time_type> times;
  // An executable changes when it is built anew, and not with its sources.
  const std::vector<Recording::File> built{{path_}};
  for (const Recording::File& file : isBuilt_ ? built : recording.files) {
    const auto time = timeOf(file.name, startedAt_);
    times[file.name] = time > startedAt_ && time <= fs::file_time_type::clock::now() ? startedAt_ : time;
  }
  watcher_.start([times](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    const auto differs = [](const auto& file) { return timeOf(file.first, file.second) != file.second; };
    while (!stop.stop_requested() && std::ranges::none_of(times, differs))
      std::condition_variable_any().wait_for(lock, stop, kLookEvery, [] { return false; });
    return Done{};
  });
}

void ProgramSession::take(RecordedProgram recorded) {
  // Something else has been opened while the program ran again.
  if (shownAt_ && shownAt_ != workspace_.openings()) return;
  watch(*recorded.scene.recording);
  notBuilt_.reset();
  if (recorded.scene.recording->ending.reason == Ending::Reason::NotBuilt && isOnShow() && !shown_.steps.empty()) {
    notBuilt_ = std::move(recorded.scene);
    return;
  }
  run_ = std::move(recorded.run);
  show(std::move(recorded.scene));
}

// A new run of the program on show keeps the user's place. Anything else opens like a file.
void ProgramSession::show(Scene scene) {
  const bool isRefresh = isOnShow();
  const Scene& open = workspace_.document().scene();
  // Widths are kept from run to run, so they are no change that could be lost.
  shown_.widths = open.widths;
  const bool losesNothing = isRefresh && open == shown_;
  if (isRefresh) scene.widths = open.widths;
  const Tab tab = isRefresh ? workspace_.tab() : Workspace::tabFor(scene);
  const auto replace = [this, isRefresh, scene = std::move(scene)] {
    const bool keepsStep = isRefresh && showRunInPlace(workspace_, scene);
    if (!isRefresh) workspace_.open(Document(scene));
    shown_ = scene;
    shownAt_ = workspace_.openings();
    seeksFinding_ = !keepsStep;
  };
  if (losesNothing) return replace();
  files_.afterSecuring(tab, replace);
}

void ProgramSession::showProgress() {
  // The user can go on reading and typing while the program is built again.
  const bool isNeeded = !isEditable() || input_->isAsked() || !progress_.glance().text.empty();
  if (!isNeeded || hasDialog() || isCoveredByPopup()) return;
  const auto drawProgress = [this] {
    const bool isAsked = input_->isAsked();
    wrappedText(tr(isAsked ? "input.asked" : "running.progress_text"), theme().muted);
    ImGui::Spacing();
    if (isAsked) input_->draw();
    if (const LaunchProgress::Glance progress = progress_.glance(); !isAsked && !progress.text.empty()) {
      drawProgressBar(progress, nextCorner(), freeWidth());
      ImGui::Dummy({0, kProgressHeight});
    }
    if (cancelButton("running.stop")) stopping_.request_stop();
    return recorder_.isIdle();
  };
  showDialog({tr("running.progress", excerpt(fs::path(path_).filename().string())), drawProgress, 440});
}

void ProgramSession::catchUp(const Subject* subject) {
  if (auto answer = recorder_.take(); answer && *answer) {
    take(std::move(**answer));
  } else if (answer) {
    if (!stopping_.stop_requested())
      workspace_.notify({tr("notice.not_opened", withoutControlCharacters(path_), answer->error())});
    if (isOnShow()) watch(*shown_.recording);
  }
  // The permission ends when something else takes the program's place.
  if (watcher_.take() && shownAt_ == workspace_.openings()) record();
  // Unlike a letter, this key also works in the editor.
  if (ImGui::IsKeyPressed(ImGuiKey_F9, false) && !hasDialog()) saveAndRun();
  if (!recorder_.isIdle()) showProgress();

  // A program opens at its first warning or error, which is known only once its scene has run.
  if (!seeksFinding_ || subject == nullptr || !workspace_.isShownBy(*subject)) return;
  seeksFinding_ = false;
  const std::vector<Finding>& findings = subject->diagnosis->findings;
  const auto first =
      std::ranges::find_if(findings, [](const Finding& each) { return each.severity != Severity::Note && each.step; });
  if (first != findings.end()) workspace_.showStep(first->step.value_or(0));
}

}  // namespace pitchlab
