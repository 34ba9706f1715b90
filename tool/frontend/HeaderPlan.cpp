#include "tool/frontend/HeaderPlan.h"

#include "tool/files/Files.h"
#include "tool/project/Installation.h"
#include "tool/project/Libraries.h"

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

bool isInSystemFolders(llvm::StringRef name, const Command &command) {
  return llvm::any_of(command.systemFolders, [&](const std::string &folder) {
    return llvm::sys::fs::is_regular_file(joinPath(folder, name));
  });
}

bool isHeavy(llvm::StringRef name, const Command &command) {
  return isCcclHeader(name) || isInSystemFolders(name, command) ||
         (isOfLargeLibrary(name) && Installation().isStandardHeader(name, command));
}

size_t passesOver(const PendingUnit &unit) {
  return unit.input->includeClosure.testsArchitecture && unit.input->command.build.isCuda ? 2 : 1;
}

/// The prelude includes these, or all but a few lines of them.
bool isInPrelude(llvm::StringRef name) {
  return llvm::is_contained(
      llvm::split(
          "assert.h cassert cctype cfloat climits cmath cstddef cstdint cstdio cstdlib cstring "
          "ctime ctype.h cuda.h cuda_runtime.h cuda_runtime_api.h float.h limits limits.h math.h "
          "new stddef.h stdint.h stdio.h stdlib.h string.h time.h vector_types.h",
          ' '),
      name);
}

bool isInChain(llvm::StringRef name, const SharedHeaders *headers) {
  return headers && (llvm::is_contained(headers->names, name) || isInChain(name, headers->base));
}

using Units = std::vector<PendingUnit *>;

/// The tier's headers that would be parsed often enough to repay precompiling.
std::vector<std::string> commonHeaders(const Units &units, Tier tier, Keeping keeping) {
  llvm::MapVector<llvm::StringRef, std::map<const PendingUnit *, size_t>> passes;
  for (const PendingUnit *unit : units)
    for (const Include *include : llvm::make_first_range(unit->input->includeClosure.outside))
      if (tierOf(include->name) == tier && !(tier == Tier::Other && include->isConditional))
        passes[include->name][unit] = passesOver(*unit);
  const Command &command = units.front()->input->command;
  std::vector<std::string> names;
  for (const auto &[name, byUnit] : passes) {
    const size_t parses = llvm::sum_of(llvm::make_second_range(byUnit));
    const bool isKept =
        keeping == Keeping::All || (keeping == Keeping::Heavy && isHeavy(name, command));
    if ((parses < 2 && !isKept) || (command.build.isCuda && isInPrelude(name)) ||
        isInChain(name, units.front()->headers))
      continue;
    // A library behind -isystem is likely to be large, and most of the system's own are small.
    if (isHeavy(name, command) ||
        ((tier != Tier::Other || parses >= 8) && Installation().isStandardHeader(name, command)))
      names.push_back(name.str());
  }
  return names;
}

class Planner {
public:
  explicit Planner(Keeping keeping) : keeping(keeping) {}

  /// Parts the units into those that gain by the first tier's headers and the rest, and so on.
  void branch(const Units &units, llvm::ArrayRef<Tier> tiers) {
    if (units.empty() || tiers.empty())
      return;
    std::vector<std::string> names = commonHeaders(units, tiers.front(), keeping);
    Units users;
    Units others;
    for (PendingUnit *unit : units) {
      const bool uses = llvm::any_of(unit->input->includeClosure.outside, [&](const auto &use) {
        return llvm::is_contained(names, use.first->name);
      });
      (uses ? users : others).push_back(unit);
    }
    if (!users.empty())
      extend(users, std::move(names));
    branch(users, tiers.drop_front());
    branch(others, tiers.drop_front());
  }

  /// Gives units that have had the same headers so far some more.
  void extend(const Units &units, std::vector<std::string> names) {
    const PendingUnit &first = *units.front();
    const bool stubsBackends = llvm::all_of(units, [](const PendingUnit *unit) {
      return unit->input->includeClosure.sparesBackends();
    });
    const bool hasLibrary = llvm::any_of(
        names, [&](llvm::StringRef name) { return isHeavy(name, first.input->command); });
    plan.emplace_back(first.arguments.shared, first.headers, first.input->command.build.isCuda,
                      stubsBackends, std::move(names),
                      hasLibrary || (first.headers && first.headers->isHeavy));
    for (PendingUnit *unit : units)
      unit->headers = &plan.back();
  }

  Keeping keeping;
  std::deque<SharedHeaders> plan;
};

} // namespace

std::deque<SharedHeaders> planHeaders(std::vector<PendingUnit> &units, Keeping keeping,
                                      bool mayGetMore) {
  std::map<std::pair<std::vector<std::string>, uint64_t>, Units> groups;
  for (PendingUnit &unit : units)
    groups[{unit.arguments.shared, unit.headers ? unit.headers->index.digest : 0}].push_back(&unit);
  Planner planner(keeping);
  for (const Units &group : llvm::make_second_range(groups)) {
    if (group.front()->input->command.build.isCuda && !group.front()->headers &&
        (group.size() > 1 || passesOver(*group.front()) > 1 || keeping != Keeping::None ||
         mayGetMore))
      planner.extend(group, {});
    planner.branch(group, {Tier::Cccl, Tier::Tidy, Tier::Other});
  }
  return std::move(planner.plan);
}

} // namespace cuconst
