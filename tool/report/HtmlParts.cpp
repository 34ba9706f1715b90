#include "tool/report/HtmlParts.h"

#include "analysis/ir/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace cuconst {

std::string html(llvm::StringRef bytes) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(printable(bytes), out);
  return escaped;
}

std::string pathHtml(llvm::StringRef path) {
  return llvm::join(llvm::split(html(path), '/'), "/<wbr>");
}

void writeExcerpt(const Source &source, unsigned marked, unsigned around, llvm::raw_ostream &out) {
  out << "<pre>";
  for (unsigned line = marked - std::min(around, marked - 1);
       line <= std::min(marked + around, source.lineCount()); ++line)
    out << text(line == marked ? "<span class='number'>{0,5}  </span><mark>{1}</mark>\n"
                               : "<span class='number'>{0,5}  </span>{1}\n",
                line, html(source.line(line).take_front(400)));
  out << "</pre>\n";
}

void writeLanes(llvm::ArrayRef<int64_t> lanes, llvm::raw_ostream &out) {
  constexpr int64_t Cell = 26;
  constexpr int64_t Width = 32 * Cell;
  std::set<int64_t> addresses(lanes.begin(), lanes.end());
  addresses.erase(-1);
  const auto centre = [&](int64_t address) {
    return (2 * std::distance(addresses.begin(), addresses.find(address)) + 1) * Width / 2 /
           std::ssize(addresses);
  };
  const auto box = [](int64_t x, int y, const std::string &label, bool isIdle) {
    return text("<g class='{3}'><rect x='{0}' y='{1}' width='24' height='18' rx='3'/><text x='{4}' "
                "y='{5}'>{2}</text></g>",
                x - 12, y, label, isIdle ? "idle" : "", x, y + 13);
  };
  out << text("<figure><svg viewBox='0 0 {0} 112' role='img' aria-label='32 lanes and the {1} "
              "addresses that they read'>",
              Width, addresses.size());
  for (const auto &[lane, address] : llvm::enumerate(lanes)) {
    const int64_t x = static_cast<int64_t>(lane) * Cell + Cell / 2;
    out << box(x, 1, std::to_string(lane), address < 0);
    if (address >= 0)
      out << text("<line x1='{0}' y1='19' x2='{1}' y2='92'/>", x, centre(address));
  }
  for (const int64_t address : addresses)
    out << box(centre(address), 92, std::to_string(address), false);
  out << text("</svg><figcaption>The 32 lanes of the worst warp, and the {0} byte "
              "offsets that they read one after another.",
              addresses.size())
      << "</figcaption></figure>\n";
}

} // namespace cuconst
