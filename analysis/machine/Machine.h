// Runs lowered code on abstract values, following both sides of a branch that it cannot decide.
// HostRun and WarpRun supply what differs between the host and a warp.
#pragma once

#include "analysis/machine/Memory.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>

namespace cuconst {

/// A branch that was not decided, or that parted the lanes, and the side that a path took.
struct Decision {
  const Decision *parent = nullptr;
  Id serial = 0;
  Number condition;
  bool truth = false;
  /// The number of decisions on the path that lanes alone do not settle.
  unsigned doubts = 0;
  bool isUnseen = false;
  /// The other side left by a jump or did not return, so this is the way on.
  bool isWayOn = false;
};

struct Object {
  enum Kind : uint8_t {
    Local,
    Global,
    String,
    Code,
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
  /// Code that we cannot see may change it at any time.
  bool hasEscaped = false;
  /// Host memory that cudaHostRegister has pinned.
  bool isRegistered = false;
  /// For allocations: identifies the number of elements. For streams: their flags.
  uint64_t detail = 0;
};

class Machine {
public:
  virtual ~Machine() = default;

protected:
  struct Argument {
    Value value;
    Site site;
    const Type *type = nullptr;
    Passing passing = Passing::Writable;
  };
  struct Call {
    Routine callee;
    Site site;
    Site statement;
    Scalar type;
    std::vector<Argument> arguments;
  };
  struct State {
    bool isLive = true;
    Active active;
    const Decision *path = nullptr;
    Memory locals;
    /// Globals and outside objects. Those that are absent hold what `generation` implies.
    Memory globals;
    /// 0 while globals hold their first values.
    uint64_t generation = 0;
  };
  struct Limits {
    /// Steps after which calls are no longer followed and loops no longer unrolled.
    uint64_t steps = 0;
    uint64_t stepsInLoop = 0;
    unsigned trips = 0;
    unsigned doubtfulTrips = 0;
  };

  explicit Machine(Limits limits) : limits(limits) {}

  /// A value about which nothing is known.
  virtual Value unknown() = 0;
  virtual Id globalObject(const Module &module, Id variable) = 0;
  /// What an object holds that this run has not written.
  virtual Contents untouched(Id object, uint64_t generation) = 0;
  virtual Value call(const Call &call) = 0;
  virtual void launch(const Call &) {}
  /// How many operands of a sequence, from this one on, the run has chosen to do without.
  virtual size_t omit(const Id &) { return 0; }
  virtual Value intrinsic(const Node &, llvm::ArrayRef<Value>) { return unknown(); }
  /// These see every access, and return true or a value if it is not to tracked memory.
  virtual std::optional<Value> intercept(const Value &address, int64_t size, Scalar, Site) = 0;
  virtual bool interceptWrite(const Value &address, int64_t size, const Value &, Site) = 0;
  /// A pointer was given to code or memory that we cannot see.
  virtual void escape(const Value &pointer) = 0;

  /// Runs the callee's body.
  Value enter(const Call &call);
  bool canEnter(const Function &function) const;
  bool isTired() const { return steps > limits.steps; }
  /// Ends the run, as if its budget were long spent.
  void giveUp() { limits.steps = 0; }
  /// The result of a library function that is known to be pure arithmetic.
  std::optional<Value> calculate(const Call &call);

  Value load(const Value &address, Scalar type, Site site);
  Value loadFrom(const Contents &held, const Value &address, int64_t size);
  void store(const Value &address, Cell cell, Site site);
  void copy(const Value &to, const Value &from, int64_t size, Site site);
  const Contents &contents(Id object);
  /// Forgets what the pointer's object holds from the pointer on, and likewise for the pointers
  /// that it held.
  void clobber(const Value &pointer, int64_t size = Unbounded);
  /// Calls `visit` for each pointer that can be reached from `value`, itself included.
  void forEachReachable(const Value &value, llvm::function_ref<void(const Value &)> visit);
  Value pointerTo(Object object, Site origin);
  Value pointerTo(Id object, Site origin) const;
  Value localAddress(Id local, Site site);
  uint64_t freshTerm() { return combine(0x5eed, ++terms); }

  struct Label {
    Id label = 0;
    const Decision *entry = nullptr;
    std::optional<State> waiting;
  };
  struct Frame {
    Routine routine;
    Frame *caller = nullptr;
    Id serial = 0;
    unsigned depth = 0;
    std::vector<Id> locals;
    std::vector<Label> labels;
    /// The outermost label that a jump has aimed at since the current construct began.
    size_t outermostJump = SIZE_MAX;
  };

  Limits limits;
  State state;
  Frame *frame = nullptr;
  std::deque<Object> objects{1};
  std::deque<Decision> decisions;
  uint64_t steps = 0;
  Id frames = 0;
  unsigned loops = 0;
  /// The number of enclosing loops in a trip that may never happen.
  unsigned doubtfulLoops = 0;

private:
  Value evaluate(Id id);
  Value evaluateSequence(llvm::ArrayRef<Id> operands);
  /// The commonest operations, which work on their first operand in place.
  Value evaluateUnary(const Node &node, Id operand);
  Value evaluatePair(const Node &node, Id first, Id second);
  Value evaluateOperation(const Node &node, llvm::ArrayRef<Id> operands);
  Value evaluateCall(const Node &node, llvm::ArrayRef<Id> operands);
  Value evaluateIf(llvm::ArrayRef<Id> operands);
  void evaluateLoop(Id body);
  void evaluateScope(Id label, Id body);
  void jump(Id label);

  Value binary(const Node &node, const Value &a, const Value &b);
  void advance(const Node &node, Value &base, const Value &index);
  Value allocate(const Type &type, const Value &count, bool isInitialised, Site site);
  /// The elements that a container is known to own; not a pointer if none are.
  Value ownedBy(const Value &container);
  Value storageOf(const Value &container, const Type &element, Site site);
  Contents &editContents(Id object);
  bool isGlobal(Id object) const;

  Decision *decide(const Decision *parent, const Number &condition, bool truth);
  using ValueMerger = llvm::function_ref<Value(const Value &, const Value &, uint64_t cell)>;
  State mergeMemory(const State &a, const State &b, ValueMerger merger);
  Value choose(const Value &condition, const Value &a, const Value &b);
  State mergePaths(const State &a, const State &b, const Decision *entry);
  bool widenState(const State &head, uint64_t name, unsigned round);

  Contents scratch;
  uint64_t terms = 0;
  unsigned wideningLoops = 0;
};

} // namespace cuconst
