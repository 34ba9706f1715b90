// Runs lowered code on abstract values, following both sides of a branch that it cannot decide.
// HostRun and WarpRun supply what differs between the host and a warp.
#pragma once

#include "analysis/machine/Memory.h"

#include "llvm/ADT/DenseMap.h"
#include <deque>
#include <map>

namespace cuconst {

/// A branch that was not decided, or that parted the lanes, and the side that a path took.
struct Decision {
  const Decision *parent = nullptr;
  uint32_t serial = 0;
  Number condition;
  bool truth = false;
  /// The number of decisions on the path that lanes alone do not settle, and of those on which
  /// lanes may differ.
  unsigned undecided = 0;
  unsigned partings = 0;
  bool isUnseen = false;
  /// Only a thin slice of the grid takes the path.
  bool isRare = false;
  /// The other side left by a jump or did not return, so this is the way on.
  bool isWayOn = false;
};

struct Object {
  enum Kind : uint8_t {
    Local,
    Global,
    String,
    Code,
    Vtable,
    Heap,
    Pinned,
    Managed,
    DeviceMemory,
    Handle,
    Parameter, ///< a kernel's, in constant memory
    Outside,   ///< whatever an unseen caller's pointer points to
  };
  Kind kind = Local;
  int64_t size = -1;
  const Type *type = nullptr;
  /// What it is declared in and as; which pointers are set depends on the kind.
  Site site;
  const std::string *name = nullptr;
  const Variable *variable = nullptr;
  const Function *function = nullptr;
  const Class *dynamicClass = nullptr;
  /// Code that we cannot see may change it at any time.
  bool hasEscaped = false;
  /// Code that we cannot see has its address, and may change it whenever that code is called.
  bool isExposed = false;
  /// Why it has escaped or is exposed, or why unseen code could find it through a global.
  ReasonId reason;
  /// Host memory that cudaHostRegister has pinned.
  bool isRegistered = false;
  /// For allocations: identifies the number of elements. For streams: their flags.
  uint64_t detail = 0;
  /// It is a local whose function has returned.
  bool hasEnded = false;
  /// It is a stream that a library's caller has passed.
  bool isCallers = false;
  /// It comes from cudaMallocAsync.
  bool isFromPool = false;

  bool isReadOnly() const {
    return kind == String || kind == Code || kind == Vtable || (variable && variable->isConst);
  }
  bool isHostAllocation() const { return kind == Heap || kind == Pinned; }
  /// What its contents depend on, whoever has changed them.
  SourceSet sources() const { return kind == Outside ? FromCaller | FromHandle : 0; }
  /// A pointer to it is surely not null. Allocations are taken to succeed.
  bool exists() const { return kind != Outside; }
};

struct Argument {
  Value value;
  Site site;
  const Type *type = nullptr;
  Passing passing = Passing::Writable;

  /// It is an object of a known size at a known place, which may be a member of a larger one.
  bool isOneObject() const {
    return type && !type->isPointer() && type->size > 0 && value.object && value.number.value();
  }
};

struct Call {
  /// Null where a pointer or a vtable that we do not know picks it.
  FunctionRef callee;
  Site site;
  Site statement;
  Scalar type;
  std::vector<Argument> arguments;
  const Node *node = nullptr;
  /// For a virtual call on an object of unknown class: the function that it names.
  FunctionRef slot;
  /// Why the callee is unknown.
  ReasonId reason;

  bool isResultDropped() const { return node && node->detail & ResultIsDropped; }
};

class Machine {
public:
  virtual ~Machine() = default;

protected:
  struct State {
    bool isLive = true;
    Active active;
    const Decision *path = nullptr;
    /// The paths that get here. Only a run with `conditions` keeps it.
    Condition condition;
    Memory locals;
    /// Globals and outside objects. Those that are absent hold what `untouched` says.
    Memory globals;
    /// Exposed objects likewise. A call of unseen code empties it, and starts a generation.
    Memory exposed;
    uint64_t generation = 0;
  };

  explicit Machine(Budget budget) : budget(budget) {}

  // What a run supplies.

