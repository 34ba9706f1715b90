// The files as Clang sees them: with the stand-in headers, and with every question noted.
#pragma once

#include "tool/cache/Dependencies.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <map>

namespace cuconst {

class Disk : public llvm::vfs::ProxyFileSystem {
public:
  explicit Disk(const Drafts &drafts);

  /// Adds a file that exists for this parse alone.
  void add(llvm::StringRef path, llvm::StringRef contents);
  std::vector<Dependency> dependencies() const;

  /// Which headers read as Hollow.h leaves them, and whether a back end has been read so.
  bool hollowsTables = true;
  bool hollowsBackends = false;
  bool hasHollowBackends = false;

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
  std::map<std::pair<std::string, Dependency::Kind>, Dependency> noted;
};

} // namespace cuconst
