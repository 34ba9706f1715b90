#include "tool/frontend/HeaderPlan.h"

#include "tool/Files.h"
#include "tool/input/Installation.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FileSystem.h"

namespace cuconst {

/// Headers that are slow to parse and can stand together in any order.
static bool isShareable(llvm::StringRef name, const Command &command) {
  if (llvm::any_of(command.systemFolders, [&](const std::string &folder) {
        return llvm::sys::fs::is_regular_file(joinPath(folder, name));
      }))
    return true;
  const bool isKnown =
      !name.contains('.') || isCcclHeader(name) || name.starts_with("cooperative_groups") ||
      llvm::is_contained({"cuda_runtime.h", "cuda.h", "cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h",
                          "mma.h", "curand_kernel.h", "cublas_v2.h", "cusparse.h", "cusolverDn.h",
                          "immintrin.h", "x86intrin.h", "emmintrin.h"},
                         name);
  return isKnown && isStandardHeader(name, command.toolkit);
}

/// The headers that at least two of the units include.
static std::vector<std::string> commonHeaders(llvm::ArrayRef<PendingUnit *> units, bool areCccl) {
  llvm::MapVector<llvm::StringRef, std::set<const PendingUnit *>> users;
  for (const PendingUnit *unit : units)
    for (const Include *include : llvm::make_first_range(unit->input->survey.outside))
      if (isCcclHeader(include->name) == areCccl)
        users[include->name].insert(unit);
  std::vector<std::string> names;
  for (const auto &[name, those] : users)
    if (those.size() > 1 && isShareable(name, units.front()->input->command))
      names.push_back(name.str());
  return names;
}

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
    if (isCuda && (group.size() > 1 || group.front()->input->survey.testsArchitecture))
      extend({});
    for (const bool areCccl : {false, true})
      if (std::vector<std::string> names = commonHeaders(group, areCccl); !names.empty())
        extend(std::move(names));
  }
  return plan;
}

} // namespace cuconst
