// Each warning has a case by name in tests/errors/warnings. These are further kinds, and notes.
// dxil: -T lib_6_6

typedef int; // warning: this typedef has no name [-Wmissing-declarations]

template <typename T> struct S { using Type = T; };
static typename S<int>::Type a; // warning: this keyword is needed only in a template [-Wc++11-extensions]

static int a;
void f() { a = a++ + 1; } // warning: 'a' is changed and used again, in no fixed order [-Wunsequenced]

void f(int a) { switch (1) { case 2: break; } } // warning: no case matches the constant 1 [-Wswitch-constant]

enum E { A, B };
void f(E e) { switch (e) { case A: case (E)5: break; } } // warning: no case handles the value 1 of 'E' [-Wswitch] // warning: 'E' has no member with the value 5 [-Wswitch]

void f(bool c, out int a) { if (c && a > 0) a = 1; } // warning: the 'out' parameter 'a' is read before it is set [-Wparameter-usage]

void f(int k, out int a) { switch (k) { case 1: return; default: a = 1; } } // warning: the 'out' parameter 'a' is handed back before it is set [-Wparameter-usage]

float f() { return 1e40f; } // warning: this literal is too large for a 'float' [-Wliteral-range]

void f(int a) { a == 1; } // warning: the result of this comparison is not used [-Wunused-comparison]

// dxil: -T cs_6_6

[numthreads(1, 1, 1)] void main(uint index : SV_GroupIndex) { ResourceDescriptorHeap[index]; }
