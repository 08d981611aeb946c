// both: -T lib_6_6 -fspv-target-env=universal1.5

void f() {} // note: the earlier definition is here
void f() {} // error: redefinition of 'f'

int f(); // note: the earlier declaration is here
float f(); // error: overloads cannot differ only in their result type

int f; // note: the earlier definition is here
void f(); // error: redefinition of 'f'

struct S { int a; } f(); // error: a struct cannot be defined in a function's result type

string f(); // error: a function cannot return 'string'

void f(void a); // error: a parameter cannot have the type 'void'

void f(int a, int a) {} // error: redefinition of 'a' // note: the earlier definition is here

void f(int a = 1, int b); // error: this parameter needs a default value, because an earlier one has one

void f(const out int a); // error: an output cannot be 'const'

void f(point line float a[1]); // error: a parameter can have only one primitive type or mesh role

struct V { float a : A; };
void f(out PointStream<V> s); // error: a stream must be an 'inout' parameter

void f(in indices uint3 i[1]); // error: 'indices' must be an 'out' parameter

struct P { int a; };
void f(out payload P p); // error: 'payload' must be an 'in' parameter

static export void f() {} // error: a function cannot be both 'static' and 'export'

groupshared void f(); // error: 'groupshared' is not a valid modifier for a function

void f(int a, int b = 1); // note: candidate 'void f(int, int)': too few arguments
void g() { f(); } // error: no overload of 'f' takes ()

void f(int a); // note: candidate 'void f(int)': too many arguments
void g() { f(1, 2); } // error: no overload of 'f' takes (literal int, literal int)

void f(int a); // note: candidate 'void f(int)': it is not a template
void g() { f<int>(1); } // error: no overload of 'f' takes (literal int)

void f(int a, float b); // note: candidate: void f(int, float)
void f(float a, int b); // note: candidate: void f(float, int)
void g(int i) { f(i, i); } // error: the call to 'f' with (int, int) is ambiguous

void f(out int a);
void g() { f(1); } // error: this expression is a value, so it cannot be modified

void f(out int2 a); // note: candidate 'void f(out int2)': argument 1 cannot be a 'int3'
void g(int3 v) { f(v); } // error: no overload of 'f' takes (int3)

void f(inout int a);
void g(const int c) { f(c); } // error: 'c' is constant, so it cannot be modified

void f();
void g() { int a = f; } // error: the function 'f' must be called

void f(int a) { a(); } // error: a value of type 'int' cannot be called

void f() { int a = float; } // error: 'float' is a type, not a value

typedef int Count;
void f() { int a = Count; } // error: 'Count' is a type, not a value

void f() { this.a = 1; } // error: 'this' exists only in a method that is not static

void f(int counter) { conter = 1; } // error: use of undeclared identifier 'conter'; did you mean 'counter'?

void f() { ::missing(); } // error: no member named 'missing' in the global namespace

namespace N {}
static int a = N; // error: 'N' is a namespace, not a value

namespace N {}
static int a = N::b; // error: no member named 'b' in 'N'

int N; // note: the earlier definition is here
namespace N {} // error: redefinition of 'N'

struct S {};
using namespace S; // error: 'S' is not a namespace

namespace A { static int a; }
namespace B { static int a; }
using namespace A;
using namespace B;
static int b = a; // error: 'a' is ambiguous: several namespaces in use declare it

namespace A { static int a; }
static int a; // note: the earlier definition is here
using A::a; // error: redefinition of 'a'

void f() { Texture2D t = ResourceDescriptorHeap; } // error: 'ResourceDescriptorHeap' must be indexed

// both: -T cs_6_0

void f();
[numthreads(1, 1, 1)] void main() { f(); } // error: function 'f' is used but never defined

// both: -T lib_6_6 -fspv-target-env=universal1.5

void f(inout int2 a);
void g(int a) { f(a); }

void f(out int a);
void g(int3 v) { f(v); } // error: an output of type 'int' cannot fill this larger argument
