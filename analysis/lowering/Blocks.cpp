// Lowers blocks with their labels, and switches.
//
// A label ends a Scope that holds all that stands before it in its block. The statements from a
// label to the last jump back to it become a Loop:
//
//     a; again: b; if (c) goto again; if (d) goto done; e; done: f;
//
//     Scope done { a; Scope out { Loop { Scope next { b; If c: Jump next; Jump out } } };
//                  If d: Jump done; e }; f
//
// With more labels in the loop, a local says at which of them the next trip starts.
#include "analysis/lowering/Body.h"

#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

/// A longer switch finds its case by halving.
constexpr size_t MaxCasesInTurn = 16;

struct Labelled {
  llvm::SmallVector<const Stmt *, 1> labels;
  const Stmt *statement = nullptr;
};

std::vector<Labelled> statementsOf(const Stmt *block) {
  std::vector<Labelled> all;
  const auto add = [&](const Stmt *stmt) {
    Labelled &added = all.emplace_back();
    while (isa_and_nonnull<SwitchCase, LabelStmt>(stmt)) {
      added.labels.push_back(stmt);
      const auto *label = dyn_cast<LabelStmt>(stmt);
      stmt = label ? label->getSubStmt() : cast<SwitchCase>(stmt)->getSubStmt();
    }
    added.statement = stmt;
  };
  if (const auto *compound = dyn_cast<CompoundStmt>(block))
    llvm::for_each(compound->body(), add);
  else
    add(block);
  return all;
}

void forEachGoto(const Stmt *stmt, llvm::function_ref<void(const Stmt *label)> visit) {
  if (const auto *jump = dyn_cast_or_null<GotoStmt>(stmt))
    visit(jump->getLabel()->getStmt());
  else if (stmt)
    for (const Stmt *child : stmt->children())
      forEachGoto(child, visit);
}

/// Where the part of a statement ends that runs before any statement inside it.
SourceLocation endOfHead(const Stmt &stmt) {
  if (const auto *choice = dyn_cast<IfStmt>(&stmt))
    return choice->getRParenLoc();
  if (const auto *choice = dyn_cast<SwitchStmt>(&stmt))
    return choice->getRParenLoc();
  return isa<Expr, DeclStmt, ReturnStmt>(stmt) ? stmt.getEndLoc() : stmt.getBeginLoc();
}

class Block : Part {
public:
  Block(Body &body, ArrayRef<Labelled> statements, const Stmt &owner)
      : Part(body), statements(statements), owner(owner) {}

  /// `dispatch` jumps to the cases.
  NodeId lower(NodeId dispatch, SourceLocation end, bool givesValue = false) {
    for (const auto &[index, each] : llvm::enumerate(statements))
      for (const Stmt *label : each.labels)
        if (isa<LabelStmt>(label)) {
          scopes.labels[label] = scopes.newExit();
          ahead[label] = index;
        }
    findLoop();
    steps.add(dispatch);
    for (const auto &[index, each] : llvm::enumerate(statements)) {
      for (const Stmt *label : each.labels)
        reach(label);
      if (loop && index == loop->first)
        openLoop();
      add(each.statement, givesValue && index + 1 == statements.size());
      if (loop && index == loop->last)
        closeLoop();
    }
    steps.add(recoveryUpTo(body, end));
    return steps.finish();
  }

private:
  struct Loop {
    size_t first = 0;
    size_t last = 0;
    /// The labels that are jumped back to, and the statements that they stand at.
    llvm::MapVector<const Stmt *, size_t> targets;
    LabelId next;
    NodeId start;
    NodeId before;
  };

  void findLoop() {
    if (ahead.empty())
      return;
    Loop found{.first = statements.size()};
    std::vector<std::pair<size_t, size_t>> forward;
    for (const auto &[index, each] : llvm::enumerate(statements))
      forEachGoto(each.statement, [&, from = index](const Stmt *label) {
        const auto to = ahead.find(label);
        if (to == ahead.end())
          return;
        if (to->second > from)
          return forward.push_back({from, to->second});
        found.targets.insert(*to);
        found.first = std::min(found.first, to->second);
        found.last = from;
      });
    if (found.targets.empty())
      return;
    const auto entersLoop = [&](const auto &jump) {
      return jump.first < found.first && jump.second > found.first && jump.second <= found.last;
    };
    if (llvm::any_of(forward, entersLoop))
      found.first = 0;
    for (const Labelled &each : statements.slice(found.first + 1, found.last - found.first))
      if (llvm::any_of(each.labels, llvm::IsaPred<SwitchCase>))
        return;
    found.next = emit.newLabel();
    found.start = emit.word();
    loop = std::move(found);
  }

  void reach(const Stmt *label) {
    if (const LabelId end = scopes.labels.lookup(label).label)
      steps.add(emit.scope(end, steps.takeAll()));
    scopes.labels.erase(label);
    ahead.erase(label);
    if (loop && loop->targets.contains(label))
      scopes.labels[label] = {loop->next, scopes.depth(), startAt(loop->targets[label])};
  }

