// One self-contained page. It has no script, as CI services often serve artifacts without them:
// the filters are style rules.
#include "analysis/findings/Check.h"
#include "tool/files/Embedded.h"
#include "tool/files/Files.h"
#include "tool/report/HtmlParts.h"
#include "tool/report/MapText.h"
#include "tool/report/Report.h"

#include "llvm/Support/Path.h"

namespace cuconst {
namespace {

/// The rows of a table in the overview.
constexpr size_t TopRows = 5;
/// A longer list of findings starts folded.
constexpr size_t MaxUnfolded = 5;
constexpr size_t MaxNotes = 10;

/// One way to narrow the findings. Each value has a number, and each finding has the class
/// "check-3" for the third value of the filter "check".
struct Filter {
  struct Value {
    size_t number = 0;
    size_t findings = 0;
  };
  const char *name;
  std::string (*valueOf)(const Finding &);
  std::map<std::string, Value> values;
};

std::string meter(int64_t size) {
  return text(
      "<meter max='{0}' high='{1}' optimum='0' value='{2}' aria-label='share of 64 KiB'></meter>",
      ConstantBankSize, ConstantBankSize * 9 / 10, size);
}

class Page {
public:
  Page(const Report &report, llvm::raw_ostream &out) : report(report), map(*report.map), out(out) {
    for (const Finding &finding : report.findings)
      findings.push_back(&finding);
    // Wrong results come before slow ones, and of those the costliest first.
    const auto weight = [](const Finding *each) {
      return std::tuple(each->severity, !each->ways, rankOf(each->cost.value_or(Cost())));
    };
    llvm::stable_sort(findings, [&](auto *a, auto *b) { return weight(a) > weight(b); });
    for (const auto &[index, symbol] : llvm::enumerate(map.symbols))
      symbolNumbers[symbol.where] = index;
    for (const auto &[index, finding] : llvm::enumerate(findings)) {
      findingNumbers[finding->declaration].push_back(index);
      for (Filter &filter : filters)
        ++filter.values.try_emplace(filter.valueOf(*finding), filter.values.size())
              .first->second.findings;
    }
  }

  void write() {
    writeHead();
    writeCounts();
    out << "<div class='overview'>\n";
    writeBudget();
    writeCostliestReads();
    out << "</div>\n";
    writeFindings();
    writeGaps();
    writeSymbols();
    out << "</html>\n";
  }

private:
  void writeHead() {
    out << "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
           "<meta name='viewport' content='width=device-width'>\n"
           "<title>cuconst-lint</title>\n<style>\n";
    for (const EmbeddedFile &file : embeddedFiles())
      if (file.path.ends_with(".css"))
        out << file.contents;
    for (const Filter &filter : filters)
      writeRules(filter);
    out << "</style>\n<h1>cuconst-lint <small>"
        << html(llvm::sys::path::filename(report.repository)) << "</small></h1>\n";
  }

  /// A filter that is in use sets its variable to `none` on every finding, and takes that back on
  /// those with the chosen value; page.css makes `display` of the variables. A rule for each value
  /// that hides all the others would be simpler, and takes seconds with 500 findings.
  void writeRules(const Filter &filter) {
    out << text(
        "form:has([name={0}] > [class]:checked) + div > :where(.finding) {{ --{0}: none; }\n",
        filter.name);
    for (size_t number = 0; number < filter.values.size(); ++number)
      out << text("form:has(.{0}-{1}:checked) + div > .finding.{0}-{1} {{ --{0}: initial; }\n",
                  filter.name, number);
  }

