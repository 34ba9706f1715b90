#include "analysis/findings/Finding.h"

#include <algorithm>

namespace cuconst {

Finding &Finding::note(const Location &place, std::string text) {
  Note added{place, std::move(text)};
  if (place && std::ranges::find(notes, added) == notes.end())
    notes.push_back(std::move(added));
  return *this;
}

Finding &Finding::warning() {
  severity = Severity::Warning;
  return *this;
}

Finding &Finding::assuming(const Note &assumption) {
  return assumption.where ? warning().note(assumption.where, assumption.message) : *this;
}

Finding &Finding::addFix(const std::vector<std::optional<Edit>> &edits) {
  std::vector<Edit> all;
  for (const std::optional<Edit> &edit : edits) {
    if (!edit)
      return *this;
    all.push_back(*edit);
  }
  fix = std::move(all);
  return *this;
}

} // namespace cuconst
