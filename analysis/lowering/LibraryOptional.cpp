// The model of std::optional: the value, followed by a flag.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

class Optional : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lower() {
    if (types.sizeOf(held) < 0)
      return None;
    if (call.form == LibraryCall::Destructor || is({"reset"}))
      return done(reset(self()));
    if (call.form != LibraryCall::Method || is({"operator=", "emplace"}))
      return replace();
    // Without a value it throws.
    if (is({"value"}))
      return done(emit.branch(isSet(self(), held), self(), emit.unknown(Address)));
    if (is({"operator*", "operator->"}))
      return done(self());
    if (is({"operator bool", "has_value"}))
      return done(isSet(self(), held));
    if (is({"operator==", "operator!="}) && kindOf(0) == Standard::NoValue)
      return done(emit.binary(is({"operator=="}) ? Operator::Equal : Operator::NotEqual, Bool,
                              isSet(self(), held), emit.constant(0)));
    if (!is({"value_or"}))
      return None;
    const NodeId own = self();
    Expr *otherwise = hold(0);
    steps.add(
        emit.branch(isSet(own, held),
                    construct(resultAddress(), held, valueIn(own, held, call.object->isXValue())),
                    construct(resultAddress(), held, otherwise)));
    return doneWithResult();
  }

private:
  NodeId flag(NodeId optional, QualType type) { return emit.field(optional, types.sizeOf(type)); }
  NodeId isSet(NodeId optional, QualType type) { return emit.load(flag(optional, type), Bool); }
  NodeId set(NodeId optional, bool isSet) {
    return emit.store(flag(optional, held), emit.constant(isSet), Bool);
  }
  Expr *valueIn(NodeId optional, QualType type, bool isMoved) {
    return isMoved ? xvalue(optional, type) : lvalue(optional, type.withConst());
  }

  NodeId reset(NodeId optional) {
    const NodeId end = destroy(body, optional, held);
    return emit.sequence(
        {end ? emit.branch(isSet(optional, held), end) : None, set(optional, false)});
  }

  NodeId replace() {
    const NodeId own = self();
    const bool makesValue = call.form == LibraryCall::Free || is({"emplace"});
    const Standard first = given() && !makesValue ? kindOf(0) : Standard::None;
    const auto arguments = holdFrom(first == Standard::InPlace);
    const auto make = [&](ArrayRef<Expr *> from) {
      return emit.sequence({construct(own, held, from), set(own, true)});
    };
    const bool exists = call.form == LibraryCall::Method;
    if (is({"operator="}) && first != Standard::NoValue && first != Standard::Optional)
      return done(emit.sequence(
          {emit.branch(isSet(own, held), assign(lvalue(own, held), arguments[0]), make(arguments)),
           own}));
    steps.add(exists ? reset(own) : set(own, false));
    if (first == Standard::Optional) {
      const NodeId other = expression(arguments[0]);
      const QualType theirs = typeArguments(arguments[0]->getType())[0];
      steps.add(emit.branch(isSet(other, theirs),
                            make(valueIn(other, theirs, arguments[0]->isXValue()))));
    } else if (makesValue || (given() && first != Standard::NoValue)) {
      steps.add(make(arguments));
    }
    return done(own);
  }

  const QualType held = typeArguments(call.form == LibraryCall::Free ? call.result : call.type)[0];
};

} // namespace

NodeId modelOptional(Body &body, const LibraryCall &call) { return Optional(body, call).lower(); }

} // namespace cuconst::lowering