  void writeCounts() {
    const auto tile = [&](const char *target, const char *style, const std::string &figure,
                          llvm::StringRef words) {
      out << text("<a href='#{0}' class='{1}'><b>{2}</b> {3}</a>\n", target, style, figure, words);
    };
    const auto count = [&](const char *target, const char *style, size_t number, const char *noun) {
      tile(target, number ? style : "", std::to_string(number),
           text("{0}{1}", noun, number == 1 ? "" : "s"));
    };
    out << "<nav>\n";
    count("findings", "error", report.count(Severity::Error), "error");
    count("findings", "warning", report.count(Severity::Warning), "warning");
    tile("symbols", "", text("{0} of {1}", report.coverage.checked, report.coverage.symbols),
         "symbols fully checked");
    count("gaps", "warning", report.gaps.size(), "gap");
    const size_t analysed = report.count(Status::Analysed);
    const size_t troubled = report.count(Status::Partial) + report.count(Status::Failed);
    tile("gaps", troubled ? "warning" : "", text("{0} of {1}", analysed, analysed + troubled),
         "units read without error");
    out << "</nav>\n";
    if (report.suppressed || report.inBaseline || report.acceptedGaps)
      out << text("<p><small>Left out: {0} suppressed, {1} in the baseline, {2}.</small></p>\n",
                  counted(report.suppressed, "finding"), report.inBaseline,
                  counted(report.acceptedGaps, "accepted gap"));
  }

  void writeBudget() {
    const auto rows = budgetOf(map);
    out << "<section><h2>The 64 KiB budget</h2>\n<table>\n";
    for (const auto &[label, size] : llvm::ArrayRef(rows).take_front(TopRows))
      out << text("<tr><td>{0}</td><td>{1}{2}</td></tr>\n", pathHtml(label), describeSize(size),
                  meter(size));
    out << "</table>\n";
    if (rows.empty())
      out << "<p>No constant data was seen.</p>\n";
    if (rows.size() > TopRows)
      out << text("<p><small>No other unit has more; {0} left out.</small></p>\n",
                  counted(rows.size() - TopRows, "unit"));
    out << "</section>\n";
  }

  void writeCostliestReads() {
    std::set<Location> reported;
    for (const Finding *finding : findings)
      if (finding->ways)
        reported.insert(finding->where);
    std::vector<std::pair<const MappedSymbol *, const MappedRead *>> reads;
    for (const MappedSymbol &symbol : map.symbols)
      for (const MappedRead &read : symbol.reads)
        if (read.ways && (read.cost != Cost() || reported.contains(read.where)))
          reads.emplace_back(&symbol, &read);
    const auto weight = [&](const MappedRead *read) {
      return std::pair(reported.contains(read->where), rankOf(read->cost));
    };
    llvm::stable_sort(
        reads, [&](const auto &a, const auto &b) { return weight(a.second) > weight(b.second); });
    out << "<section><h2>The costliest reads</h2>\n<table>\n";
    for (const auto &[symbol, read] : llvm::ArrayRef(reads).take_front(TopRows))
      out << text("<tr><td>{0} in <code>{1}</code><br><small>{2}</small></td><td>{3}</td></tr>\n",
                  symbolLink(symbol->name, symbol->where), html(read->kernel),
                  pathHtml(placeText(read->where)), describeRead(*read));
    out << "</table>\n"
        << (reads.empty() ? "<p>No read was seen to cost extra requests.</p>\n" : "")
        << "</section>\n";
  }

  void writeFilters() {
    out << "<form>\n";
    for (const Filter &filter : filters) {
      out << text("<label>{0} <select name='{0}'><option>all</option>", filter.name);
      for (const auto &[label, value] : filter.values)
        out << text("<option class='{0}-{1}'>{2} ({3})</option>", filter.name, value.number,
                    html(label), value.findings);
      out << "</select></label>\n";
    }
    out << "<input type='reset' value='Show all'>\n</form>\n";
  }

  void writeFindings() {
    out << text("<section id='findings'><h2>Findings ({0})</h2>\n", findings.size());
    if (!findings.empty())
      writeFilters();
    out << "<div>\n";
    for (const auto &[index, finding] : llvm::enumerate(findings))
      writeFinding(index, *finding);
    out << "</div><p class='shown'></p></section>\n";
  }

