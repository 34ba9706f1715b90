#include "tool/report/Explain.h"

#include "tool/files/Embedded.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace cuconst {
namespace {

using llvm::StringRef;
using llvm::json::Object;

const Object &record() {
  static const Object parsed = [] {
    for (const EmbeddedFile &file : embeddedFiles())
      if (file.path == "runtime-checks/record.json")
        if (std::optional<llvm::json::Value> value =
                llvm::expectedToOptional(llvm::json::parse(file.contents));
            value && value->getAsObject())
          return *value->getAsObject();
    return Object();
  }();
  return parsed;
}

const Object &part(const Object &object, StringRef key) {
  static const Object none;
  const Object *found = object.getObject(key);
  return found ? *found : none;
}

/// A lesson's program begins with its nvcc line, what it shows, and the outcome that it declares.
struct Listing {
  StringRef title;
  std::string code;
};

Listing listingOf(StringRef contents) {
  Listing listing;
  for (StringRef line : llvm::split(contents.trim(), '\n'))
    if (line.consume_front("// Lesson: "))
      listing.title = line;
    else if (!line.starts_with("// Outcome: ") && !line.starts_with("// Needs: ") &&
             !line.contains("lesson.h"))
      listing.code += line.str() + "\n";
  return listing;
}

std::string outcomeOf(const Object &run) {
  if (const std::optional<StringRef> reason = run.getString("skipped"))
    return text("**Not run:** {0}.\n", *reason);
  if (run.empty())
    return "**Not run.**\n";
  return text("**{0}:** `{1}`\n", run.getString("outcome") == "no program" ? "nvcc" : "The GPU",
              run.getString("output").value_or(""));
}

std::string lessonOf(StringRef name, const std::map<StringRef, StringRef> &files) {
  std::string page;
  for (const StringRef side : {"bad", "good"}) {
    const Listing listing = listingOf(files.at((side + ".cu").str()));
    if (side == "bad")
      page += text("\n## {0}\n\nRun it from the source tree: `./dev lesson {1}`\n", listing.title,
                   name);
    page += text("\n{0}:\n\n```cuda\n{1}```\n", side == "bad" ? "Wrong" : "Right", listing.code);
    for (const auto &[file, contents] : files)
      if (file != "bad.cu" && file != "good.cu" && StringRef(listing.code).contains(file) &&
          !StringRef(page).contains("`" + file.str() + "`:"))
        page += text("\n`{0}`:\n\n```cuda\n{1}```\n", file, listingOf(contents).code);
    page += "\n" + outcomeOf(part(part(part(record(), "lessons"), name), side));
  }
  return page;
}

} // namespace

std::string explain(const Check &check) {
  std::map<StringRef, std::map<StringRef, StringRef>> lessons;
  for (auto [path, contents] : embeddedFiles())
    if (path.consume_front("runtime-checks/") && path.split('/').first == check.name)
      lessons[path.rsplit('/').first][path.rsplit('/').second] = contents;
  std::string page = text("# {0}\n\nFinds: {1}.{2}\n\n{3}\n", check.name, check.summary,
                          check.isOnByDefault ? "" : " Off by default.", check.why.trim());
  for (const auto &[name, files] : lessons)
    page += lessonOf(name, files);
  page += text("\n## Look-alikes that are fine\n\n{0}\n", check.fine.trim());
  const Object &machine = part(record(), "machine");
  return page + text("\nRecorded on an {0} with CUDA {1}.\n",
                     machine.getString("gpu").value_or("unknown GPU"),
                     machine.getString("toolkit").value_or("?"));
}

} // namespace cuconst
