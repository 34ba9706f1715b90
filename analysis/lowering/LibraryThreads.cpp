// Models of threads, futures and locks. A thread and a future begin with a thread's handle.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

/// Of the address of a future's result, and of the flag that says a unique_lock holds its mutex.
constexpr int64_t SecondWord = 8;
/// std::launch::deferred
constexpr int64_t Deferred = 2;

class Threads : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lower() {
    switch (call.kind) {
    case Standard::CallOnce:
      return callOnce();
    case Standard::Async:
      return async();
    case Standard::LockGuard:
      return guard();
    case Standard::UniqueLock:
      return uniqueLock();
    case Standard::Mutex:
    case Standard::OnceFlag:
      if (call.form == LibraryCall::Constructor)
        return emit.zero(self(), call.type);
      return is({"lock", "unlock"}) ? emit.lock(is({"lock"}) ? +1 : -1, expression(call.object))
                                    : None;
    default:
      return handle();
    }
  }

private:
  NodeId callOnce() {
    const auto held = holdFrom(0);
    const NodeId flag = expression(held[0]);
    const NodeId once = emit.sequence(
        {invoke(held[1], ArrayRef(held).drop_front(2)), emit.store(flag, emit.constant(1), Int32)});
    return done(emit.locked(emit.branch(
        emit.binary(Operator::Equal, Int32, emit.load(flag, Int32), emit.constant(0)), once)));
  }

  /// The thread works on copies of its arguments. Gives its handle.
  NodeId start(size_t firstArgument, NodeId resultAddress = None, QualType result = {}) {
    llvm::SmallVector<Expr *> copies;
    Steps ends(emit);
    for (Expr *each : holdFrom(firstArgument)) {
      const QualType type = context.getSignatureParameterType(each->getType());
      const NodeId copy = emit.temporary(type);
      steps.add(construct(copy, type, each));
      ends.add(destroy(body, copy, type));
      copies.push_back(xvalue(copy, type));
    }
    const NodeId work = invoke(copies[0], ArrayRef(copies).drop_front(), resultAddress, result);
    return emit.thread(Team::NewThread, emit.sequence({work, ends.then()}), location);
  }

  NodeId async() {
    const bool hasPolicy = call.arguments[0]->getType()->isEnumeralType();
    if (const NodeId policy = hasPolicy ? fold(body, *call.arguments[0]) : None;
        policy && emit[policy].value == Deferred)
      return None;
    const QualType result = typeArguments(call.result)[0];
    const NodeId kept = steps.keep(emit.allocate(result->isVoidType() ? context.LongTy : result,
                                                 emit.constant(1), Start::Unknown, location));
    steps.add(emit.store(call.destination, start(hasPolicy, kept, result)));
    return done(emit.store(emit.field(call.destination, SecondWord), kept));
  }

  NodeId join() { return emit.intrinsic(Intrinsic::Join, emit.load(self()), {}, location); }
  NodeId forget() { return emit.store(self(), emit.constant(0)); }

  NodeId handle() {
    const bool joinsAtEnd = call.kind != Standard::Thread;
    if (call.form == LibraryCall::Destructor)
      return done(joinsAtEnd ? join() : None);
    if (takesOwnType() && (call.form == LibraryCall::Constructor || is({"operator="}))) {
      self();
      const NodeId other = addressOf(0);
      steps.add(is({"operator="}) && joinsAtEnd ? join() : None);
      steps.add(move(self(), other, call.type));
      return done(self());
    }
    if (call.form == LibraryCall::Constructor) {
      steps.add(emit.zero(self(), call.type));
      return done(given() ? emit.store(self(), start(0)) : None);
    }
    if (is({"joinable", "valid"}))
      return done(emit.binary(Operator::NotEqual, Address, emit.load(self()), emit.constant(0)));
    if (!is({"join", "detach", "wait", "get"}))
      return None;
    self();
    steps.add(is({"detach"}) ? None : join());
    steps.add(is({"wait"}) ? None : forget());
    if (call.result->isVoidType())
      return done();
    const NodeId kept = emit.load(emit.field(self(), SecondWord));
    if (call.givesReference)
      return done(emit.load(kept));
    steps.add(construct(resultAddress(), call.result, xvalue(kept, call.result)));
    return doneWithResult();
  }

  bool hasTag(Standard tag) const {
    return llvm::any_of(call.arguments,
                        [&](const Expr *each) { return standardOf(each->getType()) == tag; });
  }

  NodeId guard() {
    if (call.form == LibraryCall::Destructor)
      return emit.lock(-1);
    if (call.form != LibraryCall::Constructor)
      return None;
    const auto held = holdFrom(0);
    const NodeId mutex = held.size() == 1 ? expression(held[0]) : None;
    return done(hasTag(Standard::AdoptLock) ? None : emit.lock(+1, mutex));
  }

  NodeId uniqueLock() {
    const bool isNew = call.form == LibraryCall::Constructor;
    if (isNew && takesOwnType())
      return done(move(self(), addressOf(0), call.type));
    if (call.form == LibraryCall::Method && !is({"lock", "unlock"}))
      return None;
    const NodeId owns = emit.field(self(), SecondWord);
    if (call.form == LibraryCall::Destructor)
      return done(emit.branch(emit.load(owns, Bool), emit.lock(-1)));
    const auto held = holdFrom(0);
    const bool holds = isNew ? given() && !hasTag(Standard::DeferLock) : is({"lock"});
    if (!isNew || (holds && !hasTag(Standard::AdoptLock)))
      steps.add(emit.lock(holds ? +1 : -1, isNew ? expression(held[0]) : None));
    return done(emit.store(owns, emit.constant(holds), Bool));
  }
};

} // namespace

NodeId modelThreads(Body &body, const LibraryCall &call) { return Threads(body, call).lower(); }

} // namespace cuconst::lowering
