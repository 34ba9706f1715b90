// Finds the bytes of a symbol that a kernel reads only to throw them away. In
//
//   for (int i = 0; i < 20; ++i) header[i] = c_header[i];
//   header[19] = nonce;
//
// element 19 is copied, and replaced before any use. What the symbol holds there does not matter.
//
// It also finds those that are copied and never surely used, as all fields but `gain` are in
//
//   Settings mine = c_settings;
//   return mine.gain;
#pragma once

#include "analysis/device/Observations.h"
#include "analysis/machine/Memory.h"

namespace cuconst {

class LocalCopies {
public:
  /// `address` is that of a read, which gives values with this Value::loadedFrom.
  void noteRead(uint32_t id, const AccessKey &key, const Symbol &symbol, const Value &address);
  /// These take accesses to an array or a structure among the locals.
  void noteLoad(const Value &address, int64_t size);
  void noteStore(const Value &address, int64_t size, const Value &value, Extents &extents);
  /// At the end of a run.
  void addIdle(Extents &extents) const;

private:
  struct Origin {
    uint32_t id = 0;
    AccessKey key;
    const Symbol *symbol = nullptr;
    int64_t offset = 0;
  };
  struct Copy {
    Origin origin;
    int64_t offset = 0;
    int64_t size = 0;

    /// Lists the bytes of the symbol that lie between these offsets of the local.
    void addPart(int64_t begin, int64_t end, std::map<AccessKey, ReadBytes> &list) const;
  };

  static void leaveOut(int64_t begin, int64_t end, std::vector<Copy> &copies);

  Origin latestRead;
  /// By the local that holds them, the copies that nothing has loaded.
  llvm::DenseMap<ObjectId, std::vector<Copy>> unused;
  /// Likewise, the parts of copies that no load with a known offset has had.
  llvm::DenseMap<ObjectId, std::vector<Copy>> idle;
};

} // namespace cuconst
