#include "analysis/link/Linker.h"

#include "analysis/ir/SortUnique.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace cuconst {
namespace {

using Entry = Interface::Entry;

bool isLoadable(const Link &link) {
  return link.binary.kind == Binary::Executable || link.binary.isSharedObject();
}

/// Each unit of an object, an archive or a device link. `seen` ends a cycle in a damaged graph.
void collectUnits(llvm::ArrayRef<Link> links, size_t link, llvm::SetVector<size_t> &units,
                  llvm::DenseSet<size_t> &seen) {
  if (!seen.insert(link).second)
    return;
  for (const Link::Operand &operand : links[link].operands)
    if (operand.isUnit)
      units.insert(operand.index);
    else if (!isLoadable(links[operand.index]) &&
             links[operand.index].binary.kind != Binary::DeviceLink)
      collectUnits(links, operand.index, units, seen);
}

std::vector<size_t> unitsOf(llvm::ArrayRef<Link> links, size_t link) {
  llvm::SetVector<size_t> units;
  llvm::DenseSet<size_t> seen;
  collectUnits(links, link, units, seen);
  return {units.begin(), units.end()};
}

/// The loader searches the binary and then its shared libraries, breadth first.
llvm::SetVector<size_t> loadOrderOf(llvm::ArrayRef<Link> links, size_t root) {
  llvm::SetVector<size_t> order;
  order.insert(root);
  for (size_t next = 0; next < order.size(); ++next)
    for (const Link::Operand &operand : links[order[next]].operands)
      if (!operand.isUnit && links[operand.index].binary.isSharedObject())
        order.insert(operand.index);
  return order;
}

/// What one executable or shared object holds, once its archives have been searched.
struct Contents {
  /// The value is true for a member of an archive.
  llvm::MapVector<size_t, bool> units;
  llvm::DenseSet<uint64_t> defined;
  llvm::DenseSet<uint64_t> exported;
  llvm::DenseSet<uint64_t> needed;
  std::vector<size_t> leftOut;
  std::vector<size_t> undecided;
};

class Linker {
public:
  Linker(const Groups &groups, const LinkFacts &facts)
      : groups(groups), inputs(groups.inputs), links(facts.links), isComplete(facts.isComplete) {}

  ProgramPlan plan(size_t root) {
    llvm::SetVector<size_t> order = loadOrderOf(links, root);
    if (links[root].binary.kind == Binary::Module)
      addProviders(order);
    ProgramPlan made{.isClosed = isComplete};
    for (const size_t link : order) {
      const Contents &contents = contentsOf(link);
      const std::map<size_t, std::string> deviceLinks = deviceLinksIn(link);
      const Binary &binary = links[link].binary;
      for (const auto &[unit, isFromArchive] : contents.units) {
        const auto own = deviceLinks.find(unit);
        made.units.push_back(unit);
        made.placements.push_back({static_cast<uint32_t>(made.binaries.size()),
                                   own == deviceLinks.end() ? binary.name : own->second,
                                   isFromArchive, isFromArchive || binary.isSharedObject()});
        made.hasMain |= inputs[unit].definesMain && binary.kind == Binary::Executable;
      }
      made.binaries.push_back(binary);
      llvm::append_range(made.leftOut, contents.leftOut);
      llvm::append_range(made.undecided, contents.undecided);
    }
    return made;
  }

private:
  /// A module may leave names to the program that loads it. The one shared library that exports
  /// such a name is taken to be loaded already.
  void addProviders(llvm::SetVector<size_t> &order) {
    for (const uint64_t key : contentsOf(order.front()).needed) {
      const auto provides = [&](size_t link) { return contentsOf(link).exported.contains(key); };
      if (contentsOf(order.front()).defined.contains(key) || llvm::any_of(order, provides))
        continue;
      std::vector<size_t> providers;
      llvm::copy_if(llvm::seq(links.size()), std::back_inserter(providers), [&](size_t link) {
        return links[link].binary.kind == Binary::SharedLibrary && provides(link);
      });
      if (providers.size() == 1)
        order.insert_range(loadOrderOf(links, providers.front()));
    }
  }

  /// The units that an archive has device-linked itself, with that archive's name.
  std::map<size_t, std::string> deviceLinksIn(size_t link) const {
    std::map<size_t, std::string> names;
    for (const Link::Operand &outer : links[link].operands) {
      if (outer.isUnit || links[outer.index].binary.kind != Binary::Archive)
        continue;
      for (const Link::Operand &inner : links[outer.index].operands)
        if (!inner.isUnit && links[inner.index].binary.kind == Binary::DeviceLink)
          for (const size_t unit : unitsOf(links, inner.index))
            names.try_emplace(unit, links[outer.index].binary.name);
    }
    return names;
  }

  void take(size_t unit, bool isFromArchive, const Binary &binary, Contents &contents) const {
    if (!contents.units.try_emplace(unit, isFromArchive).second)
      return;
    const bool mayExport = !binary.exports && !(isFromArchive && binary.hidesArchives);
    for (const Entry &entry : inputs[unit].entries()) {
      if (entry.isImported() && !entry.isPure)
        contents.needed.insert(entry.key);
      if (!entry.isDefined || !entry.isExternal)
        continue;
      contents.defined.insert(entry.key);
      if (mayExport && !isHidden(entry.visibility, inputs[unit].hidesByDefault))
        contents.exported.insert(entry.key);
    }
  }

  bool answersReference(size_t member, const Contents &contents) const {
    const auto isOpen = [&](uint64_t key) {
      return contents.needed.contains(key) && !contents.defined.contains(key);
    };
    return llvm::any_of(inputs[member].entries(), [&](const Entry &entry) {
      // A call that did not parse knows only the function's name, which is one of its aliases.
      return entry.isDefined && entry.isExternal &&
             (isOpen(entry.key) || (!entry.isVirtual() && llvm::any_of(entry.aliases, isOpen)));
    });
  }

