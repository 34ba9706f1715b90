// Turns the names in code that Clang dropped into Op::Recovery.
#include "analysis/lowering/Body.h"
#include "analysis/models/Registry.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuconst::lowering {

llvm::SmallVector<FunctionId> functionsMeant(Tables &tables, const NamedDecl &declaration) {
  const FunctionDecl *function = declaration.getUnderlyingDecl()->getAsFunction();
  if (!function || function->isDeleted())
    return {};
  llvm::SmallVector<const FunctionDecl *> meant;
  if (const FunctionTemplateDecl *generic = function->getDescribedFunctionTemplate();
      generic && !isSystem(*function))
    llvm::copy_if(generic->specializations(), std::back_inserter(meant),
                  [](const FunctionDecl *each) { return each->isDefined(); });
  if (meant.empty())
    meant.push_back(function);
  return llvm::map_to_vector(
      meant, [&](const FunctionDecl *each) { return tables.declarations.function(*each); });
}

bool hasUnparsedInitialiser(const Tables &tables, const VarDecl &variable) {
  if (!tables.faults.any() || variable.hasInit())
    return false;
  const std::optional<Token> next =
      Lexer::findNextToken(tables.context.getSourceManager().getSpellingLoc(variable.getEndLoc()),
                           tables.context.getSourceManager(), tables.context.getLangOpts());
  return next && next->isOneOf(tok::equal, tok::l_brace, tok::l_paren);
}

namespace {

class UnparsedCode : Part {
public:
  using Part::Part;

  /// A name means the latest local, or else a member, or else all that bears it in any scope.
  void add(const IdentifierInfo *name) {
    if (!seen.insert(name).second)
      return;
    const NodeId local = names.locals.lookup(name);
    if (local && local != names.invalid.lookup(name))
      operands.push_back(local);
    if (local)
      return;
    if (const CXXRecordDecl *owner = enclosingClass(); owner && owner->hasMemberName(name))
      operands.push_back(names.self ? names.self : emit.self());
    addStaticLocal(name);
    for (const NamedDecl *declared : body.tables.faults.named(name))
      add(*declared);
    if (const Api *api = findApi("", name->getName());
        api && api->usesGpu() && !api->name.ends_with("*"))
      operands.push_back(emit.callee(declarations.library(name->getName())));
    else if (findDeviceChoice(name->getName()))
      operands.push_back(emit.callee(declarations.library("cudaSetDevice")));
  }

  void add(const NamedDecl &declared) {
    if (const auto *variable = dyn_cast<VarDecl>(&declared)) {
      const NodeId local = names.addresses.lookup(variable);
      if (local || !variable->hasLocalStorage())
        operands.push_back(local ? local : emit.global(declarations.variable(*variable)));
    }
    for (const FunctionId function : functionsMeant(body.tables, declared))
      operands.push_back(emit.addressOf(function));
  }

  void addAllIn(const Stmt *stmt) {
    if (!stmt)
      return;
    const auto *name = dyn_cast<DeclRefExpr>(stmt);
    const auto *access = dyn_cast<MemberExpr>(stmt);
    if (const ValueDecl *used = name     ? name->getDecl()
                                : access ? access->getMemberDecl()
                                         : nullptr;
        used && seen.insert(used).second)
      add(*used);
    for (const Stmt *child : stmt->children())
      addAllIn(child);
  }

  /// The code calls what has been added so far.
  void endCallees() { callees = operands.size(); }

  NodeId finish(SourceLocation location, StringRef why) {
    return operands.empty() ? None
                            : emit.add({.op = Op::Recovery,
                                        .place = places.at(location),
                                        .ref = places.string(why),
                                        .value = static_cast<int64_t>(callees)},
                                       operands);
  }

private:
  const CXXRecordDecl *enclosingClass() const {
    for (const DeclContext *scope = body.definition; scope; scope = scope->getParent())
      if (const auto *record = dyn_cast<CXXRecordDecl>(scope); record && !record->isLambda())
        return record;
    return nullptr;
  }

  void addStaticLocal(const IdentifierInfo *name) {
    if (const VarDecl *variable = names.statics.lookup(name))
      add(*variable);
  }

