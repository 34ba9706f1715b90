#include "tool/report/Explain.h"

#include "checks/CheckList.h"
#include "tool/configuration/Settings.h"
#include "tool/files/Embedded.h"
#include "tool/files/Files.h"
#include "tool/files/Writing.h"
#include "tool/report/Gaps.h"
#include "tool/report/Lessons.h"
#include "tool/report/LineDifference.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace cuconst {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral CoursePage = "runtime-checks/README.md";

std::string outcomeOf(const llvm::json::Object &run) {
  if (const std::optional<StringRef> reason = run.getString("skipped"))
    return text("**Not run:** {0}.\n", *reason);
  if (run.empty())
    return "**Not run.**\n";
  return text("**{0}:** `{1}`\n", run.getString("outcome") == "no program" ? "nvcc" : "The GPU",
              run.getString("output").value_or(""));
}

std::string sectionOf(const Lesson &lesson) {
  std::string page = text("## {0}\n\nTo get these files: `cuconst-lint --lesson {1}`\n",
                          lesson.title, lesson.path);
  std::set<StringRef> shown{"bad.cu", "good.cu"};
  for (const StringRef side : {"bad", "good"}) {
    const StringRef program = lesson.files.at((side + ".cu").str());
    page += text("\n{0}:\n\n```cuda\n{1}```\n", side == "bad" ? "Wrong" : "Right", program);
    for (const auto &[file, contents] : lesson.files)
      if (program.contains(file) && shown.insert(file).second)
        page += text("\n`{0}`:\n\n```cuda\n{1}```\n", file, contents);
    page += "\n" + outcomeOf(lesson.run(side));
  }
  return page;
}

/// The lines of one side's program, followed by those of the other files that it names.
std::vector<StringRef> linesOf(const Lesson &lesson, StringRef side) {
  const std::string main = (side + ".cu").str();
  const StringRef program = lesson.files.at(main);
  std::vector<StringRef> lines;
  llvm::append_range(lines, llvm::split(program, '\n'));
  for (const auto &[file, contents] : lesson.files)
    if (file != main && program.contains(file))
      llvm::append_range(lines, llvm::split(contents, '\n'));
  std::erase(lines, "");
  return lines;
}

std::string differenceOf(const Lesson &lesson) {
  std::vector<StringRef> bad = linesOf(lesson, "bad");
  const std::vector<StringRef> good = linesOf(lesson, "good");
  // An nvcc line that differs only in the file's name teaches nothing.
  for (auto [wrong, right] : llvm::zip(bad, good))
    if (const auto [head, tail] = wrong.split(" bad.cu"); (head + " good.cu" + tail).str() == right)
      wrong = right;
  return text("\n## {0}\n\n```diff\n{1}```\n\n- Wrong (`-`). {2}- Right (`+`). {3}\n"
              "The whole programs: `cuconst-lint --explain {4}`\n",
              lesson.title, lineDifference(bad, good), outcomeOf(lesson.run("bad")),
              outcomeOf(lesson.run("good")), lesson.path);
}

/// The cells of each row of the table in that embedded page whose heading starts with `heading`.
std::vector<std::vector<StringRef>> tableOf(StringRef page, StringRef heading) {
  const StringRef table =
      embeddedFile(page).split(("| " + heading).str()).second.split("\n\n").first;
  std::vector<std::vector<StringRef>> rows;
  for (const StringRef line : llvm::drop_begin(llvm::split(table.trim(), '\n'), 2)) {
    std::vector<StringRef> &cells = rows.emplace_back();
    for (const StringRef cell : llvm::split(line.drop_front().drop_back(), '|'))
      cells.push_back(cell.trim());
  }
  return rows;
}

/// Empty unless docs/symptoms.md has the topic as a symptom, in bold or as an error's name.
std::string explainSymptom(StringRef topic) {
  std::string causes;
  StringRef symptom;
  for (const std::vector<StringRef> &cells : tableOf("docs/symptoms.md", "Symptom")) {
    symptom = cells[0].empty() ? symptom : cells[0];
    if (!symptom.contains_insensitive(text("**{0}**", topic)) &&
        !symptom.contains_insensitive(text("`{0}`", topic)))
      continue;
    std::vector<std::string> commands;
    for (const Check *check : allChecks())
      if (cells[2].contains(text("[{0}]", check->name)))
        commands.push_back(text("`cuconst-lint --explain {0}`", check->name));
    causes += text("- {0}\n  {1}\n", cells[1],
                   commands.empty() ? cells[2].str() : llvm::join(commands, ", "));
  }
  return causes.empty() ? "" : text("# {0}\n\nLikely causes:\n\n{1}", topic, causes);
}

std::vector<const Lesson *> lessonsOfStep(llvm::ArrayRef<StringRef> row) {
  std::vector<const Lesson *> lessons;
  for (const StringRef path : llvm::split(row[1], ", "))
    for (const Lesson &lesson : allLessons())
      if (lesson.path == path)
        lessons.push_back(&lesson);
  return lessons;
}

std::vector<const Lesson *> inCourseOrder() {
  std::vector<const Lesson *> lessons;
  for (const std::vector<StringRef> &row : tableOf(CoursePage, "Step"))
    llvm::append_range(lessons, lessonsOfStep(row));
  return lessons;
}

std::string listCourse() {
  std::string page =
      "# A short course in constant memory\n\n"
      "`cuconst-lint --explain LESSON` shows a lesson, and `--lesson LESSON` writes its files.\n"
      "Each needs nvcc and one GPU, unless it says more.\n";
  for (const std::vector<StringRef> &cells : tableOf(CoursePage, "Step")) {
    page += text("\n## {0}\n\n", cells[0]);
    for (const Lesson *lesson : lessonsOfStep(cells))
      page += text("- {0}: {1}{2}\n", lesson->path, lesson->title,
                   lesson->needs.empty() ? "" : text(" (needs {0})", lesson->needs));
  }
  return page;
}