  /// Takes the members that define an open reference, until none is left that does.
  void search(llvm::ArrayRef<size_t> members, const Binary &binary, Contents &contents) const {
    for (size_t before = SIZE_MAX; before != contents.units.size();) {
      before = contents.units.size();
      for (const size_t member : members)
        if (!contents.units.contains(member) &&
            (answersReference(member, contents) ||
             (inputs[member].definesMain && binary.kind == Binary::Executable &&
              llvm::none_of(contents.units.keys(),
                            [&](size_t unit) { return inputs[unit].definesMain; }))))
          take(member, true, binary, contents);
    }
  }

  /// A unit without a whole interface refers to whatever it spells.
  std::optional<size_t> possibleUserOf(size_t member, const Contents &contents) const {
    std::vector<NameHash> names;
    for (const Entry &entry : inputs[member].entries())
      if (entry.isCallableElsewhere() && !contents.defined.contains(entry.key))
        names.push_back(entry.name);
    UseFinder finder(std::move(names));
    for (const size_t unit : contents.units.keys())
      if ((!inputs[unit].interface || inputs[unit].hasErrors) &&
          !finder.usedBy(inputs[unit]).empty())
        return unit;
    return std::nullopt;
  }

  /// Unparsed members are taken, and so is what unparsed units may refer to. Where that brings in a
  /// unit with symbols, the unparsed unit is named in `undecided`.
  void addPossibleMembers(llvm::ArrayRef<size_t> members, const Binary &binary,
                          Contents &contents) const {
    for (const size_t member : members)
      if (!inputs[member].interface && !inputs[member].definesMain)
        take(member, true, binary, contents);
    for (size_t before = SIZE_MAX; before != contents.units.size();) {
      before = contents.units.size();
      for (const size_t member : members) {
        const std::optional<size_t> user =
            contents.units.contains(member) ? std::nullopt : possibleUserOf(member, contents);
        if (!user)
          continue;
        const size_t first = contents.units.size();
        take(member, true, binary, contents);
        search(members, binary, contents);
        if (inputs[*user].isStillToRead() &&
            llvm::any_of(llvm::drop_begin(contents.units.keys(), first),
                         [&](size_t unit) { return inputs[unit].isAnalysed; }))
          contents.undecided.push_back(*user);
      }
    }
  }

  const Contents &contentsOf(size_t link) {
    const auto [known, isNew] = linked.try_emplace(link);
    Contents &contents = known->second;
    if (!isNew)
      return contents;
    const Binary &binary = links[link].binary;
    std::vector<size_t> members;
    for (const Link::Operand &operand : links[link].operands) {
      const Binary::Kind kind = operand.isUnit ? Binary::Object : links[operand.index].binary.kind;
      if (operand.isUnit) {
        take(operand.index, false, binary, contents);
      } else if (kind == Binary::Archive && !operand.isWhole) {
        const std::vector<size_t> own = unitsOf(links, operand.index);
        search(own, binary, contents);
        llvm::append_range(members, own);
      } else if (kind == Binary::Archive || kind == Binary::Object) {
        for (const size_t unit : unitsOf(links, operand.index))
          take(unit, kind == Binary::Archive, binary, contents);
      } else if (kind != Binary::DeviceLink && operand.index != link) {
        const Contents &library = contentsOf(operand.index);
        contents.defined.insert_range(library.exported);
        for (const uint64_t key : library.needed)
          if (!library.defined.contains(key))
            contents.needed.insert(key);
      }
    }
    // As in a group, or with lld, a later operand may refer to an earlier archive.
    search(members, binary, contents);
    addPossibleMembers(members, binary, contents);
    llvm::copy_if(members, std::back_inserter(contents.leftOut), [&](size_t member) {
      return !contents.units.contains(member) && groups.linkages[member].hasStartUpCode;
    });
    sortUnique(contents.leftOut);
    return contents;
  }

  const Groups &groups;
  llvm::ArrayRef<LinkInput> inputs;
  llvm::ArrayRef<Link> links;
  bool isComplete;
  std::map<size_t, Contents> linked;
};

} // namespace

void noteLinks(llvm::MutableArrayRef<LinkInput> inputs, llvm::ArrayRef<Link> links) {
  for (const auto &[root, link] : llvm::enumerate(links))
    for (const size_t loaded :
         isLoadable(link) ? loadOrderOf(links, root) : llvm::SetVector<size_t>())
      for (const size_t unit : unitsOf(links, loaded)) {
        const Binary &binary = links[loaded].binary;
        LinkInput &input = inputs[unit];
        input.linkedInto.resize(links.size());
        input.linkedInto.set(root);
        input.isInModule |= binary.kind == Binary::Module;
        input.isOpenToModules |= binary.kind == Binary::SharedLibrary || binary.exportsToModules;
      }
}

std::vector<ProgramPlan> linkPrograms(const Groups &groups, const LinkFacts &facts) {
  Linker linker(groups, facts);
  // The user's configuration has the last word.
  const auto isConfigured = [&](const Link::Operand &operand) {
    return operand.isUnit && !groups.inputs[operand.index].programs.empty();
  };
  std::vector<ProgramPlan> plans;
  for (const Binary::Kind kind : {Binary::Executable, Binary::SharedLibrary, Binary::Module})
    for (const auto &[root, link] : llvm::enumerate(facts.links))
      if (link.binary.kind == kind && llvm::none_of(link.operands, isConfigured))
        plans.push_back(linker.plan(root));
  return plans;
}

} // namespace cuconst
