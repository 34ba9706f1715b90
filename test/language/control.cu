// RUN: %verify %s
// An overrun is found only if the count is followed through each jump.
// flags: -std=c++20
#include <stdexcept>
#include <utility>
__constant__ char table[64];
__global__ void use(char *out) { *out = table[0]; }
extern const char *source;
#define UPLOAD(count) cudaMemcpyToSymbol(table, source, count)

struct Set {
  int &count;
  int value;
  ~Set() { count = value; }
};
struct Failure : std::runtime_error {
  explicit Failure(int count) : runtime_error("failed"), count(count) {}
  int count;
};
static void fail(int count) { throw Failure(count); }
static void failGuarded(int &count) { Set s{count, 68}; fail(0); }
#define FOUR(n) case n: return n; case n + 1: return 0; case n + 2: case n + 3: break;
static int choose(int key) {
  int count = 8;
  switch (key) {
    FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(68)
  case -3:
    count = 60;
  case 100 ... 110:
    count += 8;
    break;
  default:
    count = 72;
  }
  return count;
}

void caught() { int n = 4; try { fail(68); } catch (const Failure &f) { n = f.count; } UPLOAD(n); } // finds copy-size
void caughtAsBase() { int n = 4; try { fail(0); } catch (int) { n = 8; } catch (std::exception &) { n = 68; } UPLOAD(n); } // finds copy-size
void thrownAgain() { int n = 4; try { try { throw 68; } catch (...) { throw; } } catch (int v) { n = v; } UPLOAD(n); } // finds copy-size
void unwound() { int n = 4; try { failGuarded(n); } catch (...) {} UPLOAD(n); } // finds copy-size
void notThrown() { int n = 68; try { n = 4; } catch (...) { n = 72; } UPLOAD(n); }
void cutShort() { int n = 4; try { fail(0); n = 68; } catch (...) {} UPLOAD(n); }

void backwards() { int n = 0; again: n += 17; if (n < 60) goto again; UPLOAD(n); } // finds copy-size
void intoTheLoop() { int n = 0; goto test; again: n += 17; test: if (n < 60) goto again; UPLOAD(n); } // finds copy-size
void twoLabels() { int n = 0; a: n += 30; b: n += 2; if (n == 32) goto b; if (n == 34) goto a; UPLOAD(n + 2); } // finds copy-size
void outOfScope() { int n = 4; { Set s{n, 68}; goto out; } out: UPLOAD(n); } // finds copy-size
void shrinks() { int n = 80; again: n -= 8; if (n > 64) goto again; UPLOAD(n); }

void longSwitch() { UPLOAD(choose(68)); } // finds copy-size
void fallsThrough() { UPLOAD(choose(-3)); } // finds copy-size
void noCase() { UPLOAD(choose(50)); } // finds copy-size
void range() { UPLOAD(choose(105)); UPLOAD(choose(7)); }

void bound() { struct { int a, b; } s{4, 68}; auto [a, b] = s; UPLOAD(b); } // finds copy-size
void boundPair() { auto [a, b] = std::pair(4, 68); UPLOAD(b); } // finds copy-size
void boundArray() { int both[] = {68, 68}; auto &[a, b] = both; a = 4; UPLOAD(both[0]); }