  NodeId startAt(size_t index) {
    return emit.store(loop->start, emit.constant(static_cast<int64_t>(index)), Int64);
  }

  void openLoop() {
    loop->before = emit.sequence({steps.takeAll(), startAt(loop->first)});
    Steps resume(emit);
    for (const auto &[label, index] : loop->targets)
      if (index != loop->first) {
        const NodeId isNext = emit.binary(Operator::Equal, Int64, emit.load(loop->start, Int64),
                                          emit.constant(static_cast<int64_t>(index)));
        resume.add(emit.branch(isNext, emit.jump(scopes.labels[label].label)));
      }
    steps.add(resume.then());
  }

  void closeLoop() {
    const LabelId out = emit.newLabel();
    const NodeId trip = emit.scope(loop->next, emit.sequence({steps.takeAll(), emit.jump(out)}));
    const Stmt *last = statements[loop->last].statement;
    steps.add(emit.sequence({loop->before, emit.scope(out, emit.loop(trip, last->getEndLoc()))}));
    for (const auto &[label, index] : loop->targets)
      scopes.labels.erase(label);
  }

  bool admitsNeighbours(const Stmt &stmt) {
    const bool isBraced = isa<CompoundStmt>(owner) && owner.getBeginLoc().isFileID();
    const bool isOneMacro = stmt.getBeginLoc().isMacroID() && stmt.getEndLoc().isMacroID();
    return isBraced && (isa<Expr, DeclStmt>(stmt) || isOneMacro) &&
           body.tables.pragmas.before(stmt).empty();
  }

  void add(const Stmt *stmt, bool givesValue) {
    if (!stmt)
      return;
    const llvm::SaveAndRestore outer(body.position.editable);
    // Inside a macro, the statement that uses the macro stays the one to edit.
    if (stmt->getBeginLoc().isFileID() || owner.getBeginLoc().isFileID())
      body.position.editable =
          body.function.runsOnHost() && admitsNeighbours(*stmt) ? stmt : nullptr;
    steps.add(recoveryUpTo(body, endOfHead(*stmt)));
    const size_t depth = scopes.depth();
    steps.add(givesValue && isa<Expr>(stmt) ? expression(cast<Expr>(stmt))
                                            : lowerStatement(body, stmt));
    if (scopes.depth() != depth)
      for (const auto &[label, index] : ahead)
        scopes.labels[label].depth = scopes.depth();
  }

  ArrayRef<Labelled> statements;
  const Stmt &owner;
  BlockSteps steps{emit, scopes};
  /// The labels that are yet to come, and their statements.
  llvm::DenseMap<const Stmt *, size_t> ahead;
  std::optional<Loop> loop;
};

bool neverFallsThrough(const Stmt *stmt) {
  if (const auto *compound = dyn_cast_or_null<CompoundStmt>(stmt))
    return !compound->body_empty() && neverFallsThrough(compound->body_back());
  return isa_and_nonnull<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>(stmt);
}

/// A long switch is cut into sections that control does not fall out of. One balanced tree turns
/// the value into the number of a statement, and another takes that number to its section.
class Switch : Part {
public:
  Switch(Body &body, const SwitchStmt &stmt)
      : Part(body), stmt(stmt), statements(statementsOf(stmt.getBody())) {}

  NodeId lower() {
    BlockSteps whole(emit, scopes);
    whole.add(lowerStatement(body, stmt.getInit()));
    whole.add(lowerStatement(body, stmt.getConditionVariableDeclStmt()));
    const Expr &condition = *stmt.getCond();
    type = types.scalar(condition.getType()).kind ? types.scalar(condition.getType()) : Int64;
    Steps steps(emit);
    value =
        steps.keep(isOpen(condition) ? lowerOpen(body, condition) : expression(&condition), type);
    const llvm::SaveAndRestore outerBreak(scopes.breaking, scopes.newExit());
    findCases();
    for (const SwitchCase *each = stmt.getSwitchCaseList(); each; each = each->getNextSwitchCase())
      if (!scopes.labels.contains(each) && !merged.contains(each)) {
        steps.add(
            loseTrack(body, each->getBeginLoc(), "this case inside another block is not followed"));
        break;
      }
    const bool isHalved = cases.size() > MaxCasesInTurn &&
                          llvm::all_of(cases, [&](const Case &each) { return isKnown(each); });
    const NodeId inside =
        isHalved ? byHalving()
                 : Block(body, statements, *stmt.getBody()).lower(inTurn(), stmt.getEndLoc());
    whole.add(steps.then(emit.scope(scopes.breaking.label, inside)));
    return whole.finish();
  }

private:
  struct Case {
    NodeId low, high;
    size_t statement = 0;
  };

  bool isKnown(const Case &each) const {
    return emit[each.low].op == Op::Constant && emit[each.high].op == Op::Constant;
  }

  NodeId bound(const Expr &expr) {
    const NodeId folded = fold(body, expr);
    return folded ? folded : emit.unknown(type);
  }

