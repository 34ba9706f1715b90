#include "tool/report/Lessons.h"

#include "tool/files/Embedded.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {
namespace {

using llvm::StringRef;
using llvm::json::Object;

constexpr llvm::StringLiteral Folder = "runtime-checks/";

StringRef embedded(StringRef name) { return embeddedFile((Folder + name).str()); }

const Object &record() {
  static const llvm::json::Value parsed =
      llvm::cantFail(llvm::json::parse(embedded("record.json")));
  return *parsed.getAsObject();
}

const Object &part(const Object &object, StringRef key) {
  static const Object none;
  const Object *found = object.getObject(key);
  return found ? *found : none;
}

/// The part of lesson.h that one program needs. The definitions go to the program's end, so that
/// its own code comes first. In lesson.h, blank lines part the functions, and each has a comment.
struct Support {
  std::string declarations;
  std::string definitions;
};

Support supportFor(StringRef program) {
  Support support;
  for (const StringRef block : llvm::split(embedded("lesson.h").trim(), "\n\n")) {
    if (block.starts_with("#include"))
      support.declarations += block.str() + "\n";
    if (!block.starts_with("///"))
      continue;
    StringRef function = block;
    while (function.starts_with("///"))
      function = function.split('\n').second;
    const StringRef head = function.split(" {").first;
    const StringRef untilName = head.split('(').first;
    if (program.contains(untilName.substr(untilName.find_last_of(" *&") + 1).str() + "(")) {
      support.declarations += head.str() + ";\n";
      support.definitions += "\n" + block.str() + "\n";
    }
  }
  return support;
}

/// A program begins with its nvcc line, what it shows, and the outcome that it declares.
void addFile(StringRef name, StringRef contents, Lesson &lesson) {
  std::string &code = lesson.files[name];
  Support support;
  lesson.needs = std::max(lesson.needs, contents.split("// Needs: ").second.split('\n').first);
  for (StringRef line : llvm::split(contents.trim(), '\n'))
    if (line.consume_front("// Lesson: ")) {
      lesson.title = line;
    } else if (line.starts_with("#include") && line.contains("lesson.h")) {
      support = supportFor(contents);
      code += support.declarations;
    } else if (!line.starts_with("// Outcome: ")) {
      code += line.str() + "\n";
    }
  code += support.definitions;
}

} // namespace

const Object &Lesson::run(StringRef side) const {
  return part(part(part(record(), "lessons"), path), side);
}

llvm::ArrayRef<Lesson> allLessons() {
  static const std::vector<Lesson> lessons = [] {
    std::vector<Lesson> found;
    for (auto [path, contents] : embeddedFiles()) {
      if (!path.consume_front(Folder) || path.count('/') != 2)
        continue;
      const auto [folder, name] = path.rsplit('/');
      if (found.empty() || found.back().path != folder)
        found.push_back({folder});
      addFile(name, contents, found.back());
    }
    return found;
  }();
  return lessons;
}

const Object &recordedMachine() { return part(record(), "machine"); }

} // namespace cuconst
