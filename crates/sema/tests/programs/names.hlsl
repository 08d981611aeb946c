static const int Which = 0;

namespace Outer {
static const int Which = 1;
namespace Inner {
HOLDS(Which == 1 && ::Which == 0);
static const int Which = 2;
HOLDS(Which == 2 && Outer::Which == 1);
}
}
namespace Short = Outer::Inner;
HOLDS(Short::Which == 2);

namespace {
static const int Unnamed = 3;
}
HOLDS(Unnamed == 3);

// A directive reaches through the directives of the namespace that it names.
namespace Far {
static const int Distant = 4;
typedef uint Word;
float2 convert(float value);
struct Tag {};
uint3 found(Tag tag);
enum Kind { Only };
uint4 found(Kind kind);
}
namespace Near {
using namespace Far;
typedef uint Word;
}
namespace User {
using namespace Near;
HOLDS(Distant == 4);
SAME(Word, uint);
}

// A declaration brings in a name, and adds to the overloads that are there.
namespace Picker {
int2 convert(int value);
using Far::convert;
using Far::Distant;
HOLDS(Distant == 4);
TYPE(convert(1.0f), float2);
TYPE(convert(int(1)), int2);
}

// A function is also looked for in the namespaces of its arguments' types.
void arguments(Far::Tag tag) {
    TYPE(found(tag), uint3);
    TYPE(found(Far::Only), uint4);
}

struct Base {
    float value;
    static const int Which = 5;
    float2 get();
};
struct Derived : Base {
    int value;
    int2 get();
    struct Nested;
};
struct Derived::Nested {
    static const int Seen = Which;
};
HOLDS(Derived::Which == 5 && Derived::Nested::Seen == 5);

void members(Derived derived) {
    TYPE(derived.value, int);
    TYPE(derived.Base::value, float);
    TYPE(derived.get(), int2);
    TYPE(derived.Base::get(), float2);
}

// A variable hides a struct of the same name, except after 'struct'.
struct Both {
    int2 member;
};
static float Both;
void hidden() {
    struct Both local;
    TYPE(local.member, int2);
    TYPE(Both, float);
}

void blocks() {
    const int Which = 6;
    {
        HOLDS(Which == 6);
        const int Which = 7;
        HOLDS(Which == 7);
    }
    typedef int3 Triple;
    struct Local {
        Triple member;
    };
    HOLDS(Which == 6 && sizeof(Local) == 12);
    uint2 declaredHere(int value);
    TYPE(declaredHere(1), uint2);
}

// A namespace on the way to another hides nothing from a template that was written before it declared the name.
namespace farthest { int3 reached(int); }
namespace between { using namespace farthest; }
namespace nearest { using namespace between; }
template <typename T> void throughTwoDirectives(T value) { TYPE(nearest::reached(value), int3); }
namespace between { int2 reached(int); }
void instantiateThroughTwoDirectives() { throughTwoDirectives(1); }

// A directive counts although its namespace was already in reach, and a name had been found there.
#define USE_EMPTY(name) namespace name {} using namespace name;
namespace distant { int3 picked(int); static const int Alone = 1; }
namespace close { using namespace distant; int2 picked(float); }
namespace user {
    using namespace close;
    USE_EMPTY(a) USE_EMPTY(b) USE_EMPTY(c) USE_EMPTY(d) USE_EMPTY(e) USE_EMPTY(f) USE_EMPTY(g) USE_EMPTY(h)
    static const int Copy = Alone;
    using namespace distant;
}
void throughBothDirectives() { TYPE(user::picked(1), int3); }
