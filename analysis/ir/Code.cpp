#include "analysis/ir/Code.h"

namespace cuconst {

Location Site::location() const {
  if (!place)
    return {};
  const Place &here = module->places[place];
  Location result{module->files[here.file], here.line, here.column, {}};
  for (Id macro = here.macro; macro; macro = module->places[macro].macro)
    result.macros.push_back(
        {module->files[module->places[macro].file], module->places[macro].line});
  return result;
}

std::string Site::text() const { return place ? module->strings[module->places[place].text] : ""; }

std::string Site::bareText() const {
  return place ? module->strings[module->places[place].bareText] : "";
}

std::optional<Edit> Site::replace(std::string text) const {
  if (!place || !module->places[place].length)
    return std::nullopt;
  const Place &here = module->places[place];
  return Edit{module->files[here.file], here.offset, here.length, std::move(text)};
}

std::optional<Edit> Site::insertBefore(std::string text) const {
  std::optional<Edit> edit = replace(std::move(text));
  if (edit)
    edit->length = 0;
  return edit;
}

std::optional<Edit> Site::insertAfter(std::string text) const {
  std::optional<Edit> edit = replace(std::move(text));
  if (edit)
    edit->offset += std::exchange(edit->length, 0);
  return edit;
}

} // namespace cuconst
