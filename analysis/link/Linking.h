// Works out which units belong to the same program.
#pragma once

#include "analysis/link/Interface.h"
#include "analysis/link/Link.h"

#include "llvm/ADT/BitVector.h"

namespace cuconst {

/// What one source file's tokens say of the names in it. All lists are sorted, and may say too
/// much.
struct FileNames {
  struct Definition {
    NameHash name = 0;
    std::vector<NameHash> calls;
    /// It calls an API that changes the device or the stream of later calls.
    bool changesDevice = false;
    auto operator<=>(const Definition &) const = default;
    auto fields() { return std::tie(name, calls, changesDevice); }
  };

  /// The identifiers outside directives.
  std::vector<NameHash> words;
  /// Those that do more than declare a function or its parameters, and those of macros.
  std::vector<NameHash> used;
  std::vector<Definition> functions;
  auto fields() { return std::tie(words, used, functions); }
};

struct LinkInput {
  Path file;
  /// CMake's target; empty if unknown.
  std::string target;
  /// The programs that the user's configuration puts it in.
  std::vector<std::string> programs;
  /// Of its source, and then of its own headers.
  std::vector<const FileNames *> names;
  /// The paths of those files.
  llvm::ArrayRef<llvm::StringRef> files;
  /// Null until it is parsed.
  const Interface *interface = nullptr;
  bool definesMain = false;
  /// It names symbols, and has been parsed.
  bool isAnalysed = false;
  /// It is excluded, or its parse has failed.
  bool isUnreadable = false;
  /// It is compiled at run time. Its file may be that of another unit, which has it in a string.
  bool isRunTime = false;
  /// It surely has relocatable device code.
  bool isRelocatable = false;
  /// It is compiled with `-fvisibility=hidden`.
  bool hidesByDefault = false;
  /// A parse error may have cost its interface some references.
  bool hasErrors = false;
  /// The build files spell out their sources, and none of them names this one.
  bool isUnlisted = false;
  /// The executables and shared objects that may hold or load it, by the indices of their links.
  /// Empty if no link command takes it.
  llvm::BitVector linkedInto;
  /// It is in a module; a module may call it.
  bool isInModule = false;
  bool isOpenToModules = false;

  bool isStillToRead() const { return !interface && !isUnreadable; }
  llvm::ArrayRef<Interface::Entry> entries() const {
    return interface ? llvm::ArrayRef(interface->entries) : llvm::ArrayRef<Interface::Entry>();
  }
};

/// False if the link commands rule out that one calls the other.
bool mayBeLinked(const LinkInput &a, const LinkInput &b);
/// Higher for units that are likelier to be linked: those that one link command takes, and
/// otherwise by how many folders their paths have in common.
size_t nearness(const LinkInput &a, const LinkInput &b);

struct ProgramPlan {
  /// In the order in which they are loaded. The first names the program.
  std::vector<Binary> binaries;
  /// A unit stands here once for each binary that holds it.
  std::vector<size_t> units;
  std::vector<Placement> placements;
  bool hasMain = false;
  /// Nothing that is not among the project's units can be linked to it.
  bool isClosed = false;
  /// A build file spells out all its sources, as those of a module.
  bool isListedModule = false;
  /// A function that one of its units calls, and a unit that has it but could not be linked: it is
  /// one of several, or it clashes.
  struct LinkCandidate {
    size_t user = 0;
    size_t definer = 0;
    uint64_t key = 0;
  };
  std::vector<LinkCandidate> candidates;
  /// A unit that the real build may link in the place of one of these.
  std::optional<size_t> duplicate;
  /// A unit that was taken for a name, and another that defines the name too.
  struct Choice {
    size_t taken = 0;
    size_t other = 0;
  };
  std::vector<Choice> choices;
  /// The members of its archives that nothing refers to, although they have start-up code.
  std::vector<size_t> leftOut;
  /// The unparsed units that decide whether it takes a member with symbols from an archive.
  std::vector<size_t> undecided;

  bool isGuessed() const { return binaries.front().kind == Binary::Guessed; }
};

/// What the build says of how units are linked.
struct LinkFacts {
  std::vector<Link> links;
  std::vector<ListedTarget> listed;
  /// The inputs are all of a project's units, and not a selection.
  bool isComplete = true;
};

/// The programs that link commands make, and then guesses for the other units. A plan may have no
/// analysed unit.
std::vector<ProgramPlan> planPrograms(llvm::ArrayRef<LinkInput> inputs, const LinkFacts &facts);

} // namespace cuconst
