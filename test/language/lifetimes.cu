// RUN: %verify %s
// An overrun is found only if the count is followed through each constructor and destructor.
// flags: -std=c++20
__constant__ char table[64];
__global__ void use(char *out) { *out = table[0]; }
extern const char *source;
#define UPLOAD(count) cudaMemcpyToSymbol(table, source, count)

struct Set {
  int &count;
  int value;
  ~Set() { count = value; }
};
struct Add {
  int *count;
  ~Add() { *count += 34; }
};
struct Holder { Set member; };
struct Derived : Set {};
struct Base { virtual ~Base() = default; };
struct Virtual : Base {
  explicit Virtual(int &count) : member{count, 68} {}
  Set member;
};
struct Counted {
  static inline int ended = 0;
  ~Counted() { ended += 17; }
};
struct Here {
  Here() : self(this) {}
  Here(const Here &) : self(nullptr) {}
  Here *self;
};
static void take(Set) {}
static Here named() { Here made; return made; }
static int early(int &count, bool leaves) {
  Set guard{count, 68};
  if (leaves)
    return 1;
  return 0;
}
static int &once() {
  static int calls = *source * 0 + 34;
  return calls;
}

void local() { int n = 4; { Set s{n, 68}; } UPLOAD(n); } // finds copy-size
void member() { int n = 4; { Holder h{{n, 68}}; } UPLOAD(n); } // finds copy-size
void base() { int n = 4; { Derived d{{n, 68}}; } UPLOAD(n); } // finds copy-size
void temporary() { int n = 4; Set{n, 68}; UPLOAD(n); } // finds copy-size
void argument() { int n = 4; take({n, 68}); UPLOAD(n); } // finds copy-size
void array() { int n = 0; { Add two[2] = {{&n}, {&n}}; } UPLOAD(n); } // finds copy-size
void deleted() { int n = 4; delete new Set{n, 68}; UPLOAD(n); } // finds copy-size
void deletedBase() { int n = 4; Base *b = new Virtual(n); delete b; UPLOAD(n); } // finds copy-size
void deletedArray() { Counted::ended = 0; delete[] new Counted[4]; UPLOAD(Counted::ended); } // finds copy-size
void returned(bool leaves) { int n = 4; early(n, leaves); UPLOAD(n); } // finds copy-size
void broken() { int n = 4; for (;;) { Set s{n, 68}; break; } UPLOAD(n); } // finds copy-size
void reversed() { int n = 4; { Set a{n, 68}, b{n, 8}; } UPLOAD(n); } // finds copy-size
void extended() { int n = 68; const Set &s = Set{n, 4}; UPLOAD(n); } // finds copy-size
void inPlace() { const Here h = named(); UPLOAD(h.self == &h ? 68 : 4); } // finds copy-size

void stillAlive() { int n = 4; Set s{n, 68}; UPLOAD(n); }
void cured() { int n = 68; { Holder h{{n, 4}}; } UPLOAD(n); }
void neverMade() { int n = 4; false && (Set{n, 68}, true); UPLOAD(n); }
void notDeleted() { int n = 4; new Set{n, 68}; UPLOAD(n); }
void initialisedOnce() { once() = 4; UPLOAD(once() * 2); }