  void writeFinding(size_t index, const Finding &finding) {
    out << text("<details id='finding-{0}' class='finding {1}", index, nameOf(finding.severity));
    for (const Filter &filter : filters)
      out << text(" {0}-{1}", filter.name, filter.values.at(filter.valueOf(finding)).number);
    out << text("'{0}><summary><b>{1}</b> <small>{2}: {3}</small> {4}<p>{5}</p></summary>\n",
                findings.size() <= MaxUnfolded ? " open" : "", pathHtml(placeText(finding.where)),
                nameOf(finding.severity), finding.check,
                symbolLink(finding.symbol, finding.declaration), html(finding.message));
    writeExcerpt(report.sources[finding.where.file], finding.where.line, 3, out);
    if (!finding.lanes.empty())
      writeLanes(finding.lanes, out);
    for (const Note &note : llvm::ArrayRef(finding.notes).take_front(MaxNotes)) {
      out << text("<p><small>{0}</small> {1}</p>", pathHtml(placeText(note.where)),
                  html(note.message));
      writeExcerpt(report.sources[note.where.file], note.where.line, 0, out);
    }
    out << "</details>\n";
  }

  void writeGaps() {
    out << "<section id='gaps'><h2>Not checked</h2>\n<table>\n";
    size_t rows = report.gaps.size();
    for (const Gap &gap : report.gaps) {
      out << text("<tr><td>{0}<br><small>{1}</small></td><td>{2}<br>",
                  pathHtml(placeText(gap.where)), nameOf(gap.kind), html(gap.message));
      for (const Gap::Subject &symbol : gap.symbols)
        out << symbolLink(symbol.name, symbol.declaration) << " ";
      out << text("<small>{0}</small></td></tr>\n",
                  gap.checks.empty() ? "all checks" : llvm::join(gap.checks, ", "));
    }
    for (const FileStatus &file : report.files)
      if (file.status >= Status::Partial) {
        out << text("<tr><td>{0}<br><small>{1} unit</small></td><td>{2}</td></tr>\n",
                    pathHtml(relativePath(file.file.name)), nameOf(file.status),
                    html(file.reason()));
        ++rows;
      }
    out << "</table>\n"
        << (rows ? "" : "<p>No gap is open, and no unit has errors.</p>\n") << "</section>\n";
  }

  void writeSymbols() {
    out << text("<section id='symbols'><h2>Constant symbols ({0})</h2>\n<table>\n",
                map.symbols.size());
    for (const auto &[index, symbol] : llvm::enumerate(map.symbols)) {
      out << text("<tr id='symbol-{0}'><th><code>{1}</code> <small>{2}</small>{3}</th><td><dl>",
                  index, html(symbol.name), html(symbol.type), meter(symbol.size));
      for (const auto &[label, fact] : factsOf(symbol))
        out << text("<dt>{0}</dt><dd>{1}</dd>", label, html(fact));
      for (const size_t number : findingNumbers[symbol.where])
        out << text("<dt>finding</dt><dd><a href='#finding-{0}'>{1}, at {2}</a></dd>", number,
                    findings[number]->check, pathHtml(placeText(findings[number]->where)));
      out << "</dl></td></tr>\n";
    }
    out << "</table></section>\n";
  }

  /// Only the name, for a symbol that the map lacks.
  std::string symbolLink(llvm::StringRef name, const Location &declaration) const {
    const std::string code = "<code>" + html(name) + "</code>";
    const auto found = symbolNumbers.find(declaration);
    return found == symbolNumbers.end()
               ? code
               : text("<a href='#symbol-{0}'>{1}</a>", found->second, code);
  }

  const Report &report;
  const Map &map;
  llvm::raw_ostream &out;
  std::vector<const Finding *> findings;
  /// Both go by the place of a symbol's declaration.
  std::map<Location, size_t> symbolNumbers;
  std::map<Location, std::vector<size_t>> findingNumbers;
  std::array<Filter, 4> filters{
      {{"severity", [](const Finding &each) { return std::string(nameOf(each.severity)); }},
       {"check", [](const Finding &each) { return each.check; }},
       {"file", [](const Finding &each) { return relativePath(each.where.file.name); }},
       {"symbol",
        [](const Finding &each) { return each.symbol.empty() ? "(none)" : each.symbol; }}}};
};

} // namespace

void writeHtml(const Report &report, llvm::raw_ostream &out) { Page(report, out).write(); }

} // namespace cuconst
