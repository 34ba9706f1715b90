#include "tool/frontend/Disk.h"

#include "tool/files/Embedded.h"
#include "tool/files/Files.h"
#include "tool/frontend/Arguments.h"
#include "tool/frontend/AsmCommas.h"
#include "tool/frontend/Chevrons.h"
#include "tool/frontend/HeaderStubs.h"
#include "tool/project/Installation.h"

namespace vfs = llvm::vfs;

namespace cuconst {
namespace {

class OpenFile : public vfs::File {
public:
  OpenFile(vfs::Status known, llvm::StringRef contents)
      : known(std::move(known)), contents(contents) {}

  llvm::ErrorOr<vfs::Status> status() override {
    return vfs::Status::copyWithNewSize(known, contents.size());
  }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(contents, name.str());
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status known;
  llvm::StringRef contents;
};

void ignoreSystemPragma(std::string &source) {
  for (const llvm::StringRef pragma : {"#pragma GCC system_header", "#pragma clang system_header"})
    if (const size_t at = source.find(pragma); at != std::string::npos)
      source.replace(at, 2, "//");
}

bool isOurs(llvm::StringRef path) { return isUnder(path, StandInFolder.rsplit('/').first); }

} // namespace

Disk::Disk(const Drafts &drafts)
    : ProxyFileSystem(vfs::createPhysicalFileSystem()), drafts(drafts) {
  std::ignore = setCurrentWorkingDirectory("/");
  for (const auto &[name, contents] : standInHeaders())
    add(joinPath(StandInFolder, name), contents);
  for (const auto [name, contents] : clangHeaders())
    ours.addFile(ClangResources + "/include/" + name, 0,
                 llvm::MemoryBuffer::getMemBuffer(contents));
}

void Disk::add(llvm::StringRef path, llvm::StringRef contents) {
  ours.addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(contents));
}

void Disk::note(Dependency dependency) {
  dependency.path = joinPath("/", dependency.path);
  noted.try_emplace({dependency.path, dependency.kind}, dependency);
}

std::vector<Dependency> Disk::dependencies() const {
  std::vector<Dependency> all;
  for (const auto &[key, dependency] : noted)
    if (key.second != Dependency::Presence || !noted.contains({key.first, Dependency::Contents}))
      all.push_back(dependency);
  return all;
}

llvm::ErrorOr<vfs::Status> Disk::status(const llvm::Twine &path) {
  const std::string name = path.str();
  if (const auto link = links.find(name); link != links.end()) {
    const llvm::ErrorOr<vfs::Status> target = ProxyFileSystem::status(link->second);
    return target ? vfs::Status::copyWithNewName(*target, name) : target;
  }
  if (isOurs(name))
    return ours.status(name);
  if (const auto known = statuses.find(name); known != statuses.end())
    return known->second;
  llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(name);
  if (const std::string *draft = found ? drafts.find(name) : nullptr)
    found = vfs::Status::copyWithNewSize(*found, draft->size());
  note({Dependency::Presence, name, !found ? "" : found->isDirectory() ? "d" : "f"});
  statuses.try_emplace(name, found);
  return found;
}

llvm::ErrorOr<std::unique_ptr<vfs::File>> Disk::openFileForRead(const llvm::Twine &path) {
  const std::string name = path.str();
  if (const auto link = links.find(name); link != links.end())
    return vfs::File::getWithPath(ProxyFileSystem::openFileForRead(link->second), name);
  if (isOurs(name))
    return ours.openFileForRead(name);
  const llvm::ErrorOr<vfs::Status> found = status(name);
  if (!found)
    return found.getError();
  if (!found->isRegularFile())
    return ProxyFileSystem::openFileForRead(name);
  const bool isStub = isBackend(name) ? stubsBackends : stubsTables && isRandomTable(name);
  hasStubbedBackends |= isStub && isBackend(name);
  const std::string key = (isStub ? "stub " : "") + name;
  if (!texts.contains(key)) {
    const uint64_t stamp = drafts.find(name) ? 0 : stampOf(name);
    std::optional<std::string> contents =
        llvm::expectedToOptional(drafts.read(joinPath("/", name)));
    note({Dependency::Contents, name, contents ? digestOf(*contents) : "", stamp});
    if (!contents)
      return std::make_error_code(std::errc::permission_denied);
    if (window && window->first == name)
      window->second.isolate(*contents);
    if (llvm::is_contained(forcedIncludes, name))
      ignoreSystemPragma(*contents);
    joinChevrons(*contents);
    addAsmCommas(*contents);
    if (isStub && isBackend(name))
      stubBackend(name, *contents);
    else if (isStub)
      stubRandomTable(*contents);
    texts[key] = std::move(*contents);
  }
  return std::make_unique<OpenFile>(*found, texts[key]);
}

vfs::directory_iterator Disk::dir_begin(const llvm::Twine &path, std::error_code &error) {
  note({Dependency::Listing, path.str(), answerTo(Dependency::Listing, path.str())});
  return ProxyFileSystem::dir_begin(path, error);
}

std::error_code Disk::getRealPath(const llvm::Twine &path, llvm::SmallVectorImpl<char> &real) {
  const std::string target = answerTo(Dependency::Target, path.str());
  note({Dependency::Target, path.str(), target});
  real.assign(target.begin(), target.end());
  return {};
}

} // namespace cuconst
