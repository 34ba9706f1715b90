// Packs plain data into bytes, for the cache and for the way back from a worker. A struct takes
// part by listing its members in `fields()`.
#pragma once

#include "llvm/ADT/StringExtras.h"

#include <cstring>
#include <optional>
#include <string>
#include <vector>

namespace cuconst {

/// Packed bytes that wait in memory, compressed.
struct Packed {
  Packed() = default;
  explicit Packed(llvm::StringRef plain);
  std::string expand() const;

  std::string bytes;
  uint64_t plainSize = 0;
};

template <class T>
concept HasFields = requires(T value) { value.fields(); };

/// A value that is stored byte for byte.
template <class T>
concept Plain = std::has_unique_object_representations_v<T> && !HasFields<T>;

/// Strings are stored without the project's root, so that they follow a checkout that moves.
class Packer {
public:
  explicit Packer(llvm::StringRef root) : root(root) {}

  template <class T> void add(const T &value) {
    if constexpr (HasFields<T>) {
      std::apply([&](const auto &...field) { (add(field), ...); }, const_cast<T &>(value).fields());
    } else {
      static_assert(Plain<T>);
      bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    }
  }
  template <class T> void add(const std::vector<T> &values) {
    add<uint32_t>(values.size());
    if constexpr (Plain<T>)
      bytes.append(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T));
    else
      for (const T &value : values)
        add(value);
  }
  template <class T> void add(const std::optional<T> &value) {
    add(value.has_value());
    if (value)
      add(*value);
  }
  void add(const Packed &packed) {
    addPiece(packed.bytes);
    add(packed.plainSize);
  }
  void add(const std::string &string) {
    size_t start = 0;
    for (size_t at = root.size() > 1 ? string.find(root) : std::string::npos;
         at != std::string::npos; at = string.find(root, at + root.size()))
      if (const char next = string[at + root.size()]; !next || next == '/' || next == '"') {
        addPiece(llvm::StringRef(string).slice(start, at));
        add(true);
        start = at + root.size();
      }
    addPiece(llvm::StringRef(string).substr(start));
    add(false);
  }

  std::string bytes;

private:
  void addPiece(llvm::StringRef piece) {
    add<uint32_t>(piece.size());
    bytes += piece;
  }
  llvm::StringRef root;
};

/// Reads what this same build packed; the cache checks that with a digest.
class Unpacker {
public:
  Unpacker(llvm::StringRef bytes, llvm::StringRef root) : bytes(bytes), root(root) {}

  template <class T> void read(T &value) {
    if constexpr (HasFields<T>) {
      std::apply([&](auto &...field) { (read(field), ...); }, value.fields());
    } else if (const llvm::StringRef raw = take(sizeof value); raw.size() == sizeof value) {
      std::memcpy(&value, raw.data(), sizeof value);
    }
  }
  template <class T> void read(std::vector<T> &values) {
    values.assign(std::min<size_t>(next<uint32_t>(), bytes.size()), T());
    if constexpr (Plain<T>)
      llvm::copy(take(values.size() * sizeof(T)), reinterpret_cast<char *>(values.data()));
    else
      for (T &value : values)
        read(value);
  }
  template <class T> void read(std::optional<T> &value) {
    value.reset();
    if (next<bool>())
      read(value.emplace());
  }
  void read(Packed &packed) {
    packed.bytes = take(next<uint32_t>());
    read(packed.plainSize);
  }
  void read(std::string &string) {
    string = take(next<uint32_t>());
    while (next<bool>())
      (string += root) += take(next<uint32_t>());
  }
  template <class T> T next() {
    T value{};
    read(value);
    return value;
  }
  bool isAtEnd() const { return bytes.empty(); }

private:
  llvm::StringRef take(size_t size) {
    return std::exchange(bytes, bytes.substr(size)).take_front(size);
  }
  llvm::StringRef bytes;
  llvm::StringRef root;
};

template <class... Values> std::string pack(llvm::StringRef root, const Values &...values) {
  Packer packer(root);
  (packer.add(values), ...);
  return std::move(packer.bytes);
}

template <class T> T unpack(llvm::StringRef root, llvm::StringRef bytes) {
  return Unpacker(bytes, root).next<T>();
}

} // namespace cuconst
