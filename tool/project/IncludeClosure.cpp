#include "tool/project/IncludeClosure.h"

#include "tool/cache/Dependencies.h"
#include "tool/cache/Packing.h"
#include "tool/files/Files.h"

#include "tool/files/Inputs.h"
#include "tool/project/Libraries.h"

#include "llvm/Support/FileSystem.h"

namespace cuconst {

bool isCcclHeader(llvm::StringRef name) {
  return name.starts_with("thrust/") || name.starts_with("cub/") ||
         (name.starts_with("cuda/") && !name.contains('.'));
}

bool IncludeClosure::includesCccl() const {
  return llvm::any_of(outside, [](const auto &use) { return isCcclHeader(use.first->name); });
}

bool IncludeClosure::includesHip() const {
  return llvm::any_of(outside, [](const auto &use) { return use.first->name.starts_with("hip/"); });
}

bool IncludeClosure::spells(llvm::StringRef identifier) const {
  return llvm::any_of(details, [word = nameHash(identifier)](const File &file) {
    return file.lexicalIndex->uses(word);
  });
}

const llvm::StringMapEntry<LexicalIndex> &IncludeScanner::load(llvm::StringRef path) {
  return load(path, path, lexicalIndexOf);
}

bool IncludeScanner::spellsConstant(llvm::StringRef path) {
  const auto glance = [](llvm::StringRef source) {
    return LexicalIndex{.namesSymbols =
                            source.contains("__constant__") || source.contains("MemcpyToSymbol")};
  };
  return load(path.str() + "\n", path, glance).second.namesSymbols;
}

const LexicalIndex &IncludeScanner::lexicalIndexOfSource(const Command &command) {
  const std::string &path = command.build.file.name;
  if (!command.window)
    return lexicalIndex(path);
  return load(path + "\n" + std::to_string(command.window->begin), path,
              [&](std::string &source) {
                command.window->isolate(source);
                return lexicalIndexOf(source);
              })
      .second;
}

const llvm::StringMapEntry<LexicalIndex> &
IncludeScanner::load(llvm::StringRef key, llvm::StringRef path,
                     llvm::function_ref<LexicalIndex(std::string &)> make) {
  const auto [entry, isNew] = lexicalIndexes.try_emplace(key);
  if (!isNew)
    return *entry;
  noteInput(path);
  const uint64_t stamp = drafts.find(path) ? 0 : stampOf(path.str());
  if (const auto old = recalled.find(key); old != recalled.end() && old->second.stamp == stamp) {
    entry->second = std::move(old->second);
  } else if (llvm::Expected<std::string> source = drafts.read(path)) {
    entry->second = make(*source);
    entry->second.stamp = stamp;
    hasLearned |= stamp != 0;
  } else {
    entry->second.problem = llvm::toString(source.takeError());
  }
  return *entry;
}

void IncludeScanner::recall(const Cache &cache, llvm::StringRef key) {
  const std::string bytes = cache.load(key).value_or("");
  for (Unpacker unpacker(bytes, ""); !unpacker.isAtEnd();)
    unpacker.read(recalled[unpacker.next<std::string>()]);
}

void IncludeScanner::remember(Cache &cache, llvm::StringRef key) const {
  if (!hasLearned || !cache.isOn())
    return;
  std::string bytes;
  for (const auto &[path, lexicalIndex] : lexicalIndexes)
    if (lexicalIndex.stamp)
      bytes += pack("", path.str(), lexicalIndex);
  cache.store(key, bytes);
}

llvm::StringRef IncludeScanner::resolve(const Include &include, llvm::StringRef from,
                                        const Command &command) {
  const auto lookIn = [&](llvm::StringRef folder) -> llvm::StringRef {
    const std::string path =
        include.name.starts_with('/') ? include.name : folder.str() + "/" + include.name;
    const auto [entry, isNew] = realPaths.try_emplace(path);
    if (!isNew)
      return entry->second;
    noteInput(path);
    if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_directory(path))
      entry->second = realPath(path);
    return entry->second;
  };
  if (include.name.starts_with("hip/") && !standInFor(include.name).empty())
    return {};
  llvm::SmallVector<llvm::StringRef, 16> folders;
  if (!include.isAngled) {
    folders.push_back(from.rsplit('/').first);
    llvm::append_range(folders, command.quoteFolders);
  }
  llvm::append_range(folders, command.includeFolders);
  if (include.isNext) {
    const auto *own = llvm::find_if(llvm::reverse(folders), [&](llvm::StringRef folder) {
                        return lookIn(folder) == from;
                      }).base();
    folders.erase(folders.begin(), own);
  }
  for (const llvm::StringRef folder : folders)
    if (const llvm::StringRef found = lookIn(folder); !found.empty())
      return found;
  const auto renamed = command.renamedHeaders.find(include.name);
  return renamed == command.renamedHeaders.end() ? "" : load(renamed->second).first();
}

