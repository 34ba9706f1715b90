#include "tool/frontend/HeaderPlan.h"

#include "tool/Files.h"
#include "tool/input/Installation.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FileSystem.h"

namespace cuconst {
namespace {

enum class Tier : uint8_t {
  /// They can stand together in any order, and keep their names to themselves.
  Tidy,
  /// Whatever else the system has. A unit that does not include one is likelier to clash with it.
  Other,
  Cccl,
};

Tier tierOf(llvm::StringRef name) {
  if (isCcclHeader(name))
    return Tier::Cccl;
  const bool isTidy =
      !name.contains('.') || name.starts_with("cooperative_groups") ||
      llvm::is_contained({"cuda_runtime.h", "cuda.h", "cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h",
                          "mma.h", "curand_kernel.h", "cublas_v2.h", "cusparse.h", "cusolverDn.h",
                          "immintrin.h", "x86intrin.h", "emmintrin.h"},
                         name);
  return isTidy ? Tier::Tidy : Tier::Other;
}

bool isInstalled(llvm::StringRef name, const Command &command) {
  return isStandardHeader(name, command.toolkit) ||
         llvm::any_of(command.systemFolders, [&](const std::string &folder) {
           return llvm::sys::fs::is_regular_file(joinPath(folder, name));
         });
}

size_t passesOver(const PendingUnit &unit) {
  return unit.input->survey.testsArchitecture && unit.input->command.build.isCuda ? 2 : 1;
}

/// The tier's headers that would be parsed often enough to repay precompiling.
std::vector<std::string> commonHeaders(llvm::ArrayRef<PendingUnit *> units, Tier tier) {
  llvm::MapVector<llvm::StringRef, std::set<const PendingUnit *>> users;
  for (const PendingUnit *unit : units)
    for (const Include *include : llvm::make_first_range(unit->input->survey.outside))
      if (tierOf(include->name) == tier && !(tier == Tier::Other && include->isConditional))
        users[include->name].insert(unit);
  std::vector<std::string> names;
  for (const auto &[name, those] : users) {
    const size_t parses = llvm::sum_of(
        llvm::map_range(those, [](const PendingUnit *unit) { return passesOver(*unit); }));
    if (parses >= (tier == Tier::Other ? 8 : 2) && isInstalled(name, units.front()->input->command))
      names.push_back(name.str());
  }
  return names;
}

} // namespace

std::deque<SharedHeaders> planHeaders(std::vector<PendingUnit> &units) {
  std::map<std::vector<std::string>, std::vector<PendingUnit *>> groups;
  for (PendingUnit &unit : units)
    groups[unit.arguments.shared].push_back(&unit);
  std::deque<SharedHeaders> plan;
  for (const std::vector<PendingUnit *> &group : llvm::make_second_range(groups)) {
    const bool isCuda = group.front()->input->command.build.isCuda;
    const SharedHeaders *last = nullptr;
    const auto extend = [&](std::vector<std::string> names) {
      last = &plan.emplace_back(group.front()->arguments.shared, last, isCuda, std::move(names));
      for (PendingUnit *unit : group)
        if (last->names.empty() || llvm::any_of(unit->input->survey.outside, [&](const auto &use) {
              return llvm::is_contained(last->names, use.first->name);
            }))
          unit->headers = last;
    };
    if (isCuda && (group.size() > 1 || passesOver(*group.front()) > 1))
      extend({});
    for (const Tier tier : {Tier::Tidy, Tier::Other, Tier::Cccl})
      if (std::vector<std::string> names = commonHeaders(group, tier); !names.empty())
        extend(std::move(names));
  }
  return plan;
}

} // namespace cuconst
