#include "tool/workspace/ObservationPacking.h"

#include "tool/cache/Packing.h"

#include <bit>

namespace cuconst {
namespace {

template <class T>
concept IsSet = requires(T set, T::value_type member) { set.insert(member); };

/// A position is counted from 1, and 0 stands for null.
class Writer {
public:
  Writer(llvm::StringRef root, const KernelScope &scope) : packer(root) {
    for (const auto [index, module] : llvm::enumerate(scope.modules))
      positions[module] = index + 1;
    for (const auto [index, functionRef] : llvm::enumerate(scope.functionRefs))
      positions[functionRef.function] = index + 1;
    for (const auto [index, symbol] : llvm::enumerate(scope.symbols))
      positions[symbol] = index + 1;
  }

  template <class T> void add(const T &value) {
    if constexpr (HasFields<T>) {
      std::apply([&](const auto &...field) { (add(field), ...); }, const_cast<T &>(value).fields());
    } else if constexpr (std::is_pointer_v<T>) {
      isWithinScope &= !value || positions.contains(value);
      packer.add(positions.lookup(value));
    } else if constexpr (IsSet<T>) {
      packer.add<uint32_t>(value.size());
      for (const auto &member : value)
        add(member);
    } else {
      packer.add(value);
    }
  }
  template <class First, class Second> void add(const std::pair<First, Second> &pair) {
    add(pair.first);
    add(pair.second);
  }
  void add(double value) { add(std::bit_cast<uint64_t>(value)); }
  void add(Site site) { add(std::pair(site.module, site.place)); }
  void add(FunctionRef functionRef) { add(functionRef.function); }
  void add(const AccessKey &key) { add(std::pair(key.where, key.declaration)); }

  Packer packer;
  bool isWithinScope = true;

private:
  llvm::DenseMap<const void *, uint32_t> positions;
};

class Reader {
public:
  Reader(llvm::StringRef bytes, llvm::StringRef root, const KernelScope &scope)
      : unpacker(bytes, root), scope(scope) {}

  template <class T> T next() {
    T value{};
    read(value);
    return value;
  }

private:
  template <class T> void read(T &value) {
    if constexpr (HasFields<T>) {
      std::apply([&](auto &...field) { (read(field), ...); }, value.fields());
    } else if constexpr (IsSet<T>) {
      for (auto count = next<uint32_t>(); count; --count)
        value.insert(next<typename T::value_type>());
    } else {
      unpacker.read(value);
    }
  }
  template <class Key, class Mapped> void read(std::map<Key, Mapped> &map) {
    for (auto count = next<uint32_t>(); count; --count) {
      auto [key, mapped] = next<std::pair<Key, Mapped>>();
      if constexpr (std::is_same_v<Key, AccessKey>)
        key.symbol = mapped.symbol->index;
      map.emplace(key, std::move(mapped));
    }
  }
  template <class First, class Second> void read(std::pair<First, Second> &pair) {
    read(pair.first);
    read(pair.second);
  }
  void read(double &value) { value = std::bit_cast<double>(next<uint64_t>()); }
  void read(Site &site) { site = {pick(scope.modules), next<PlaceId>()}; }
  void read(FunctionRef &functionRef) { functionRef = pick(scope.functionRefs); }
  void read(const Function *&function) { function = pick(scope.functionRefs).function; }
  void read(const Symbol *&symbol) { symbol = pick(scope.symbols); }
  void read(AccessKey &key) { key = {next<Site>(), next<Site>()}; }

  template <class List> List::value_type pick(const List &list) {
    const auto position = next<uint32_t>();
    return position ? list[position - 1] : typename List::value_type();
  }

  Unpacker unpacker;
  const KernelScope &scope;
};

} // namespace

std::optional<std::string> packObservations(llvm::StringRef root, const KernelScope &scope,
                                            const Observations &seen) {
  Writer writer(root, scope);
  writer.add(seen);
  return writer.isWithinScope ? std::optional(std::move(writer.packer.bytes)) : std::nullopt;
}

Observations unpackObservations(llvm::StringRef root, const KernelScope &scope,
                                const Launch &launch, llvm::StringRef bytes) {
  auto seen = Reader(bytes, root, scope).next<Observations>();
  for (ObservedRead &read : llvm::make_second_range(seen.reads))
    read.name = read.symbol->name();
  for (Overrun &overrun : llvm::make_second_range(seen.extents.overruns))
    overrun.launch = launch.site;
  return seen;
}

} // namespace cuconst
