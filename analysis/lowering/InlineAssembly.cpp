// Tells from the text of an `asm` statement how its results depend on the lane.
#include "analysis/lowering/Body.h"

using namespace clang;

namespace cuconst::lowering {

NodeId lowerAssembly(Body &body, const GCCAsmStmt &stmt) {
  Emitter &emit = body.emit;
  const Types &types = body.tables.types;
  const std::string whole = stmt.getAsmString();
  const StringRef text = whole;
  const auto mentions = [&](std::initializer_list<StringRef> words) {
    return llvm::any_of(words, [&](StringRef word) { return text.contains(word); });
  };
  std::vector<NodeId> inputs;
  for (unsigned i = 0; i < stmt.getNumInputs(); ++i)
    inputs.push_back(lowerExpression(body, stmt.getInputExpr(i)));
  for (unsigned i = 0; i < stmt.getNumOutputs(); ++i)
    if (stmt.isOutputPlusConstraint(i))
      inputs.push_back(lowerOpen(body, *stmt.getOutputExpr(i)));

  const bool isOnDevice = body.function.side != Side::Host;
  const bool isSingle = text.count(';') <= 1;
  const bool isPure = isOnDevice && !inputs.empty() &&
                      !mentions({"shfl", "vote", "ld.", "ldu.", "ldmatrix", "st.", "atom", "cp.",
                                 "elect", "mma", "match", "cvta", "%lane", "%tid", "tex.", "suld"});
  const bool isLoad = isOnDevice && stmt.getNumOutputs() && isSingle &&
                      mentions({"ld.global", "ldu.global", "ld.shared"});
  const bool isMove = isSingle && text.contains("mov.");
  NodeId computed = emit.add({.op = isPure || isLoad ? Op::Mix : Op::Unknown,
                              .value = static_cast<int64_t>(nameHash(text))},
                             inputs);
  if (isLoad)
    computed =
        emit.intrinsic(Intrinsic::Fetch, computed, types.scalar(stmt.getOutputExpr(0)->getType()),
                       stmt.getOutputExpr(0)->getBeginLoc());

  Steps steps(emit);
  computed = steps.keep(computed, Int64);
  for (unsigned i = 0; i < stmt.getNumOutputs(); ++i) {
    const Expr &output = *stmt.getOutputExpr(i);
    const Scalar type = types.scalar(output.getType());
    const auto special = [&](Intrinsic which) {
      return emit.intrinsic(which, {}, type, output.getBeginLoc());
    };
    NodeId value = emit.add({.op = Op::Mix, .type = type, .value = i}, computed);
    if (isMove && text.contains("%laneid"))
      value =
          emit.binary(Operator::And, UInt32, special(Intrinsic::RankInBlock), emit.constant(31));
    else if (isMove && mentions({"%warpid", "%smid", "%ctaid", "%clock"}))
      value = special(Intrinsic::Uniform);
    else if (text.contains("_optix_get_launch_index_x"))
      value = special(Intrinsic::RankInGrid);
    steps.add(emit.store(lowerExpression(body, &output), value, type.kind ? type : Int64,
                         output.getBeginLoc()));
  }
  return steps.then();
}

} // namespace cuconst::lowering
