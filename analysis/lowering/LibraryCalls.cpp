// Models of the library functions that move pointers or depend on the lane. Each gives 0 for a
// call that it does not know.
#include "analysis/lowering/BodyBuilder.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using llvm::StringRef;

namespace cuconst {

static std::optional<Intrinsic> shuffleFor(StringRef name) {
  return llvm::StringSwitch<std::optional<Intrinsic>>(name)
      .Case("shfl", Intrinsic::Shuffle)
      .Case("shfl_up", Intrinsic::ShuffleUp)
      .Case("shfl_down", Intrinsic::ShuffleDown)
      .Case("shfl_xor", Intrinsic::ShuffleXor)
      .Default(std::nullopt);
}

Id BodyBuilder::builtinVariable(StringRef name) {
  const auto *variable =
      context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)).find_first<VarDecl>();
  return variable ? global(*variable, {}) : add({.op = Op::Unknown});
}

Id BodyBuilder::groupCall(const CallExpr &expr, StringRef name, const Expr &group, Id destination) {
  const CXXRecordDecl *record = group.IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl();
  const StringRef kind = record && record->getIdentifier() ? record->getName() : "";
  const auto rank = [&] { return intrinsic(Intrinsic::RankInBlock, expr); };
  const ClassTemplateSpecializationDecl *tile = instanceOf(group);
  if (tile && kind == "thread_block_tile") {
    const auto width =
        static_cast<int64_t>(tile->getTemplateArgs()[0].getAsIntegral().getZExtValue());
    if (name == "thread_rank")
      return binary(Operator::Remainder, UInt32, rank(), constant(width));
    if (among(name, {"size", "num_threads"}))
      return constant(width);
    // A tile of a tile counts from its parent.
    const CXXRecordDecl *parent = tile->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
    if (name == "meta_group_rank" && parent && parent->getName() == "thread_block")
      return binary(Operator::Divide, UInt32, rank(), constant(width));
    if (const std::optional<Intrinsic> shuffle = shuffleFor(name); shuffle && !destination) {
      const Id value = expression(expr.getArg(0));
      return intrinsic(*shuffle, expr, {value, expression(expr.getArg(1)), constant(width)});
    }
    if (among(name, {"any", "all", "ballot"}))
      return intrinsic(Intrinsic::Vote, expr, {expression(expr.getArg(0)), constant(width)});
    return 0;
  }
  if (kind != "thread_block" && kind != "grid_group")
    return 0;
  const bool isBlock = kind == "thread_block";
  if (name == "thread_rank")
    return isBlock ? rank() : intrinsic(Intrinsic::RankInGrid, expr);
  if (among(name, {"size", "num_threads", "block_rank", "num_blocks"}))
    return intrinsic(isBlock ? Intrinsic::BlockSize : Intrinsic::Uniform, expr);
  const StringRef variable = llvm::StringSwitch<StringRef>(name)
                                 .Case("thread_index", "threadIdx")
                                 .Case("group_index", "blockIdx")
                                 .Cases({"group_dim", "dim_threads"}, "blockDim")
                                 .Default("");
  if (!isBlock || variable.empty() || !destination)
    return 0;
  return copy(destination, builtinVariable(variable), expr.getType(), expr.getBeginLoc());
}

