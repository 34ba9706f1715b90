// Our own JSON format. Its fields are a promise to users.
#include "tool/files/Json.h"

#include "tool/files/Files.h"
#include "tool/report/MapText.h"
#include "tool/report/Report.h"

namespace cuconst {

using llvm::json::OStream;

static void writeFile(OStream &json, const Path &file) {
  json.attribute("file", validText(relativePath(file.name)));
}

static void writePlace(OStream &json, const Location &where) {
  writeFile(json, where.file);
  json.attribute("line", where.line);
  json.attribute("column", where.column);
}

static void writeWays(OStream &json, Ways ways) {
  json.attributeObject("ways", [&] {
    json.attribute("min", ways.min);
    json.attribute("max", ways.max);
  });
}

static void writeCost(OStream &json, Cost cost) {
  json.attributeObject("cost", [&] {
    json.attribute("min", cost.min);
    json.attribute("max", cost.max);
  });
}

static void writeObjects(OStream &json, llvm::StringRef key, const auto &items, const auto &write) {
  json.attributeArray(key, [&] {
    for (const auto &item : items)
      json.object([&] { write(item); });
  });
}

static void writeTexts(OStream &json, llvm::StringRef key, llvm::ArrayRef<std::string> texts) {
  json.attribute(key, llvm::json::Array(llvm::map_range(texts, validText)));
}

static void writeFinding(OStream &json, const Finding &finding) {
  json.attribute("check", finding.check);
  json.attribute("severity", nameOf(finding.severity));
  writePlace(json, finding.where);
  json.attribute("message", validText(finding.message));
  json.attribute("symbol", validText(finding.symbol));
  if (finding.isObserved)
    json.attribute("observed", true);
  if (!finding.programs.empty())
    writeTexts(json, "programs", finding.programs);
  if (finding.ways)
    writeWays(json, *finding.ways);
  if (finding.cost)
    writeCost(json, *finding.cost);
  writeObjects(json, "notes", finding.notes, [&](const Note &note) {
    writePlace(json, note.where);
    json.attribute("message", validText(note.message));
  });
  writeObjects(json, "fix", finding.fix, [&](const Edit &edit) {
    writeFile(json, edit.file);
    json.attribute("offset", edit.offset);
    json.attribute("length", edit.length);
    json.attribute("text", validText(edit.text));
  });
}

static void writeGap(OStream &json, const Gap &gap, const std::set<std::string> &enabledChecks) {
  json.attribute("kind", nameOf(gap.kind));
  writePlace(json, gap.where);
  json.attribute("message", validText(gap.message));
  std::set<std::string> names;
  for (const Gap::Subject &symbol : gap.symbols)
    names.insert(validText(symbol.name));
  json.attribute("symbols", llvm::json::Array(names));
  json.attribute("checks", gap.checks.empty() ? llvm::json::Array(enabledChecks)
                                              : llvm::json::Array(gap.checks));
}

static void writeStaleEntry(OStream &json, const StaleEntry &entry) {
  writeFile(json, entry.file);
  json.attribute("check", entry.check);
  json.attribute("symbol", entry.symbol);
  json.attribute("code", entry.code);
  json.attribute("count", entry.surplus);
}

static void writeTotal(OStream &json, const UnitTotal &total) {
  writeFile(json, total.file);
  json.attribute("size", total.size);
  json.attribute("share", shareOf(total.size) / 100);
  json.attribute("relocatable", total.isRelocatable);
}

static void writeSymbol(OStream &json, const ReportedSymbol &symbol) {
  json.attribute("name", validText(symbol.name));
  json.attribute("type", validText(symbol.type));
  writePlace(json, symbol.where);
  json.attribute("size", symbol.size);
  json.attribute("share", shareOf(symbol.size) / 100);
  json.attribute("initialised", symbol.hasInitialiser);
  json.attribute("read", symbol.isRead);
  json.attribute("checked", symbol.isChecked);
  json.attributeObject("answers", [&] {
    for (const auto &[question, answer] : llvm::zip(QuestionNames, symbol.answers))
      json.attribute(question, nameOf(answer));
  });
  writeTexts(json, "requires", symbol.preconditions);
  writeObjects(json, "copies", symbol.copies, [&](const Path &unit) { writeFile(json, unit); });
  writeObjects(json, "programs", symbol.programs, [&](const MappedProgram &program) {
    json.attribute("name", validText(program.name));
    writeTexts(json, "copies", program.copies);
  });
  writeObjects(json, "uploads", symbol.uploads,
               [&](const Location &where) { writePlace(json, where); });
  writeObjects(json, "reads", symbol.reads, [&](const MappedRead &read) {
    json.attribute("kernel", validText(read.kernel));
    writePlace(json, read.where);
    writeWays(json, read.ways.value_or(Ways{1, 32}));
    writeCost(json, read.ways ? read.cost : Cost{0, std::nullopt});
  });
}

void writeJson(const Report &report, llvm::raw_ostream &out) {
  OStream json(out, 2);
  json.object([&] {
    json.attribute("version", 1);
    writeObjects(json, "findings", report.findings,
                 [&](const Finding &finding) { writeFinding(json, finding); });
    writeObjects(json, "files", report.files, [&](const FileStatus &file) {
      writeFile(json, file.file);
      json.attribute("status", nameOf(file.status));
      json.attribute("reason", validText(file.reason()));
    });
    json.attributeObject("coverage", [&] {
      json.attribute("symbols", report.coverage.symbols);
      json.attribute("checked", report.coverage.checked);
    });
    writeObjects(json, "gaps", report.gaps,
                 [&](const Gap &gap) { writeGap(json, gap, report.settings.checks); });
    if (!report.settings.baseline.empty())
      writeObjects(json, "stale", report.stale,
                   [&](const StaleEntry &entry) { writeStaleEntry(json, entry); });
    if (report.map) {
      writeObjects(json, "symbols", report.map->symbols,
                   [&](const ReportedSymbol &symbol) { writeSymbol(json, symbol); });
      writeObjects(json, "totals", report.map->totals,
                   [&](const UnitTotal &total) { writeTotal(json, total); });
    }
  });
  out << "\n";
}

} // namespace cuconst
