// The pieces of the web page that show code and lanes.
#pragma once

#include "tool/report/Sources.h"

namespace cuconst {

/// Any bytes as the text of an element or of a quoted attribute.
std::string html(llvm::StringRef bytes);
/// The same for a path, which a browser may then break after each folder.
std::string pathHtml(llvm::StringRef path);
/// The marked line, with so many before and after it.
void writeExcerpt(const Source &source, unsigned marked, unsigned around, llvm::raw_ostream &out);
/// The lanes in a row, each with a line to the address that it reads.
void writeLanes(llvm::ArrayRef<int64_t> lanes, llvm::raw_ostream &out);

} // namespace cuconst
