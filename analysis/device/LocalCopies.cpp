#include "analysis/device/LocalCopies.h"

namespace cuconst {

void LocalCopies::Copy::addPart(int64_t begin, int64_t end,
                                std::map<AccessKey, ReadBytes> &list) const {
  begin = std::max(begin, offset);
  end = std::min(end, offset + size);
  const int64_t shift = origin.offset - offset;
  if (begin < end)
    list.try_emplace(origin.key, origin.symbol).first->second.add(begin + shift, end + shift);
}

void LocalCopies::leaveOut(int64_t begin, int64_t end, std::vector<Copy> &copies) {
  std::vector<Copy> left;
  for (const Copy &copy : copies) {
    if (copy.offset < begin)
      left.push_back({copy.origin, copy.offset, std::min(copy.size, begin - copy.offset)});
    if (const int64_t skipped = std::max<int64_t>(end - copy.offset, 0); skipped < copy.size) {
      left.push_back({copy.origin, copy.offset + skipped, copy.size - skipped});
      left.back().origin.offset += skipped;
    }
  }
  copies = std::move(left);
}

void LocalCopies::noteRead(uint32_t id, const AccessKey &key, const Symbol &symbol,
                           const Value &address) {
  const std::optional<int64_t> offset = address.number.value();
  latestRead = offset ? Origin{id, key, &symbol, *offset} : Origin();
}

void LocalCopies::noteLoad(const Value &address, int64_t size) {
  const auto found = unused.find(address.object);
  if (found == unused.end())
    return;
  if (const std::optional<int64_t> offset = address.number.value())
    leaveOut(*offset, *offset + size, idle[address.object]);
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
    for (const Copy &copy : found->second)
      copy.addPart(*offset, *offset + size, extents.discarded);
  if (value.loadedFrom && value.loadedFrom == latestRead.id)
    for (auto *copies : {&unused, &idle})
      (*copies)[address.object].push_back({latestRead, *offset, size});
}

void LocalCopies::addIdle(Extents &extents) const {
  for (const std::vector<Copy> &copies : llvm::make_second_range(idle))
    for (const Copy &copy : copies)
      copy.addPart(copy.offset, copy.offset + copy.size, extents.onlyCopied);
}

} // namespace cuconst
