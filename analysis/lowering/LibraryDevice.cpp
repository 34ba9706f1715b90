// Models of CUDA's small types, and of the device functions that depend on the lane.
#include "analysis/lowering/Library.h"
#include "analysis/models/Registry.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

constexpr int64_t Lanes = 32;

bool isShuffle(Intrinsic which) {
  return llvm::is_contained(
      {Intrinsic::Shuffle, Intrinsic::ShuffleUp, Intrinsic::ShuffleDown, Intrinsic::ShuffleXor},
      which);
}

class Device : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lower() {
    switch (call.kind) {
    case Standard::None:
      return lowerIntrinsic();
    case Standard::MakeVector:
      return makeVector();
    case Standard::Dim3:
      if (call.form == LibraryCall::Constructor)
        return given() == 1
                   ? emit.copy(self(), value(0), call.type, call.arguments[0]->getBeginLoc())
                   : initialiseList(body, self(), call.type, call.arguments);
      return call.destination ? emit.copy(call.destination, expression(call.object), call.result)
                              : None;
    case Standard::TileGroup:
      return tile();
    case Standard::BlockGroup:
    case Standard::GridGroup:
      return group();
    default:
      return None;
    }
  }

private:
  NodeId intrinsic(Intrinsic which, ArrayRef<NodeId> operands = {}) {
    return emit.intrinsic(which, operands, types.scalar(call.result), location);
  }
  NodeId rank() { return intrinsic(Intrinsic::RankInBlock); }

  llvm::SmallVector<NodeId> valuesFrom(size_t position) {
    return llvm::map_to_vector<12>(ArrayRef(call.arguments).drop_front(position),
                                   [&](const Expr *each) { return expression(each); });
  }

  NodeId makeVector() {
    const RecordDecl *record = call.result->getAsRecordDecl();
    const bool takesEachField = record && given() &&
                                llvm::range_size(record->fields()) == given() &&
                                types.scalar(record->field_begin()->getType()) ==
                                    types.scalar(call.arguments[0]->getType());
    return takesEachField && call.destination
               ? initialiseList(body, call.destination, call.result, call.arguments)
               : None;
  }

  NodeId lowerIntrinsic() {
    const Api *api = findApi(scopeOf(*call.callee), call.name);
    if (api && api->is<model::LaneNumber>())
      return emit.binary(Operator::And, UInt32, rank(), emit.constant(Lanes - 1));
    if (!api || !api->is<model::OnDevice>())
      return None;
    const Intrinsic which = api->as<model::OnDevice>()->intrinsic;
    if (isShuffle(which)) {
      const bool hasMask = StringRef(call.name).ends_with("_sync");
      return given() == 3U + hasMask && !call.destination ? intrinsic(which, valuesFrom(hasMask))
                                                          : None;
    }
    if (which == Intrinsic::Vote)
      return intrinsic(which, {emit.sequence(valuesFrom(0)), emit.constant(Lanes)});
    if (which == Intrinsic::RankInGrid && call.destination)
      return emit.store(emit.fill(call.destination, intrinsic(Intrinsic::Uniform), call.result),
                        emit.intrinsic(which, {}, UInt32, location), UInt32);
    if (!given() || !call.arguments[0]->getType()->isPointerType())
      return None;
    llvm::SmallVector<NodeId> operands = valuesFrom(0);
    if (operands.size() > 2)
      operands = {operands[0], emit.sequence(ArrayRef(operands).drop_front())};
    const NodeId result = intrinsic(which, operands);
    return call.destination ? emit.fill(call.destination, result, call.result) : result;
  }

  NodeId tile() {
    const auto width = static_cast<int64_t>(numberArgument(call.type).value_or(Lanes));
    if (is({"thread_rank"}))
      return emit.binary(Operator::Remainder, UInt32, rank(), emit.constant(width));
    if (is({"size", "num_threads"}))
      return emit.constant(width);
    // A tile of a tile counts from its parent.
    if (const auto parent = typeArguments(call.type);
        is({"meta_group_rank"}) && !parent.empty() && standardOf(parent[0]) == Standard::BlockGroup)
      return emit.binary(Operator::Divide, UInt32, rank(), emit.constant(width));
    if (is({"any", "all", "ballot"}))
      return intrinsic(Intrinsic::Vote, {value(0), emit.constant(width)});
    if (!is({"shfl", "shfl_up", "shfl_down", "shfl_xor"}) || call.destination)
      return None;
    const NodeId moved = value(0);
    return intrinsic(findApi("", "__" + call.name)->as<model::OnDevice>()->intrinsic,
                     {moved, value(1), emit.constant(width)});
  }

  NodeId group() {
    const bool isBlock = call.kind == Standard::BlockGroup;
    if (is({"thread_rank"}))
      return isBlock ? rank() : intrinsic(Intrinsic::RankInGrid);
    if (is({"size", "num_threads", "block_rank", "num_blocks"}))
      return intrinsic(isBlock ? Intrinsic::BlockSize : Intrinsic::Uniform);
    const StringRef name = llvm::StringSwitch<StringRef>(call.name)
                               .Case("thread_index", "threadIdx")
                               .Case("group_index", "blockIdx")
                               .Cases({"group_dim", "dim_threads"}, "blockDim")
                               .Default("");
    const auto *variable = isBlock && !name.empty() ? context.getTranslationUnitDecl()
                                                          ->lookup(&context.Idents.get(name))
                                                          .find_first<VarDecl>()
                                                    : nullptr;
    return variable && call.destination
               ? emit.copy(call.destination, emit.global(declarations.variable(*variable)),
                           call.result, location)
               : None;
  }
};

} // namespace

NodeId modelDevice(Body &body, const LibraryCall &call) { return Device(body, call).lower(); }

} // namespace cuconst::lowering