/// Whether the code uses a macro that leads, through other macros, to a symbol.
static bool expandsToSymbol(llvm::ArrayRef<const LexicalIndex *> lexicalIndexes) {
  llvm::DenseSet<NameHash> leading;
  for (bool grew = true; std::exchange(grew, false);)
    for (const LexicalIndex *lexicalIndex : lexicalIndexes)
      for (const SpelledMacro &macro : lexicalIndex->definitions)
        if (macro.namesSymbols || (!leading.empty() && llvm::any_of(macro.body, [&](NameHash word) {
              return leading.contains(word);
            })))
          grew |= leading.insert(macro.name).second;
  return llvm::any_of(leading, [&](NameHash word) {
    return llvm::any_of(lexicalIndexes,
                        [&](const LexicalIndex *lexicalIndex) { return lexicalIndex->uses(word); });
  });
}

/// The command's -D and -include flags as source text.
static std::string predefinitions(const Command &command) {
  std::string source;
  for (llvm::StringRef macro : command.macros)
    if (macro.consume_front("-D"))
      source += ("#define " + macro.split('=').first + " " + macro.split('=').second + "\n").str();
  for (const std::string &header : command.preIncludes)
    source += "#include \"" + header + "\"\n";
  return source;
}

IncludeClosure IncludeScanner::includeClosure(const Command &command) {
  IncludeClosure includeClosure;
  const std::string predefined = predefinitions(command);
  LexicalIndex &flags = lexicalIndexes["\n" + predefined];
  if (flags.digest.empty())
    flags = lexicalIndexOf(predefined);
  std::vector<const LexicalIndex *> seen{&flags};
  llvm::DenseSet<const LexicalIndex *> known;
  const auto visit = [&](const auto &self, llvm::StringRef path, bool isCertain, const Include *by,
                         size_t includer) -> void {
    const auto &entry = load(path);
    const LexicalIndex &lexicalIndex =
        includeClosure.files.empty() ? lexicalIndexOfSource(command) : entry.second;
    if (!known.insert(&entry.second).second)
      return;
    seen.push_back(&lexicalIndex);
    const size_t index = includeClosure.files.size();
    includeClosure.files.push_back(entry.first());
    includeClosure.details.push_back({&lexicalIndex, by, includer});
    if (isCertain)
      includeClosure.certainFiles.insert(entry.first().data());
    for (const Include &include : lexicalIndex.includes)
      if (const llvm::StringRef found = resolve(include, entry.first(), command); found.empty())
        includeClosure.outside.emplace_back(&include, entry.first());
      else
        self(self, found, isCertain && !include.isConditional, &include, index);
  };
  const auto follow = [&](const Include &include, llvm::StringRef from) {
    if (const llvm::StringRef found = resolve(include, from, command); !found.empty())
      visit(visit, found, false, nullptr, 0);
  };
  visit(visit, command.build.file.name, true, nullptr, 0);
  for (const Include &include : flags.includes)
    follow(include, command.build.file.name);

  for (size_t file = 0; file < includeClosure.files.size() && !includeClosure.isRelevant; ++file)
    for (const NameHash macro : seen[file + 1]->computedIncludes) {
      std::vector<const Include *> headers;
      for (const LexicalIndex *lexicalIndex : seen)
        for (const SpelledMacro &definition : lexicalIndex->definitions)
          if (definition.name == macro)
            headers.push_back(&definition.header);
      for (const Include *header : headers) {
        includeClosure.isRelevant |= header->name.empty();
        follow(*header, includeClosure.files[file]);
      }
    }
  for (const LexicalIndex *lexicalIndex : seen) {
    includeClosure.bytes += lexicalIndex->size;
    includeClosure.isRelevant |= lexicalIndex->namesSymbols || !lexicalIndex->problem.empty();
    includeClosure.hasKernels |= lexicalIndex->uses(nameHash("__global__"));
    for (const char *name : {"cub", "cuda_cub"})
      includeClosure.needsBackends |= lexicalIndex->uses(nameHash(name));
    includeClosure.testsArchitecture |= lexicalIndex->testsArchitecture;
    includeClosure.hasTextureReferences |= lexicalIndex->hasTextureReferences;
    includeClosure.launches |=
        lexicalIndex->launches ||
        llvm::any_of(lexicalIndex->definitions, [&](const SpelledMacro &macro) {
          return macro.launches && !macro.isConditional && seen[1]->uses(macro.name);
        });
  }
  includeClosure.needsOldThrust = llvm::any_of(seen, std::mem_fn(&LexicalIndex::usesOldThrust)) &&
                                  llvm::none_of(seen, std::mem_fn(&LexicalIndex::extendsThrust));
  includeClosure.isRelevant = includeClosure.isRelevant || expandsToSymbol(seen);
  return includeClosure;
}

} // namespace cuconst