  /// A value about which nothing is known.
  virtual Value unknown() = 0;
  virtual ObjectId globalObject(const Module &module, VariableId variable) = 0;
  /// What an object holds that this run has not written.
  virtual Contents untouched(ObjectId object, uint64_t generation) = 0;
  virtual Value call(const Call &call) = 0;
  virtual void launch(const Call &) {}
  /// How many operands of a sequence, from this one on, the run has chosen to do without.
  virtual size_t omit(const NodeId &) { return 0; }
  virtual Value intrinsic(const Node &, llvm::ArrayRef<Value>) { return unknown(); }
  /// These see every access, and return true or a value if it is not to tracked memory.
  virtual std::optional<Value> intercept(const Value &address, int64_t size, Scalar, Site) = 0;
  virtual bool interceptWrite(const Value &address, int64_t size, const Value &, Site) = 0;
  virtual void noteCopy(const Value & /*to*/, const Value & /*from*/, Site) {}
  /// A pointer was given to code or memory that we cannot see.
  virtual void escape(const Value &pointer) = 0;
  /// Code that did not parse names the things that these point to.
  virtual void lose(const Node &node, llvm::ArrayRef<Value> named);
  virtual Value thread(Team, Site, llvm::function_ref<void()> body) {
    body();
    return {};
  }
  /// The function that can stand for this one in a table, as one instance of a template for others.
  virtual const Function *representativeOf(const Function &function, Site) { return &function; }
  /// The run has taken one side of a branch that it could not decide.
  virtual void assume(NodeId, bool) {}
  /// The path ends here, at a call that does not return, a `throw` or a loop with no way out.
  virtual void stop(Site) {}
  /// Grows whenever the run does something that is relevant. A loop that leaves it alone costs
  /// nothing.
  virtual uint64_t progress() const { return budget.spent; }
  /// The number of uploads and resets so far.
  virtual uint64_t changesOfSymbols() const { return 0; }

  // Calls.

  /// Runs the callee's body.
  Value enter(const Call &call);
  /// It has a body, and calls are not nested too deeply.
  bool hasRoomFor(const Function &function) const;
  bool canEnter(const Function &function) const { return hasRoomFor(function) && !isOverBudget(); }
  /// Runs `work` for free if it takes at most `allowance` steps. If not, undoes it and says so.
  bool attempt(uint64_t allowance, llvm::function_ref<void()> work);
  bool isWidening() const { return wideningLoops > 0; }
  bool isOnTrial() const { return trialEnd != UINT64_MAX; }
  /// Runs each alternative from the present state, and merges what they leave. `cases`, if given,
  /// say when each is taken. `isByInput`: real input can select each.
  Value fork(size_t count, llvm::function_ref<Value(size_t)> alternative,
             llvm::ArrayRef<Case> cases = {}, bool isByInput = false);
  /// Runs `work` for each case of the value, or else once with the value itself.
  Value forEachCase(const Value &value, llvm::function_ref<Value(const Value &)> work);
  bool isOverBudget() const { return budget.isOverBudget(); }
  /// Ends the run, as if its budget were long spent.
  void giveUp() { budget.steps = 0; }
  /// The result of a library function that is known to be pure arithmetic.
  std::optional<Value> calculate(const Call &call);
  /// Code that we do not run may throw something here.
  void mayThrow(ReasonId reason, Site site);

  // Memory.

  Value load(const Value &address, Scalar type, Site site);
  /// The cell that lies exactly there, without the run's hooks seeing it.
  std::optional<Value> peek(const Value &address, int64_t size);
  /// One of the pointers in the cells of a table; nothing if they are too many, or not all
  /// pointers.
  std::optional<Value> pickPointer(llvm::ArrayRef<Cell> cells, const Number &offset, int64_t size);
  Value loadFrom(const Contents &held, const Value &address, int64_t size);
  void store(const Value &address, Cell cell, Site site);
  void copy(const Value &to, const Value &from, int64_t size, Site site);
  const Contents &contents(ObjectId object);
  Contents &editContents(ObjectId object);
  /// Forgets `size` bytes at the pointer. Without a size: its whole object, and all that can be
  /// reached from there. `cause` is what the new contents depend on.
  void clobber(const Value &pointer, int64_t size = Unbounded, const Number &cause = {});
  /// Calls `visit` for each pointer that can be reached from `value`, itself included.
  void forEachReachable(const Value &value, llvm::function_ref<void(const Value &)> visit);
  Value pointerTo(Object object, Site origin);
  Value pointerTo(ObjectId object, Site origin) const;
  Value localAddress(LocalId local, Site site);
  /// Intrinsic::Caught, MapEntry and MapAfter.
  Value exceptionAtHand();
  Value mapEntry(const Value &map, const Value &key, int64_t size);
  Value mapAfter(const Value &map, const Value &entry);

