// Computes the equivalent of a class's vtables, so that the analysis can follow virtual calls: the
// offsets of its vtable pointers and virtual bases, and the final overrider of each virtual method.
#include "analysis/lowering/Tables.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

/// The complete object or one of its bases. `offset` is in bytes from the complete object's start.
struct Subobject {
  const CXXRecordDecl *record = nullptr;
  int64_t offset = 0;
  /// The subobject of which this is a direct base. Null for the complete object and virtual bases.
  const Subobject *derived = nullptr;
};

/// Builds the description of one class, `whole`, taken as the most derived type of an object.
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
      // A class shares its offset and vtable pointer with its primary base, so list it only once.
      if (!llvm::is_contained(made.parts, part.offset))
        made.parts.push_back(part.offset);
      // Iterate over a copy: addOverride registers the overrider, which can make Clang declare more
      // members of the class.
      for (const CXXMethodDecl *method : llvm::to_vector(part.record->methods()))
        if (method->isVirtual())
          addOverride(made, part, *method);
    }
    return made;
  }

private:
  /// Collects `part` and, recursively, its non-virtual bases, skipping classes without a vtable.
  /// Virtual bases are shared, so describe() adds each of them once.
  void add(Subobject part) {
    if (!part.record->isDynamicClass())
      return;
    const Subobject &added = subobjects.emplace_back(part);
    for (const CXXBaseSpecifier &base : part.record->bases())
      if (const CXXRecordDecl *record = classOf(base.getType()); record && !base.isVirtual())
        add({record, part.offset + tables.types.offsetOf(record, part.record).value_or(0), &added});
  }

  /// Records which function runs when `method` is called on `part`, and the offset of its `this`.
  /// That is the override in the most derived class that contains `part`:
  ///   struct A { virtual void f(); };  struct B : virtual A { void f() override; };
  ///   struct C : B {};  // f() on the A in a C runs B::f, with `this` at the B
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
    // Walk from `part` towards the derived classes, as far as the inheritance is non-virtual.
    const Subobject *root = &part;
    for (; root->derived; root = root->derived)
      consider(*root->derived);
    // If the walk ended at a virtual base, any class that shares that base may override the method.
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
  /// A deque, so that the `derived` pointers stay valid as it grows.
  std::deque<Subobject> subobjects;
};

} // namespace

Class describeClass(Tables &tables, const CXXRecordDecl &record) {
  return Hierarchy(tables, record).describe();
}

} // namespace cuconst::lowering
