// The files as Clang sees them: with the stand-in headers, and with every question noted.
#pragma once

#include "tool/cache/Dependencies.h"
#include "tool/index/LexicalIndex.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <map>

namespace cuconst {

class Disk : public llvm::vfs::ProxyFileSystem {
public:
  explicit Disk(const Drafts &drafts);

  /// Adds a file that exists for this parse alone.
  void add(llvm::StringRef path, llvm::StringRef contents);
  /// Likewise, with the contents of a file that is not noted.
  void addLink(llvm::StringRef path, std::string target) { links[path] = std::move(target); }
  std::vector<Dependency> dependencies() const;

  /// Which headers read as HeaderStubs.h leaves them, and whether a back end has been read so.
  bool stubsTables = true;
  bool stubsBackends = false;
  bool hasStubbedBackends = false;

  /// The headers given with -include. Their `#pragma GCC system_header` is ignored: CMake's
  /// precompiled header starts with one, and then includes the project's own headers.
  std::vector<std::string> forcedIncludes;
  /// Of this file, only the source that stands in one of its strings is read.
  std::optional<std::pair<std::string, EmbeddedSource>> window;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &path, std::error_code &error) override;
  std::error_code getRealPath(const llvm::Twine &path, llvm::SmallVectorImpl<char> &real) override;

private:
  void note(Dependency dependency);

  const Drafts &drafts;
  llvm::vfs::InMemoryFileSystem ours;
  /// Every pass over a unit gets the same answers.
  llvm::StringMap<llvm::ErrorOr<llvm::vfs::Status>> statuses;
  llvm::StringMap<std::string> texts;
  llvm::StringMap<std::string> links;
  std::map<std::pair<std::string, Dependency::Kind>, Dependency> noted;
};

} // namespace cuconst
