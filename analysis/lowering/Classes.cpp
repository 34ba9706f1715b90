// Works out what a class's vtables would say.
#include "analysis/lowering/Tables.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

struct Subobject {
  const CXXRecordDecl *record = nullptr;
  int64_t offset = 0;
  /// The subobject that has it as a direct base; null for the whole and for a virtual base.
  const Subobject *derived = nullptr;
};

class Hierarchy {
public:
  Hierarchy(Tables &tables, const CXXRecordDecl &whole) : tables(tables), whole(whole) {}

  Class describe() {
    Class made{.key = keyOf(whole)};
    add({&whole});
    for (const CXXBaseSpecifier &base : whole.vbases()) {
      const CXXRecordDecl *record = classOf(base.getType());
      if (!record)
        continue;
      const int64_t offset =
          tables.context.getASTRecordLayout(&whole).getVBaseClassOffset(record).getQuantity();
      made.virtualBases.push_back({keyOf(*record), offset});
      add({record, offset});
    }
    for (const Subobject &part : subobjects) {
      if (!llvm::is_contained(made.parts, part.offset))
        made.parts.push_back(part.offset);
      // Naming a function can declare more members.
      for (const CXXMethodDecl *method : llvm::to_vector(part.record->methods()))
        if (method->isVirtual())
          addOverride(made, part, *method);
    }
    return made;
  }

private:
  void add(Subobject part) {
    if (!part.record->isDynamicClass())
      return;
    const Subobject &added = subobjects.emplace_back(part);
    for (const CXXBaseSpecifier &base : part.record->bases())
      if (const CXXRecordDecl *record = classOf(base.getType()); record && !base.isVirtual())
        add({record, part.offset + tables.types.offsetOf(record, part.record).value_or(0), &added});
  }

  /// Of the classes that contain `part`, the most derived that overrides the method decides.
  void addOverride(Class &made, const Subobject &part, const CXXMethodDecl &method) {
    const Subobject *owner = &part;
    const CXXMethodDecl *target = &method;
    const auto consider = [&](const Subobject &candidate) {
      if (const CXXMethodDecl *found =
              method.getCorrespondingMethodDeclaredInClass(candidate.record)) {
        owner = &candidate;
        target = found;
      }
    };
    const Subobject *root = &part;
    for (; root->derived; root = root->derived)
      consider(*root->derived);
    for (const Subobject &other : subobjects)
      if (other.record->isVirtuallyDerivedFrom(root->record) &&
          other.record->isDerivedFrom(owner->record))
        consider(other);
    if (!target->isPureVirtual() && !target->isDeleted())
      made.overrides.push_back(
          {keyOf(method), part.offset, tables.declarations.function(*target), owner->offset});
  }

  Tables &tables;
  const CXXRecordDecl &whole;
  std::deque<Subobject> subobjects;
};

} // namespace

Class describeClass(Tables &tables, const CXXRecordDecl &record) {
  return Hierarchy(tables, record).describe();
}

} // namespace cuconst::lowering