  /// Narrows the ranges of the uniform variables that a condition compares with constants.
  void narrow(const Node &condition, bool truth, unsigned depth = 0);

  // MachineConditions.cpp
  /// The paths on which the value is not zero.
  Condition conditionOf(const Value &value, Site site);
  Condition compare(Operator op, const Number &a, const Number &b, Site site);
  /// The same, with cases that say on which paths it is `a`, and on which `b`.
  Value choose(const Value &condition, const Case &a, const Case &b);
  /// The paths on which the pointer leads to that one of its alternatives.
  Condition pointsTo(const Value &pointer, const Value &alternative, Site site);
  /// The cases that the present path allows; the value itself if it has none.
  llvm::SmallVector<Case, 2> casesOf(const Value &value);
  /// Leaves out the paths that do not meet the assumption, unless those are all.
  void restrictPaths(Condition assumption);
  Atom atomFor(const Number &number, Site site) const;

  uint64_t freshTerm() { return combine(0x5eed, ++terms); }
  /// A new unknown value with the sources and the reason of `cause`.
  Value unknownFrom(const Number &cause);
  using ValueMerger = llvm::function_ref<Value(const Value &, const Value &, uint64_t cell)>;
  /// What has been allocated from `firstAfterA` on does not exist in `a`, and stays as in `b`.
  State mergeMemory(const State &a, const State &b, ValueMerger merger,
                    ObjectId firstAfterA = UINT32_MAX);

  /// The paths that have left for one place. They are merged pairwise, so that a function with
  /// n early returns takes n log n steps.
  struct Waiting {
    const Decision *entry = nullptr;
    /// Each with the number of paths that it stands for.
    llvm::SmallVector<std::pair<State, size_t>, 0> states;
    /// For a `try`: the paths on which unseen code last threw, and `progress()` at that time.
    Condition thrown = Never;
    uint64_t progress = 0;
  };

  struct Frame {
    FunctionRef functionRef;
    Frame *caller = nullptr;
    uint32_t serial = 0;
    unsigned depth = 0;
    /// The path on which it was entered.
    const Decision *entry = nullptr;
    std::vector<ObjectId> locals;
    std::vector<std::pair<LabelId, Waiting>> labels;
    /// The outermost label that a jump has aimed at since the current construct began.
    size_t outermostJump = SIZE_MAX;
  };

  Site siteOf(const Node &node) const { return {frame->functionRef.module, node.place}; }

  Budget budget;
  /// Null in a run that does not keep path conditions.
  std::shared_ptr<Conditions> conditions;
  /// The terms that stand for real input.
  llvm::DenseSet<uint64_t> inputs;

  /// A variable in a test that narrowing cannot follow counts as unseen from then on.
  bool distrustsTestedValues = true;
  State state;
  Frame *frame = nullptr;
  std::deque<Object> objects{1};
  std::deque<Decision> decisions;
  uint32_t frames = 0;
  unsigned loops = 0;
  /// The number of enclosing loops in a trip that may never happen, and of those that are being
  /// run on widened values.
  unsigned undecidedLoops = 0;
  unsigned wideningLoops = 0;

private:
  // Machine.cpp
  Value evaluate(NodeId id);
  Value evaluateSequence(llvm::ArrayRef<NodeId> operands);
  /// The commonest operations, which work on their first operand in place.
  Value evaluateUnary(const Node &node, NodeId operand);
  Value evaluatePair(const Node &node, NodeId first, NodeId second);
  Value evaluateOperation(const Node &node, llvm::ArrayRef<NodeId> operands);
  Value binary(const Node &node, const Value &a, const Value &b);
  Value binaryOnPointers(const Node &node, const Value &a, const Value &b);
  Number truthOf(const Value &pointer) const;
  void advance(const Node &node, Value &base, const Value &index);
  void convertValue(const Node &node, Value &value);
  Value addressOf(Object::Kind kind, const Node &node);

