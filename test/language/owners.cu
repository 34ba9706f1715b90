// RUN: %verify %s
// An overrun is found only if objects are followed into their owners, and end with them.
// flags: -std=c++20
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
__constant__ char table[64];
__global__ void use(char *out) { *out = table[0]; }
extern const char *source;
#define UPLOAD(count) cudaMemcpyToSymbol(table, source, count)

struct Base { virtual ~Base() = default; virtual int count() { return 4; } };
struct Set : Base {
  Set(int &target, int value = 68) : target(target), value(value) {}
  ~Set() override { target = value; }
  int count() override { return value; }
  int &target;
  int value;
};
template <class T> struct Box { explicit Box(T value) : value(value) {} T value; };

void made() { UPLOAD(std::make_unique<Box<int>>(68)->value); } // finds copy-size
void converted() { int n; std::unique_ptr<Base> p = std::make_unique<Set>(n); UPLOAD(p->count()); } // finds copy-size
void ended() { int n = 4; { auto p = std::make_unique<Set>(n); } UPLOAD(n); } // finds copy-size
void reset() { int n = 4; std::unique_ptr<Base> p(new Set(n)); p.reset(); UPLOAD(n); } // finds copy-size
void deleter() { int n = 4; { std::unique_ptr<int, void (*)(int *)> p(&n, [](int *q) { *q = 68; }); } UPLOAD(n); } // finds copy-size
void moved() { int n = 4; std::unique_ptr<Set> kept; { auto p = std::make_unique<Set>(n); kept = std::move(p); } UPLOAD(n); }
void released() { int n = 4; { auto p = std::make_unique<Set>(n); p.release(); } UPLOAD(n); }
void array() { auto p = std::make_unique<char[]>(8); cudaMemcpyToSymbol(table, p.get(), 64); } // finds copy-size

void lastOwner() { int n = 4; { std::shared_ptr<Base> p = std::make_shared<Set>(n); auto q = p; } UPLOAD(n); } // finds copy-size
void sharedDeleter() { int n = 4; { std::shared_ptr<void> p(nullptr, [&](void *) { n = 68; }); } UPLOAD(n); } // finds copy-size
void stillShared() { int n = 4; auto p = std::make_shared<Set>(n); { auto q = p; } UPLOAD(n); }

void optional() { std::optional<int> o; o = 68; if (o) UPLOAD(*o); } // finds copy-size
void otherwise() { std::optional<int> o = std::nullopt; UPLOAD(o.value_or(68)); } // finds copy-size
void emplaced() { int n = 4; std::optional<Set> o; o.emplace(n); o.reset(); UPLOAD(n); } // finds copy-size
void present() { UPLOAD(std::make_optional(4).value_or(68)); }

void pair() { UPLOAD(std::make_pair(4, 68).second); } // finds copy-size
void tuple() { std::tuple<char, long, int> t(1, 68, 2); auto u = t; UPLOAD(std::get<1>(u)); } // finds copy-size
void tied() { int a, b; std::tie(a, std::ignore, b) = std::make_tuple(4, 5, 68); UPLOAD(b); } // finds copy-size
void swapped() { int a = 68, b = 4; std::swap(a, b); UPLOAD(a); }
void exchanged() { int a = 68; UPLOAD(std::exchange(a, 4)); } // finds copy-size
