#include "analysis/ir/Code.h"

#include <utility>

namespace cuconst {

const Operation &describe(Op op) {
  constexpr uint32_t Many = UINT32_MAX;
  static constexpr Operation Operations[] = {
#define OPERATION(NAME, REF, FEWEST, MOST) {#NAME, Ref::Kind::REF, FEWEST, MOST},
#include "analysis/ir/Operations.def"
  };
  return Operations[static_cast<size_t>(op)];
}

Location Site::location() const {
  if (!place)
    return {};
  const Place &here = module->places[place];
  Location result{module->files[here.file], here.line, here.column, {}};
  for (PlaceId macro = here.macro; macro; macro = module->places[macro].macro)
    result.macros.push_back(
        {module->files[module->places[macro].file], module->places[macro].line});
  return result;
}

const Spelling &Site::spelling() const {
  static const Spelling blank;
  return place ? module->spellings[module->places[place].spelling] : blank;
}

const Type &Site::bareType() const {
  static const Type blank;
  return place ? module->types[spelling().bareType] : blank;
}

std::optional<Edit> Site::replace(std::string text) const {
  if (!spelling().length)
    return std::nullopt;
  return Edit{module->files[module->places[place].file], spelling().offset, spelling().length,
              std::move(text)};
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