Id BodyBuilder::deviceCall(const CallExpr &expr, StringRef name, Id destination) {
  const auto operands = [&](unsigned first) {
    std::vector<Id> all;
    for (unsigned i = first; i < expr.getNumArgs(); ++i)
      all.push_back(expression(expr.getArg(i)));
    return all;
  };
  if (among(name, {"LaneId", "get_sreg_laneid", "__nvvm_read_ptx_sreg_laneid"}))
    return binary(Operator::And, UInt32, intrinsic(Intrinsic::RankInBlock, expr), constant(31));
  if (expr.getNumArgs() && expr.getArg(0)->getType()->isPointerType()) {
    if ((name.starts_with("atomic") && name.size() > 6 && llvm::isUpper(name[6])) ||
        (name.starts_with("__nv_atomic_") && !name.contains("load")))
      return intrinsic(Intrinsic::Atomic, expr, operands(0));
    if (among(name, {"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldcv", "__ldlu"})) {
      const Id fetched = intrinsic(Intrinsic::Fetch, expr, operands(0));
      return destination ? add({.op = Op::Fill, .value = tables.sizeOf(expr.getType())},
                               {destination, fetched})
                         : fetched;
    }
  }
  if (!name.consume_front("__") || destination)
    return 0;
  const bool hasMask = name.consume_back("_sync");
  if (const std::optional<Intrinsic> shuffle = shuffleFor(name);
      shuffle && expr.getNumArgs() == 3U + hasMask)
    return intrinsic(*shuffle, expr, operands(hasMask));
  if (among(name, {"ballot", "any", "all", "uni", "activemask"}) || name.starts_with("reduce_") ||
      name.starts_with("syncthreads_"))
    return intrinsic(Intrinsic::Vote, expr, {sequence(operands(0)), constant(32)});
  return 0;
}

Id BodyBuilder::libraryCall(const CallExpr &expr, const FunctionDecl &declared, Id destination) {
  const std::string name = declared.getNameAsString();
  const std::string scope = scopeOf(declared);
  const auto *access = dyn_cast<MemberExpr>(expr.getCallee()->IgnoreParenImpCasts());
  const Expr *first = expr.getNumArgs() ? expr.getArg(0) : nullptr;
  const Expr *object = access                           ? access->getBase()
                       : isa<CXXOperatorCallExpr>(expr) ? first
                                                        : nullptr;

  if (StringRef(scope).starts_with("cooperative_groups"))
    return object ? groupCall(expr, name, *object, destination) : 0;
  if (object && scope == "dim3" && destination)
    return copy(destination, expression(object), expr.getType());
  if (object)
    return containerCall(expr, name, *object, destination);
  if (name == "__builtin_expect")
    return expression(first);
  if (scope.empty() && StringRef(name).starts_with("make_") && destination)
    if (const RecordDecl *record = expr.getType()->getAsRecordDecl();
        first && llvm::range_size(record->fields()) == expr.getNumArgs() &&
        tables.scalar(record->field_begin()->getType()) == tables.scalar(first->getType()))
      return sequence(
          {initialiseList(destination, expr.getType(),
                          {const_cast<Expr **>(expr.getArgs()), expr.getNumArgs()}, nullptr),
           destination});
  if (!among(scope, {"std", "cuda::std", "thrust"}))
    return deviceCall(expr, name, destination);

  const Scalar type = tables.scalar(expr.getType());
  if (expr.getNumArgs() == 1) {
    if (among(name, {"move", "forward", "as_const", "addressof", "launder"}) ||
        (name == "raw_pointer_cast" && first->getType()->isPointerType()))
      return expression(first);
    if (const ConstantArrayType *array = context.getAsConstantArrayType(first->getType())) {
      const auto extent = static_cast<int64_t>(array->getZExtSize());
      if (among(name, {"begin", "cbegin", "data", "end", "cend"}))
        return index(expression(first), constant(name.ends_with("end") ? extent : 0),
                     array->getElementType());
      if (name == "size")
        return add({.op = Op::Constant,
                    .detail = static_cast<uint8_t>(Meaning::Elements),
                    .value = extent});
    }
  }
  if (expr.getNumArgs() == 2 && among(name, {"min", "max"}) && type.isInteger() &&
      first->isGLValue()) {
    const Id a = load(expression(first), type, first->getBeginLoc());
    const Id b = load(expression(expr.getArg(1)), type, expr.getArg(1)->getBeginLoc());
    const Id result = binary(name == "min" ? Operator::Min : Operator::Max, type, a, b);
    return expr.isGLValue() ? store(temporary(expr.getType()), result, type) : result;
  }
  return 0;
}

} // namespace cuconst
