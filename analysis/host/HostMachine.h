// The host's memory: its globals, and what code that we cannot see may do to it.
#pragma once

#include "analysis/host/HostContext.h"
#include "analysis/machine/Machine.h"

namespace cuconst {

/// All the bytes that an access of that size may touch at this offset.
Bytes bytesAt(const Number &offset, std::optional<int64_t> size);

class HostMachine : public Machine {
public:
  using Machine::atomFor;
  using Machine::casesOf;
  using Machine::clobber;
  using Machine::compare;
  using Machine::conditions;
  using Machine::contents;
  using Machine::forEachCase;
  using Machine::forEachReachable;
  using Machine::freshTerm;
  using Machine::isWidening;
  using Machine::pointerTo;
  using Machine::pointsTo;
  using Machine::restrictPaths;

  Value unknown() override { return Number::uniform(freshTerm()); }
  /// A new number that real input decides.
  Value newInput(int64_t low, int64_t high);
  Condition pathCondition() const { return state.condition; }
  Value unknownBecause(ReasonId reason) { return unknownFrom({.reason = reason}); }
  Object &objectAt(const Value &pointer) { return objects[pointer.object]; }
  Object &object(ObjectId id) { return objects[id]; }
  /// The symbol whose shadow it points into, or null.
  const Symbol *shadowOf(const Value &pointer) const;
  /// The serial number of the latest decision on the present path, or 0.
  uint32_t guard() const { return state.path ? state.path->serial : 0; }
  const Build &buildAtHand() const {
    return hostContext.program.unitOf(*frame->functionRef.module).build;
  }

  /// Accesses of our own, which are no facts about the program.
  Value read(const Value &address, Scalar type);
  void write(const Value &address, Cell cell);
  void writeWord(const Value &address, const Value &value) { write(address, {0, 8, value}); }
  void copyBytes(const Value &to, const Value &from, int64_t size);
  /// What an upload from there puts into those bytes of a symbol.
  Data dataAt(const Value &address, Bytes target);
  /// What a symbol's initialiser gives it.
  Data initialDataOf(const Symbol &symbol);
  /// A word that belongs to the runtime's own state.
  Value newSetting(const Value &first);

  void escape(const Value &pointer) override;
  /// Unseen code has the argument: it may write through it now, and if it `mayKeep` it, later.
  void handOver(const Argument &argument, ReasonId reason, bool mayKeep);
  /// Unseen code runs, and may change all that it has been given so far.
  void forgetExposed();
  /// Code that we do not run may have these effects on the globals.
  void forgetGlobals(const Effects &effects, ReasonId reason);
  Value addressOf(const Symbol &variable);

  HostContext &hostContext;
  /// The call that unseen code is running in.
  Site unseenCall;
  /// Is told of memory that unseen code may have written.
  std::function<void(const Value &, ReasonId)> onForgotten;

protected:
  HostMachine(HostContext &hostContext, FunctionRef root, bool startsProgram);

  /// Runs `body` with each `thread_local` at its first value, and then puts the old ones back.
  void withNewThreadLocals(llvm::function_ref<void()> body);

  ObjectId globalObject(const Module &module, VariableId variable) override;
  Contents untouched(ObjectId object, uint64_t generation) override;
  void assume(NodeId condition, bool truth) override {
    narrow(frame->functionRef->nodes[condition], truth);
  }

  const FunctionRef root;
  /// While set, loads and stores are ours, not the program's.
  bool isQuiet = false;
  bool hasHandedOver = false;
  /// The variables that hold their first value when the run starts, unless it starts the program.
  VariableSet unwritten;

private:
  void expose(ObjectId object, ReasonId reason);
  void exposeIfShared(const Symbol &variable, ObjectId object);
  void runInitialiser(FunctionRef initialiser, ObjectId object);
  void findFirstValue(const Symbol &variable, ObjectId object);

  const bool startsProgram;
  llvm::DenseMap<const Symbol *, ObjectId> globals;
  llvm::DenseMap<ObjectId, Contents> firstValues;
};

} // namespace cuconst
