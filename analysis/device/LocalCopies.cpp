#include "analysis/device/LocalCopies.h"

namespace cuconst {

void LocalCopies::noteRead(uint32_t id, const AccessKey &key, const Symbol &symbol,
                           const Value &address) {
  const std::optional<int64_t> offset = address.number.value();
  latestRead = offset ? Origin{id, key, &symbol, *offset} : Origin();
}

void LocalCopies::noteLoad(const Value &address, int64_t size) {
  const auto found = unused.find(address.object);
  if (found == unused.end())
    return;
  std::erase_if(found->second, [&](const Copy &copy) {
    return address.number.high > copy.offset - size && address.number.low < copy.offset + copy.size;
  });
}

void LocalCopies::noteStore(const Value &address, int64_t size, const Value &value,
                            Extents &extents) {
  const std::optional<int64_t> offset = address.number.value();
  if (!offset)
    return;
  if (const auto found = unused.find(address.object); found != unused.end())
    for (const Copy &copy : found->second) {
      const int64_t begin = std::max(*offset, copy.offset);
      const int64_t end = std::min(*offset + size, copy.offset + copy.size);
      const int64_t shift = copy.origin.offset - copy.offset;
      if (begin < end)
        extents.discarded.try_emplace(copy.origin.key, copy.origin.symbol)
            .first->second.add(begin + shift, end + shift);
    }
  if (value.loadedFrom && value.loadedFrom == latestRead.id)
    unused[address.object].push_back({latestRead, *offset, size});
}

} // namespace cuconst