  /// The cases of one statement share a label.
  void findCases() {
    otherwise = statements.size();
    for (const auto &[index, each] : llvm::enumerate(statements))
      for (const Stmt *label : each.labels) {
        hasGotoLabels |= isa<LabelStmt>(label);
        if (const auto *test = dyn_cast<CaseStmt>(label)) {
          const NodeId low = bound(*test->getLHS());
          cases.push_back({low, test->getRHS() ? bound(*test->getRHS()) : low, index});
        } else if (isa<DefaultStmt>(label)) {
          otherwise = index;
        } else {
          continue;
        }
        if (entries.empty() || entries.rbegin()->first != index)
          entries[index] = (scopes.labels[label] = scopes.newExit()).label;
        else
          merged.insert(label);
      }
    entries[statements.size()] = scopes.breaking.label;
  }

  NodeId matches(const Case &each) {
    if (each.low == each.high)
      return emit.binary(Operator::Equal, type, value, each.low);
    return emit.binary(Operator::And, Bool,
                       emit.binary(Operator::GreaterEqual, type, value, each.low),
                       emit.binary(Operator::LessEqual, type, value, each.high));
  }

  NodeId inTurn() {
    Steps steps(emit);
    for (const Case &each : cases)
      steps.add(emit.branch(matches(each), emit.jump(entries[each.statement])));
    return steps.then(emit.jump(entries[otherwise]));
  }

  NodeId number(size_t statement) { return emit.constant(static_cast<int64_t>(statement)); }

  NodeId search(ArrayRef<Case> sorted) {
    if (sorted.size() == 1)
      return emit.branch(matches(sorted[0]), number(sorted[0].statement), number(otherwise));
    const size_t half = sorted.size() / 2;
    const NodeId lower = search(sorted.take_front(half));
    return emit.branch(emit.binary(Operator::Less, type, value, sorted[half].low), lower,
                       search(sorted.drop_front(half)));
  }

  /// Of the sorted statement numbers in `choices`, runs `action` for the position of the chosen
  /// one.
  NodeId select(ArrayRef<size_t> choices, size_t offset,
                llvm::function_ref<NodeId(size_t)> action) {
    if (choices.size() == 1)
      return action(offset);
    const size_t half = choices.size() / 2;
    const NodeId lower = select(choices.take_front(half), offset, action);
    const NodeId upper = select(choices.drop_front(half), offset + half, action);
    return emit.branch(emit.binary(Operator::Less, Int64, chosen, number(choices[half])), lower,
                       upper);
  }

  NodeId section(size_t begin, size_t end) {
    if (begin == statements.size())
      return None;
    std::vector<size_t> starts;
    for (auto entry = entries.lower_bound(begin); entry != entries.end() && entry->first < end;
         ++entry)
      starts.push_back(entry->first);
    const NodeId dispatch =
        select(starts, 0, [&](size_t which) { return emit.jump(entries[starts[which]]); });
    return Block(body, ArrayRef(statements).slice(begin, end - begin), *stmt.getBody())
        .lower(dispatch, end == statements.size() ? stmt.getEndLoc()
                                                  : statements[end].labels[0]->getBeginLoc());
  }

  NodeId byHalving() {
    llvm::sort(cases, [&](const Case &a, const Case &b) {
      const int64_t left = emit[a.low].value, right = emit[b.low].value;
      return type.kind == Scalar::Signed
                 ? left < right
                 : static_cast<uint64_t>(left) < static_cast<uint64_t>(right);
    });
    Steps steps(emit);
    chosen = steps.keep(search(cases), Int64);
    // Declarations may stand before the first case.
    std::vector<size_t> sections{0};
    for (const auto &[index, label] : llvm::drop_begin(entries))
      if (index == statements.size()
              ? otherwise == index
              : !hasGotoLabels && neverFallsThrough(statements[index - 1].statement))
        sections.push_back(index);
    return steps.then(select(sections, 0, [&](size_t which) {
      return section(sections[which],
                     which + 1 < sections.size() ? sections[which + 1] : statements.size());
    }));
  }

  const SwitchStmt &stmt;
  const std::vector<Labelled> statements;
  Scalar type;
  NodeId value, chosen;
  std::vector<Case> cases;
  /// The statement for a value without a case; one past the last if there is no default.
  size_t otherwise = 0;
  std::map<size_t, LabelId> entries;
  llvm::DenseSet<const Stmt *> merged;
  bool hasGotoLabels = false;
};

} // namespace

NodeId lowerBlock(Body &body, const Stmt *stmt, bool givesValue) {
  if (!stmt)
    return None;
  const std::vector<Labelled> statements = statementsOf(stmt);
  return Block(body, statements, *stmt)
      .lower(None, givesValue ? SourceLocation() : stmt->getEndLoc(), givesValue);
}

NodeId lowerSwitch(Body &body, const SwitchStmt &stmt) {
  return stmt.getBody() && stmt.getCond() ? Switch(body, stmt).lower() : None;
}

} // namespace cuconst::lowering
