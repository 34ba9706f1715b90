// RUN: %verify %s
// An overrun is found only if elements are followed into their containers.
// flags: -std=c++20
#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>
__constant__ char table[64];
__global__ void use(char *out) { *out = table[0]; }
extern const char *source;
#define UPLOAD(count) cudaMemcpyToSymbol(table, source, count)

struct Add {
  explicit Add(int &count) : count(&count) {}
  ~Add() { *count += 34; }
  int *count;
};
struct Entry { int count = 68; };

void listed() { std::vector<int> v{4, 68}; UPLOAD(v[1]); } // finds copy-size
void grown() { std::vector<int> v; v.push_back(4); v.push_back(68); UPLOAD(v.back()); } // finds copy-size
void shrunk() { std::vector<int> v{4, 68}; v.pop_back(); UPLOAD(v.back()); }
void summed() { int n = 0; for (int each : std::vector<int>(2, 34)) n += each; UPLOAD(n); } // finds copy-size
void copied() { std::vector<int> v{68}, w = v; v[0] = 4; UPLOAD(w.front()); } // finds copy-size
void ranged() { int all[17] = {}; std::vector<int> v(all, all + 17); UPLOAD(v.size() * sizeof(int)); } // finds copy-size
void objects() { std::vector<Entry> v; v.resize(2); UPLOAD(v.at(1).count); } // finds copy-size
void owners() { int n = 0; { std::vector<std::unique_ptr<Add>> v; for (int i : {0, 1}) v.push_back(std::make_unique<Add>(n)); } UPLOAD(n); } // finds copy-size
void tooShort() { std::vector<char> v; v.push_back(1); cudaMemcpyToSymbol(table, v.data(), 64); } // finds copy-size
void longEnough() { std::vector<char> v; for (int i = 0; i < 64; ++i) v.push_back(1); cudaMemcpyToSymbol(table, v.data(), 64); }
void inserted() { std::vector<char> v(1); v.insert(v.end(), 63, 0); cudaMemcpyToSymbol(table, v.data(), 64); }
void terminated() { std::string s = "abc"; cudaMemcpyToSymbol(table, s.c_str(), s.size() + 1); }
void each() { int n = 0; std::array<int, 2> a{34, 34}; std::for_each(a.begin(), a.end(), [&](int v) { n += v; }); UPLOAD(n); } // finds copy-size
void span() { std::vector<int> v(17); std::span<const int> s = v; UPLOAD(s.size_bytes()); } // finds copy-size

void keyed() { std::map<int, Entry> m; m[1].count = 4; UPLOAD(m[2].count); } // finds copy-size
void sameKey() { std::map<int, Entry> m; m[1].count = 4; UPLOAD(m[1].count); }
void named() { std::map<std::string, int> m{{"small", 4}, {"large", 68}}; UPLOAD(m.at("large")); } // finds copy-size
void found() { std::unordered_map<int, int> m; m.emplace(1, 68); if (auto at = m.find(1); at != m.end()) UPLOAD(at->second); } // finds copy-size
void erased() { std::map<int, int> m{{1, 68}}; m.erase(1); if (m.count(1)) UPLOAD(m[1]); }
void walked() { int n = 0; std::map<int, int> m{{1, 34}, {2, 34}}; for (auto &[key, value] : m) n += value; UPLOAD(n); } // finds copy-size
void actions() { std::map<std::string, std::function<int()>> m; m["go"] = [] { return 68; }; UPLOAD(m["go"]()); } // finds copy-size

// Nothing but the library's own bodies instantiates this class.
template <class T> struct Box { T count = 68; };
void boxes() { std::vector<Box<int>> v(2); UPLOAD(34 * v.size()); } // finds copy-size
