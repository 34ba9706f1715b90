"""The forms of C++ in which a statement or a value can be dressed.

A form is the code that takes the place of what it dresses, then the types and definitions that
this code needs. `@` becomes a number that makes names unique. A piece that begins with `struct`,
`template` or `extern` goes into the program's header; any other can stand in any file.
"""

# The statement in the place of RUN is run exactly once. The one in the place of SKIP is never run.
STATEMENTS = {
    # Lifetimes.
    "constructor": ["Made@ made@;", "struct Made@ { Made@(); };", "Made@::Made@() { RUN }"],
    "chosen constructor": [
        "Made@ made@(1);",
        "struct Made@ { Made@(); explicit Made@(int); Made@(int, int); };",
        "Made@::Made@() { SKIP }",
        "Made@::Made@(int n) : Made@(n, n) {}",
        "Made@::Made@(int, int) { RUN }",
    ],
    "guard": ["{ Guard@ guard@; }", "GUARD"],
    "temporary": ["Guard@();", "GUARD"],
    "extended temporary": ["{ const Guard@ &kept@ = Guard@(); }", "GUARD"],
    "member": ["{ Whole@ whole@; }", "GUARD", "struct Whole@ { int n = 0; Guard@ part; };"],
    "base": ["{ Whole@ whole@; }", "GUARD", "struct Whole@ : Guard@ { int n = 0; };"],
    "array of guards": [
        "{ Guard@ guards@[2]; guards@[1].armed = true; }",
        "struct Guard@ { bool armed = false; ~Guard@(); };",
        "Guard@::~Guard@() { if (armed) { RUN } }",
    ],
    "moved guard": [
        "{ Guard@ first@; Guard@ second@(std::move(first@)); }",
        "struct Guard@ { bool armed = true; Guard@() = default; Guard@(Guard@ &&from) { from.armed = false; } ~Guard@(); };",
        "Guard@::~Guard@() { if (armed) { RUN } }",
    ],
    "parameter": ["take@(Guard@());", "GUARD", "void take@(Guard@) {}"],
    "returned guard": ["{ auto got@ = make@(); }", "GUARD", "Guard@ make@() { return {}; }"],
    "delete": ["Guard@ *guard@ = new Guard@; delete guard@;", "GUARD"],
    "virtual destructor": [
        "Base@ *base@ = new Derived@; delete base@;",
        "struct Base@ { virtual ~Base@() = default; };",
        "struct Derived@ : Base@ { ~Derived@() override; };",
        "Derived@::~Derived@() { RUN }",
    ],
    "function static": [
        "once@(); once@();",
        "struct Made@ { Made@(); };",
        "Made@::Made@() { RUN }",
        "void once@() { static Made@ made; }",
    ],
    "static flag": [
        "once@(); once@();",
        "void once@() { static bool done = false; if (done) return; done = true; RUN }",
    ],
    "static constructor": [
        "if (ready@) { RUN } else { SKIP }",
        "extern bool ready@;",
        "bool ready@ = false;",
        "static struct Start@ { Start@() { ready@ = true; } } start@;",
    ],
    # Control.
    "try": ["try { RUN } catch (...) { SKIP }"],
    "handler": ["try { fail@(1); SKIP } catch (const std::exception &) { RUN }", "FAIL"],
    "chosen handler": ["try { throw 1; } catch (float) { SKIP } catch (int) { RUN }"],
    "not thrown": ["try { fail@(0); RUN } catch (const std::exception &) { SKIP }", "FAIL"],
    "rethrow": [
        "try { try { fail@(1); } catch (...) { throw; } SKIP } catch (const std::runtime_error &) { RUN }",
        "FAIL",
    ],
    "unwinding": ["try { Guard@ guard@; fail@(1); } catch (...) {}", "GUARD", "FAIL"],
    "backward goto": [
        "int trip@ = 0; again@: if (trip@ == 1) { RUN } if (++trip@ < 3) goto again@;"
    ],
    "forward goto": ["goto past@; { SKIP } past@: { RUN }"],
    "loop": ["for (int i@ = 0; i@ < 3; ++i@) { if (i@ < 2) continue; RUN }"],
    "do while": ["do { { RUN } break; { SKIP } } while (true);"],
    "switch": [
        "pick@(2);",
        "void pick@(int n) { switch (n) { case 1: { SKIP } break; case 2: case 3: { RUN } } }",
    ],
    "early return": ["step@(true);", "void step@(bool stop) { { RUN } if (stop) return; SKIP }"],
    "recursion": ["down@(2);", "void down@(int n) { if (n) return down@(n - 1); RUN }"],
    "binding": ["auto [yes@, no@] = std::pair(true, false); if (yes@) { RUN } if (no@) { SKIP }"],
    "omp single": [
        "region@();",
        "void region@() {\n#pragma omp parallel num_threads(2)\n#pragma omp single\n{ RUN } }",
    ],
    "omp thread 0": [
        "region@();",
        "void region@() {\n#pragma omp parallel num_threads(2)\nif (omp_get_thread_num() == 0) { RUN } }",
    ],
    "after omp for": [
        "region@();",
        "void region@() { int squares[8];\n#pragma omp parallel for\nfor (int i = 0; i < 8; ++i) squares[i] = i * i;\nRUN }",
    ],
    # Calls.
    "function": ["step@();", "STEP"],
    "lambda": ["auto lambda@ = [] { RUN }; auto unused@ = [] { SKIP }; lambda@();"],
    "template": ["apply@([] { RUN });", "template <class F> void apply@(F f) { f(); }"],
    "virtual": ["Derived@ object@; Base@ &base@ = object@; base@.act();", "VIRTUAL"],
    "second base": [
        "Both@ object@; Base@ *base@ = &object@; base@->act();",
        "VIRTUAL",
        "struct Other@ { virtual ~Other@() = default; long n = 0; };",
        "struct Both@ : Other@, Derived@ {};",
    ],
    "virtual base": [
        "Both@ object@; Left@ &left@ = object@; left@.act();",
        "struct Base@ { virtual void act(); };",
        "struct Left@ : virtual Base@ {};",
        "struct Right@ : virtual Base@ { void act() override; };",
        "struct Both@ : Left@, Right@ {};",
        "void Base@::act() { SKIP }",
        "void Right@::act() { RUN }",
    ],
    "virtual in constructor": [
        "Derived@ object@;",
        "struct Base@ { Base@() { act(); } virtual void act(); };",
        "struct Derived@ : Base@ { void act() override; };",
        "void Base@::act() { RUN }",
        "void Derived@::act() { SKIP }",
    ],
    "function object": ["std::function<void()> call@ = [] { SKIP }; call@ = [] { RUN }; call@();"],
    "callback": [
        "notify@(step@);",
        "STEP",
        "void notify@(const std::function<void()> &callback) { if (callback) callback(); }",
    ],
    "bind": [
        "auto bound@ = std::bind(choose@, std::placeholders::_1, 2); bound@(1);",
        "void choose@(int a, int b) { if (a < b) { RUN } else { SKIP } }",
    ],
    "bound method": ["Object@ object@; std::bind(&Object@::act, &object@)();", "OBJECT"],
    "invoke": ["Object@ object@; std::invoke(&Object@::act, object@);", "OBJECT"],
    "member pointers": [
        "Object@ object@; void (Object@::*methods@[])() = {&Object@::idle, &Object@::act}; (object@.*methods@[1])();",
        "OBJECT",
    ],
    "function pointers": [
        "steps@[1]();",
        "STEP",
        "void idle@() { SKIP }",
        "extern void (*steps@[2])();",
        "void (*steps@[2])() = {idle@, step@};",
    ],
    "call_once": [
        "std::once_flag once@; std::call_once(once@, [] { RUN }); std::call_once(once@, [] { SKIP });"
    ],
    "thread": ["std::thread thread@(step@); thread@.join();", "STEP"],
    "jthread": ["{ std::jthread thread@([] { RUN }); }"],
    "async": ["std::async(std::launch::async, step@).get();", "STEP"],
    "lock": ["{ std::mutex mutex@; std::lock_guard<std::mutex> lock@(mutex@); RUN }"],
    # Owners and containers.
    "make_unique": ["auto owner@ = std::make_unique<Object@>(); owner@->act();", "OBJECT"],
    "owned virtual": [
        "make@()->act();",
        "VIRTUAL",
        "std::unique_ptr<Base@> make@() { return std::make_unique<Derived@>(); }",
    ],
    "unique reset": ["auto owner@ = std::make_unique<Guard@>(); owner@.reset();", "GUARD"],
    "make_shared": [
        "std::shared_ptr<Base@> owner@ = std::make_shared<Derived@>(); auto copy@ = owner@; copy@->act();",
        "VIRTUAL",
    ],
    "last owner": [
        "{ auto owner@ = std::make_shared<Guard@>(); auto copy@ = owner@; owner@.reset(); }",
        "GUARD",
    ],
    "optional": [
        "std::optional<Object@> maybe@; if (maybe@) maybe@->idle(); maybe@.emplace(); if (maybe@) maybe@->act();",
        "OBJECT",
    ],
    "optional guard": ["std::optional<Guard@> maybe@; maybe@.emplace(); maybe@.reset();", "GUARD"],
    "tuple": ["std::tuple<int, Object@> both@; std::get<1>(both@).act();", "OBJECT"],
    "vector of objects": [
        "std::vector<Object@> all@; all@.emplace_back(); for (Object@ &each@ : all@) each@.act();",
        "OBJECT",
    ],
    "vector of owners": [
        "std::vector<std::unique_ptr<Base@>> all@; all@.push_back(std::make_unique<Base@>()); all@.push_back(std::make_unique<Derived@>()); all@.back()->act();",
        "VIRTUAL",
    ],
    "vector of callbacks": [
        "std::vector<std::function<void()>> all@; all@.push_back([] { RUN }); for (auto &each@ : all@) each@();"
    ],
    "map of objects": ["std::map<int, Object@> all@; all@[3].act();", "OBJECT"],
    "map of callbacks": [
        'std::map<std::string, std::function<void()>> all@; all@["idle"] = [] { SKIP }; all@["act"] = [] { RUN }; all@.at("act")();'
    ],
}

