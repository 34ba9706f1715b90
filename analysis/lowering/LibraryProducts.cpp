// Models of the classes that hold one value of each of several types: std::pair, std::tuple and the
// result of std::bind.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

struct Element {
  QualType type;
  int64_t offset = 0;
};
using Elements = llvm::SmallVector<Element>;

class Product : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lower() {
    if (call.kind == Standard::Get)
      return get();
    if (call.kind == Standard::Apply)
      return apply();
    const std::optional<Elements> own =
        elementsOf(call.form == LibraryCall::Free ? call.result : call.type);
    if (!own)
      return None;
    if (call.form == LibraryCall::Destructor) {
      for (const Element &each : llvm::reverse(*own))
        steps.add(destroy(body, emit.field(self(), each.offset), each.type));
      return done();
    }
    if (call.kind == Standard::Binder && is({"operator()"}))
      return callBound(*own);
    return call.form != LibraryCall::Method || is({"operator="}) ? fill(*own) : None;
  }

private:
  /// A pair has its real members. The others are packed last to first, which fits as that is how
  /// the library packs them.
  std::optional<Elements> elementsOf(QualType product) {
    const Standard kind = standardOf(product);
    const CXXRecordDecl *record = synthesis.complete(product, location);
    if (!record || !llvm::is_contained({Standard::Pair, Standard::Tuple, Standard::Binder}, kind))
      return std::nullopt;
    Elements all;
    if (kind == Standard::Pair) {
      for (const FieldDecl *member : record->fields())
        all.push_back({member->getType(), *types.offsetOf(*member)});
      return all.size() == 2 ? std::optional(all) : std::nullopt;
    }
    auto listed = typeArguments(product);
    if (kind == Standard::Binder) {
      const auto *signature = listed[0]->castAs<FunctionProtoType>();
      listed = {signature->getReturnType()};
      llvm::append_range(listed, signature->param_types());
    }
    for (const QualType type : listed)
      all.push_back({type});
    int64_t end = 0;
    const auto place = [&](Element &each) {
      if (const CXXRecordDecl *part = classOf(each.type); part && part->isEmpty())
        return;
      each.offset = static_cast<int64_t>(llvm::alignTo(end, types.alignmentOf(each.type)));
      end = each.offset + types.sizeOf(each.type);
    };
    const bool startsWithTarget = kind == Standard::Binder;
    if (startsWithTarget)
      place(all[0]);
    llvm::for_each(llvm::reverse(llvm::drop_begin(all, startsWithTarget)), place);
    return end <= types.sizeOf(product) ? std::optional(all) : std::nullopt;
  }

  /// An element of the product that `whole` stands for, as std::get gives it.
  Expr *select(Expr *whole, const Element &element) {
    const NodeId address = emit.field(expression(whole), element.offset);
    const bool isMoved = whole->isXValue() && !element.type->isLValueReferenceType();
    if (element.type->isReferenceType())
      return standIn(emit.load(address), element.type.getNonReferenceType(),
                     isMoved ? VK_XValue : VK_LValue);
    return standIn(address,
                   whole->getType().isConstQualified() ? element.type.withConst() : element.type,
                   isMoved ? VK_XValue : VK_LValue);
  }

  llvm::SmallVector<Expr *> spread(Expr *whole, const Elements &elements) {
    return llvm::map_to_vector<6>(elements,
                                  [&](const Element &each) { return select(whole, each); });
  }

  NodeId get() {
    const TemplateArgumentList *asked = call.callee->getTemplateSpecializationArgs();
    if (given() != 1 || !asked)
      return None;
    const TemplateArgument &which = asked->get(0);
    const bool isByPosition = which.getKind() == TemplateArgument::Integral;
    if (kindOf(0) == Standard::Array && isByPosition)
      return emit.index(value(0), emit.constant(which.getAsIntegral().getExtValue()), call.result);
    const std::optional<Elements> elements = elementsOf(call.arguments[0]->getType());
    if (!elements)
      return None;
    const Element *found = isByPosition
                               ? &(*elements)[which.getAsIntegral().getZExtValue()]
                               : llvm::find_if(*elements, [&](const Element &each) {
                                   return context.hasSameType(each.type, which.getAsType());
                                 });
    return done(expression(select(hold(0), *found)));
  }

  NodeId apply() {
    const std::optional<Elements> elements = elementsOf(call.arguments[1]->getType());
    if (!elements)
      return None;
    const auto held = holdFrom(0);
    steps.add(invoke(held[0], spread(held[1], *elements), resultAddress(), resultType()));
    return doneWithResult();
  }

  NodeId fill(const Elements &own) {
    const bool mayConvert = call.form != LibraryCall::Free && given() == 1;
    const std::optional<Elements> theirs =
        mayConvert ? elementsOf(call.arguments[0]->getType()) : std::nullopt;
    const bool isCopy = theirs && theirs->size() == own.size() &&
                        !context.hasSameUnqualifiedType(own[0].type.getNonReferenceType(),
                                                        call.arguments[0]->getType());
    if (given() && !isCopy && given() != own.size())
      return None;
    const NodeId target = self();
    const auto sources = isCopy ? spread(hold(0), *theirs) : holdFrom(0);
    for (const auto &[position, each] : llvm::enumerate(own))
      if (call.form == LibraryCall::Method)
        steps.add(assign(select(lvalue(target, call.type), each), sources[position]));
      else
        steps.add(construct(emit.field(target, each.offset), each.type,
                            given() ? ArrayRef(sources[position]) : ArrayRef<Expr *>()));
    return done(target);
  }

  NodeId callBound(const Elements &own) {
    if (llvm::any_of(llvm::drop_begin(own),
                     [](const Element &each) { return standardOf(each.type) == Standard::Binder; }))
      return None;
    auto bound = spread(lvalue(self(), objectType(*call.object)), own);
    const auto held = holdFrom(0);
    for (Expr *&each : llvm::drop_begin(bound)) {
      const QualType type = each->getType();
      if (standardOf(type) == Standard::Placeholder)
        each = held[*numberArgument(type) - 1];
      else if (standardOf(type) == Standard::ReferenceWrapper)
        each = lvalue(emit.load(expression(each)), typeArguments(type)[0]);
    }
    steps.add(invoke(bound[0], ArrayRef(bound).drop_front(), resultAddress(), resultType()));
    return doneWithResult();
  }
};

} // namespace

NodeId modelProduct(Body &body, const LibraryCall &call) { return Product(body, call).lower(); }

} // namespace cuconst::lowering