std::string footer() {
  return text("\nRecorded on an {0} with CUDA {1}.\n",
              recordedMachine().getString("gpu").value_or("unknown GPU"),
              recordedMachine().getString("toolkit").value_or("?"));
}

/// By "check/lesson" or "lesson"; a check's name stands for its first.
llvm::Expected<const Lesson &> findLesson(StringRef topic) {
  std::vector<StringRef> paths;
  for (const Lesson &lesson : allLessons()) {
    if (topic == lesson.path || topic == lesson.name() || topic == lesson.check())
      return lesson;
    paths.push_back(lesson.path);
  }
  return unknownWord("lesson", topic, paths);
}

/// The comment lines with which the program begins.
std::vector<StringRef> nvccLinesOf(const Lesson &lesson, StringRef side) {
  std::vector<StringRef> lines;
  for (const StringRef line : llvm::split(lesson.files.at((side + ".cu").str()), '\n'))
    if (line.starts_with("// nvcc "))
      lines.push_back(line.drop_front(3));
  return lines;
}

std::string databaseOf(llvm::ArrayRef<StringRef> commands) {
  llvm::json::Array entries;
  for (const StringRef command : commands)
    for (const StringRef word : llvm::split(command, ' '))
      if (word.ends_with(".cu"))
        entries.push_back(
            llvm::json::Object{{"directory", "."}, {"file", word}, {"command", command}});
  return text("{0:2}\n", llvm::json::Value(std::move(entries)));
}

/// A program with libraries is linted through a database, which says what each is made of.
std::string commandsFor(const Lesson &lesson, StringRef side) {
  const std::vector<StringRef> commands = nvccLinesOf(lesson, side);
  std::string sources;
  std::string flags;
  for (const StringRef command : commands)
    for (const StringRef word : llvm::drop_begin(llvm::split(command, ' ')))
      (word.ends_with(".cu") ? sources : flags) += " " + word.str();
  const Check *check = findCheck(lesson.check());
  const std::string enable = check && !check->isOnByDefault ? " --checks " + check->name.str() : "";
  return text("  cuconst-lint{0}{1}\n  {2} && ./a.out\n", enable,
              commands.size() > 1 ? text(" -p {0}.json{1}", side, sources)
                                  : sources + " --" + flags,
              llvm::join(commands, "\n  "));
}

} // namespace

std::string explain(const Check &check, Detail detail) {
  std::string page = text("# {0}\n\nFinds: {1}.{2}\n\n{3}\n", check.name, check.summary,
                          check.isOnByDefault ? "" : " Off by default.", check.why.trim());
  std::string others;
  bool isFirst = true;
  for (const Lesson *lesson : inCourseOrder()) {
    if (lesson->check() != check.name)
      continue;
    if (std::exchange(isFirst, false) || detail == Detail::Whole)
      page += differenceOf(*lesson);
    else
      others += text("- {0}: {1}\n", lesson->path, lesson->title);
  }
  if (detail == Detail::Whole)
    return page + text("\n## Look-alikes that are fine\n\n{0}\n", check.fine.trim()) + footer();
  return page + (others.empty() ? "" : "\n## Other lessons\n\n" + others) +
         text("\nEvery lesson, and similar code that is correct: `cuconst-lint --explain {0} "
              "--verbose`\n",
              check.name);
}

llvm::Expected<std::string> explainTopic(StringRef topic, Detail detail) {
  topic.consume_front("cuconst-");
  if (const Check *check = findCheck(topic))
    return explain(*check, detail);
  if (topic == "course")
    return listCourse();
  if (std::string causes = explainSymptom(topic); !causes.empty())
    return causes;
  for (const GapKind &kind : GapKinds)
    if (topic == kind.name)
      return text(
          "# {0}\n\nA kind of gap: {1}. That symbol does not count as fully checked.\n\n{2}\n\n"
          "To accept the gap, write `// NOLINT({0})` on its line, or put it in the baseline.\n",
          kind.name, kind.summary, kind.fix);
  if (!topic.contains('/'))
    return unknownCheck(topic);
  llvm::Expected<const Lesson &> lesson = findLesson(topic);
  if (!lesson)
    return lesson.takeError();
  return sectionOf(*lesson) + footer();
}

llvm::Expected<std::string> writeLesson(StringRef path) {
  llvm::Expected<const Lesson &> lesson = findLesson(path);
  if (!lesson)
    return lesson.takeError();
  const std::string folder = joinPath(currentFolder(), lesson->name());
  if (const std::error_code error =
          llvm::sys::fs::create_directory(folder, /*IgnoreExisting=*/false))
    return failure("cannot make the folder {0}: {1}", lesson->name(), error.message());
  for (const auto &[name, contents] : lesson->files)
    if (llvm::Error error = writeFile(joinPath(folder, name), contents))
      return error;
  for (const StringRef side : {"bad", "good"})
    if (const std::vector<StringRef> commands = nvccLinesOf(*lesson, side); commands.size() > 1)
      if (llvm::Error error = writeFile(text("{0}/{1}.json", folder, side), databaseOf(commands)))
        return error;
  return text(
      "{0}\n\n  cd {1}\n\nLint and run the wrong program:\n\n{2}\nand the right one:\n\n{3}",
      lesson->title, lesson->name(), commandsFor(*lesson, "bad"), commandsFor(*lesson, "good"));
}

} // namespace cuconst