  llvm::DenseSet<const void *> seen;
  std::vector<NodeId> operands;
  size_t callees = 0;
};

/// After a qualifier or an object that did not parse, the name may well be a library's.
bool isCalled(const SourceManager &sources, const UnparsedName &name) {
  const auto [file, offset] = name.position;
  const StringRef before = sources.getBufferData(file).take_front(offset).rtrim();
  StringRef rest = sources.getBufferData(file).substr(offset);
  const bool isQualified =
      before.ends_with(".") || before.ends_with("->") || before.ends_with("::");
  return !isQualified && rest.consume_front(name.identifier->getName()) &&
         rest.ltrim().starts_with("(");
}

/// In device code, the text `params.radius` reads one number of a constant symbol, whatever the
/// statement around it does. None for any other use, such as `&params` or `params.taps[i]`.
NodeId plainRead(Body &body, const UnparsedName &name) {
  Tables &tables = body.tables;
  const ArrayRef<const NamedDecl *> meant = tables.faults.named(name.identifier);
  const auto *symbol = meant.size() == 1 ? dyn_cast<VarDecl>(meant[0]) : nullptr;
  if (!symbol || !isDeclaredConstant(*symbol) || symbol->isInvalidDecl() ||
      body.function.runsOnHost() || body.function.hasThis ||
      body.names.locals.lookup(name.identifier))
    return None;
  const SourceManager &sources = tables.context.getSourceManager();
  const auto [file, offset] = name.position;
  const StringRef before = sources.getBufferData(file).take_front(offset).rtrim();
  StringRef rest = sources.getBufferData(file).substr(offset);
  if (before.empty() || StringRef("&.>:").contains(before.back()) ||
      !rest.consume_front(name.identifier->getName()))
    return None;
  const SourceLocation location = sources.getComposedLoc(file, offset);
  QualType type = symbol->getType();
  int64_t position = 0;
  while (type->isRecordType() && rest.consume_front(".")) {
    const StringRef member = rest.take_while([](char c) { return isAsciiIdentifierContinue(c); });
    const auto *field =
        type->getAsRecordDecl()->lookup(&tables.context.Idents.get(member)).find_first<FieldDecl>();
    const std::optional<int64_t> place =
        field && !field->isBitField() ? tables.types.offsetOf(*field) : std::nullopt;
    if (!place)
      return None;
    position += *place;
    type = field->getType();
    rest = rest.drop_front(member.size());
  }
  if (!type->isArithmeticType())
    return None;
  Emitter &emit = body.emit;
  const NodeId address =
      emit.field(emit.global(tables.declarations.variable(*symbol), location), position);
  return emit.branch(emit.unknown(Bool), emit.load(address, tables.types.scalar(type), location));
}

NodeId lose(Body &body, ArrayRef<UnparsedName> all) {
  llvm::SmallVector<NodeId> steps;
  std::vector<UnparsedName> names;
  for (const UnparsedName &name : all)
    if (const NodeId read = body.definition ? plainRead(body, name) : None)
      steps.push_back(read);
    else
      names.push_back(name);
  UnparsedCode lost(body);
  for (const UnparsedName &name : names)
    if (isCalled(body.tables.context.getSourceManager(), name))
      lost.add(name.identifier);
  lost.endCallees();
  for (const UnparsedName &name : names)
    lost.add(name.identifier);
  const ParseFault &cause = body.tables.faults.cause(all.front().position);
  const NodeId rest = lost.finish(cause.location, cause.message);
  if (steps.empty())
    return rest;
  steps.push_back(rest);
  return body.emit.sequence(steps);
}

} // namespace

NodeId recoveryUpTo(Body &body, SourceLocation location) {
  if (body.lost.empty() || location.isInvalid())
    return None;
  const FileIDAndOffset limit = body.tables.faults.positionOf(location);
  if (limit.first != body.lost.front().position.first)
    return None;
  const ArrayRef<UnparsedName> due =
      body.lost.take_while([&](const UnparsedName &name) { return name.position <= limit; });
  body.lost = body.lost.drop_front(due.size());
  return due.empty() ? None : lose(body, due);
}

NodeId loseTrack(Body &body, SourceLocation location, StringRef why) {
  if (!body.lostTrack) {
    UnparsedCode lost(body);
    lost.addAllIn(body.definition ? body.definition->getBody() : nullptr);
    body.lostTrack = lost.finish(location, why);
  }
  return body.lostTrack;
}

void addUnparsedFunctions(Tables &tables) {
  for (const std::vector<UnparsedName> &run : tables.faults.unparsedOutside()) {
    const auto isRelevant = [&](const NamedDecl *declared) {
      const auto *variable = dyn_cast<VarDecl>(declared);
      return !variable ||
             tables.module.variables[tables.declarations.variable(*variable)].isSymbol();
    };
    if (llvm::none_of(run, [&](const UnparsedName &name) {
          return llvm::any_of(tables.faults.named(name.identifier), isRelevant);
        }))
      continue;
    tables.declarations.generate(
        {.name = "(code that did not parse)",
         .place = tables.places.at(tables.faults.cause(run.front().position).location),
         .isImplicit = true},
        [&run](Body &body) { return lose(body, run); });
  }
}

} // namespace cuconst::lowering