# The body of a function that gives back its parameter `v`, of type TYPE.
VALUES = {
    "same": ["return v;"],
    "reference": ["TYPE result{}; TYPE &alias = result; alias = v; return result;"],
    "out parameter": [
        "TYPE result{}; store@(&result, v); return result;",
        "void store@(TYPE *to, TYPE v) { *to = v; }",
    ],
    "global": ["kept@ = v; return kept@;", "extern TYPE kept@;", "TYPE kept@;"],
    "singleton": [
        "box@().held = v; return box@().held;",
        "BOX",
        "Box@ &box@() { static Box@ box; return box; }",
    ],
    "copied struct": ["Box@ box{v}; Box@ copy = box; box.held = {}; return copy.held;", "BOX"],
    "data member pointer": ["Box@ box{v}; auto field = &Box@::held; return box.*field;", "BOX"],
    "getter": [
        "Holder@ holder(v); const Source@ &source = holder; return source.get();",
        "struct Source@ { virtual TYPE get() const = 0; };",
        "struct Holder@ : Source@ { TYPE held; explicit Holder@(TYPE v) : held(v) {} TYPE get() const override; };",
        "TYPE Holder@::get() const { return held; }",
    ],
    "shared base": [
        "Both@ both; static_cast<Left@ &>(both).held = v; return static_cast<Right@ &>(both).held;",
        "BOX",
        "struct Left@ : virtual Box@ {};",
        "struct Right@ : virtual Box@ {};",
        "struct Both@ : Left@, Right@ {};",
    ],
    "thrown": ["try { throw Box@{v}; } catch (const Box@ &box) { return box.held; }", "BOX"],
    "set in try": [
        "TYPE result{}; try { result = v; fail@(1); } catch (...) {} return result;",
        "FAIL",
    ],
    "struct binding": ["Box@ box{v}; auto &[held] = box; return held;", "BOX"],
    "capture": ["auto get = [v] { return v; }; v = {}; return get();"],
    "reference capture": ["TYPE result{}; [&] { result = v; }(); return result;"],
    "std::function": ["std::function<TYPE()> get = [v] { return v; }; return get();"],
    "bound value": ["return std::bind([](TYPE each) { return each; }, v)();"],
    "std::ref": [
        "TYPE result{}; std::thread([](TYPE &to, TYPE from) { to = from; }, std::ref(result), v).join(); return result;"
    ],
    "future": ["auto later = std::async([v] { return v; }); return later.get();"],
    "swap": ["TYPE result{}; std::swap(result, v); return result;"],
    "new": ["Box@ *box = new Box@{v}; TYPE result = box->held; delete box; return result;", "BOX"],
    "unique_ptr": [
        "auto first = std::make_unique<Box@>(); first->held = v; auto second = std::move(first); return second->held;",
        "BOX",
    ],
    "shared_ptr": [
        "auto first = std::make_shared<Box@>(); auto second = first; first->held = v; return second->held;",
        "BOX",
    ],
    "value_or": ["std::optional<TYPE> maybe; maybe = v; return maybe.value_or(TYPE{});"],
    "pair": ["auto both = std::make_pair(1, v); return both.second;"],
    "tuple binding": ["auto [a, b, c] = std::make_tuple(1, v, 2.0); return b;"],
    "tie": ["TYPE result{}; int n; std::tie(n, result) = std::make_tuple(1, v); return result;"],
    "array": ["std::array<TYPE, 2> all{TYPE{}, v}; return all.back();"],
    "grown vector": [
        "std::vector<TYPE> all; all.push_back({}); all.push_back(v); all.resize(9); return all[1];"
    ],
    "vector of structs": [
        "std::vector<Box@> all(2); all.push_back({v}); return all[all.size() - 1].held;",
        "BOX",
    ],
    "map": ["std::map<int, TYPE> all; all[1] = {}; all[2] = v; return all.at(2);"],
    "found in map": [
        'std::unordered_map<std::string, TYPE> all{{"key", v}}; return all.find("key")->second;'
    ],
    "span": ["TYPE all[3] = {{}, {}, v}; return std::span<TYPE>(all).subspan(1)[1];"],
}

# The pieces that several forms share.
PARTS = {
    "STEP": ["void step@() { RUN }"],
    "GUARD": ["struct Guard@ { ~Guard@(); };", "Guard@::~Guard@() { RUN }"],
    "FAIL": ['void fail@(int fails) { if (fails) throw std::runtime_error("failed"); }'],
    "OBJECT": [
        "struct Object@ { void idle(); void act(); };",
        "void Object@::idle() { SKIP }",
        "void Object@::act() { RUN }",
    ],
    "VIRTUAL": [
        "struct Base@ { virtual ~Base@() = default; virtual void act(); };",
        "struct Derived@ : Base@ { void act() override; };",
        "void Base@::act() { SKIP }",
        "void Derived@::act() { RUN }",
    ],
    "BOX": ["struct Box@ { TYPE held; };"],
}


def pieces(form):
    return [piece for each in form for piece in PARTS.get(each, [each])]


# The forms that can hold a statement without running it.
DECOYS = [name for name, form in STATEMENTS.items() if "SKIP" in "".join(pieces(form))]
