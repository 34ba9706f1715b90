// RUN: %verify %s
// An overrun is found only if each indirect call reaches its target.
// flags: -std=c++20
#include <functional>
#include <tuple>
__constant__ char table[64];
__global__ void use(char *out) { *out = table[0]; }
extern const char *source;
#define UPLOAD(count) cudaMemcpyToSymbol(table, source, count)

struct Shape { virtual int count() const { return 4; } int pad = 0; };
struct Other { virtual void unused() {} };
struct Large : Other, Shape {
  int count() const override { return own; }
  int viaBase() const { return Shape::count(); }
  int own = 68;
};
struct Early : Shape { Early() : seen(count()) {} int seen; };
struct Late : Early { int count() const override { return 68; } };
struct Top { explicit Top(int n) : n(n) {} int n; virtual int get() { return 4; } };
struct Left : virtual Top { Left() : Top(4) {} int read() { return n; } };
struct Right : virtual Top { Right() : Top(8) {} int get() override { return 68; } };
struct Diamond : Left, Right { Diamond() : Top(68) {} };
struct Heir : Top { using Top::Top; };
static int large() { return 68; }
static int small() { return 4; }
static int sum(int a, int b) { return a + b; }
static void grow(int &count) { count = 68; }
static int (*const choices[])() = {small, large};

void overridden() { Large l; const Shape &s = l; UPLOAD(s.count()); } // finds copy-size
void qualified() { UPLOAD(Large().viaBase()); }
void whileConstructed() { UPLOAD(Late().seen); }
void virtualBase() { Diamond d; UPLOAD(d.read()); } // finds copy-size
void dominant() { Diamond d; Left &l = d; UPLOAD(l.get()); } // finds copy-size
void ownVirtualBase() { Left l; UPLOAD(l.read()); }
void inherited() { UPLOAD(Heir(68).n); } // finds copy-size
void downCast() { Large l; Shape *s = &l; UPLOAD(dynamic_cast<Large *>(s)->own); } // finds copy-size

void fromTable() { UPLOAD(choices[1]()); } // finds copy-size
void otherEntry() { UPLOAD(choices[0]()); }
void method() { Large l; auto m = &Shape::count; UPLOAD((l.*m)()); } // finds copy-size
void field() { Large l; auto m = &Large::own; UPLOAD(l.*m); } // finds copy-size
void lambdaPointer() { int (*f)(int) = [](int n) { return n * 2; }; UPLOAD(f(34)); } // finds copy-size

void function() { int n = 34; std::function<int(int)> f = [n](int m) { return n + m; }; UPLOAD(f(34)); } // finds copy-size
void generic() { std::function<long(int)> f = [](auto m) { return m; }; auto g = f; UPLOAD(g(68)); } // finds copy-size
void reassigned() { std::function<int()> f = large; f = small; UPLOAD(f()); }
void empty() { std::function<int()> f; UPLOAD(f ? 4 : 68); } // finds copy-size
void bound() { UPLOAD(std::bind(sum, 60, std::placeholders::_1)(8)); } // finds copy-size
void boundMethod() { Large l; std::function<int()> f = std::bind(&Large::count, &l); UPLOAD(f()); } // finds copy-size
void boundReference() { int n = 4; std::bind(grow, std::ref(n))(); UPLOAD(n); } // finds copy-size
void boundCopy() { int n = 4; std::bind(grow, n)(); UPLOAD(n); }
void invoked() { UPLOAD(std::invoke(sum, 60, 8)); } // finds copy-size
void applied() { UPLOAD(std::apply(sum, std::make_tuple(60, 8))); } // finds copy-size