  // MachineCalls.cpp
  Value evaluateCall(const Node &node, llvm::ArrayRef<NodeId> operands);
  std::vector<Call> dispatch(const Call &named);
  Value callThrough(const Value &pointer, Call made);
  Value perform(const Call &made);

  // MachineControl.cpp
  Value evaluateIf(const Node &node, llvm::ArrayRef<NodeId> operands);
  void evaluateLoop(NodeId body, Site end);
  /// Returns whether some path would go round for ever, if no test let it out.
  bool runLoop(NodeId body, bool widensNow);
  void assumeFirstTrip();
  void evaluateScope(LabelId label, NodeId body);
  void jump(LabelId label);
  /// Moves the present path there.
  void leaveFor(Waiting &waiting);
  std::optional<State> collect(Waiting &waiting);
  Decision *decide(const Decision *parent, const Number &condition, bool truth);
  Value choose(const Value &condition, const Value &a, const Value &b);
  State mergePaths(const State &a, const State &b, const Decision *entry);
  bool widenState(const State &head, ObjectId firstInTrip, uint64_t name, unsigned round,
                  bool keepsRanges);

  // MachineConditions.cpp
  void forgetExits(Condition before, uint64_t changesBefore);
  bool hasConditions() const { return conditions && !conditions->isExhausted(); }
  /// Gives `result` these cases, or makes it the one value that they all have.
  void setCases(Value &result, llvm::ArrayRef<Case> cases);
  /// Gives `result` the cases that `operation` makes of those of its operand.
  void mapCases(Value &result, const Value &operand,
                llvm::function_ref<Value(const Value &)> operation);
  Value binaryWithCases(const Node &node, const Value &a, const Value &b);
  /// Takes out of a value what the present path rules out.
  void simplify(Value &value);

  // MachineExceptions.cpp
  Value evaluateTry(const Node &node, llvm::ArrayRef<NodeId> operands);
  void evaluateThrow(const Node &node, llvm::ArrayRef<Value> operands);
  Value catches(llvm::StringRef type);
  Value exceptionSlot();

  // MachineMemory.cpp
  Memory &memoryOf(ObjectId object);
  bool startsEmpty(ObjectId object) const;
  Value loadEach(const Value &address, Scalar type, Site site);
  void storeEach(const Value &address, const Cell &cell, Site site);

  // MachineObjects.cpp
  Value allocate(const Type &type, const Value &count, Start start, Site site);
  Value storageOf(const Value &container, const Type &element, Site site);
  Value countOf(const Value &container);
  void become(const Value &object, const Node &node);
  Value isComplete(const Value &object, llvm::StringRef key);
  Value virtualBase(const Value &object, llvm::StringRef key);
  Value entriesOf(const Value &map);

  // MachineNarrowing.cpp

  void narrowVariable(const Node &read, Operator op, int64_t limit);
  void markAsTested(const Node &expression, unsigned depth = 0);
  std::optional<Value> preview(const Node &node, unsigned depth = 0);

  /// The test at the head of the innermost loop.
  struct LoopTest {
    const Node *node = nullptr;
    bool isWidened = false;
    /// The paths that passed it on the first trip.
    std::optional<Condition> entered;
  };

  LoopTest loopTest;
  Contents scratch;
  uint64_t terms = 0;
  /// By their bodies, the steps that loops have taken without making progress.
  llvm::DenseMap<const Node *, uint64_t> idleSteps;
  /// The step at which the outermost attempt fails.
  uint64_t trialEnd = UINT64_MAX;
  /// The Op::Try that the run is in, and how many of them have a handler.
  std::vector<Waiting> catchers;
  unsigned handlers = 0;
  ObjectId exception = 0;
  /// The objects for functions, strings and vtables, so that equal addresses compare equal.
  llvm::DenseMap<const void *, ObjectId> constants;
  /// For the entries of each map, its keys in the order of their first use.
  using MapKey = std::pair<llvm::StringRef, int64_t>;
  std::map<ObjectId, std::vector<MapKey>> mapKeys;
};

} // namespace cuconst
