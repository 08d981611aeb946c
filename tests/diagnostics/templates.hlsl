// both: -T lib_6_6 -fspv-target-env=universal1.5

template <typename T> struct S {};
S<int, int> s; // error: too many template arguments for 'S'

template <typename T> struct S {};
S s; // error: 'S' has no argument for its parameter 'T'

template <typename T> struct S {};
S<1> s; // error: the template argument for 'T' must be a type

template <int N> struct S {};
S<int> s; // error: the template argument for 'N' must be a value

template <int N> struct S {};
S<1.5> s; // error: a template argument must be a type or an integer constant

template <float N> struct S {}; // error: a template's value parameter must be an integer, not 'float'
S<1> s;

template <template <typename> class T> struct S {};
struct Plain {};
S<Plain> s; // error: expected a template as an argument, not 'Plain'

template <template <typename> class T> struct S {};
S<1> s; // error: the template argument for 'T' must be a template

template <typename T> struct S;
static S<int> s; // error: the type 'S<int>' is incomplete here

template <typename T> struct S;
template <typename T, typename U> struct S {}; // error: 'S' was declared with another number of template parameters

template <typename T> struct S {};
template <typename T> struct S {}; // error: redefinition of 'S'

template <typename T> struct S {};
template <> struct S {}; // error: this specialisation of 'S' needs template arguments

struct S {};
template <> struct S<int> {}; // error: 'S' is not a template that can be specialised

template <typename T> struct S { T a; };
static S<int> s;
template <> struct S<int> {}; // error: 'S<int>' has been used or defined before this specialisation

template <typename T> using A = T;
template <> struct A<int> {}; // error: 'A' is not a template that can be specialised

template <typename T, typename U> struct S {};
template <typename T> struct S<T, int> {};
template <typename U> struct S<int, U> {};
static S<int, int> s; // error: several partial specialisations of 'S' fit, and none is the most specific

template <typename T> void f(T a);
template <typename T> void f<T[2]>(T a[2]); // error: a function template cannot be partially specialised

template <typename T> void f(T a);
template <> void f(int a, int b) {} // error: this specialises no template named 'f'

template <typename T> void f(T a, int b);
template <typename T> void f(int a, T b);
template <> void f(int a, int b) {} // error: this could specialise several templates named 'f'

template <typename T> void f(T a, T b); // note: candidate template ignored: the arguments disagree on what 'T' is
void g(int i, float2 v) { f(i, v); } // error: no overload of 'f' takes (int, float2)

template <typename T> void f(); // note: candidate template ignored: 'f' has no argument for its parameter 'T'
void g() { f(); } // error: no overload of 'f' takes ()

template <typename T> T f(T a) { return a.missing; } // error: no member named 'missing' in 'S'
struct S {};
void g(S s) { f(s); } // note: in the instantiation of 'f<S>' requested here

template <typename T> static const int a = 1, b = 2; // error: a template must declare one struct, function, alias or variable // warning: a variable template is an extension from C++14 [-Wc++14-extensions] // warning: a variable template is an extension from C++14 [-Wc++14-extensions]

template <typename T> static const int a = 1; // warning: a variable template is an extension from C++14 [-Wc++14-extensions]
static int b = a<int>;
template <> static const int a<int> = 2; // error: 'a' has been used or defined before this specialisation

struct S { int a; };
template <typename T> void S::a(T b) {} // error: this definition of 'a' matches no declaration

template <typename T> struct B { T a; };
template <typename T> struct D : B<T> { T m() { return a; } }; // error: use of undeclared identifier 'a'

template <typename T> void f() { if (true) { switch (1) { default: missing = 1; } } } // error: use of undeclared identifier 'missing'

template <typename T, int N, bool B> struct S {};
void f(S<const int, -1, true> s) { int a = s; } // error: cannot convert from 'S<const int, -1, true>' to 'int'

void f() { bool b = std::is_same<int>::value; } // error: 'is_same' takes two types

template <typename T> template <typename U> template <typename V> void f(); // error: a template must declare one struct, function, alias or variable

template <typename T> struct S {};
template <> static const int S<int> = 1; // error: 'S' is another kind of template

template <typename T> void f(T a); // note: candidate template ignored: it takes another number of arguments
void g() { f(1, 2); } // error: no overload of 'f' takes (literal int, literal int)

template <typename T> struct S {};
template <typename T> void f(S<T> a); // note: candidate template ignored: 'f' has no argument for its parameter 'T'
void g() { f(1); } // error: no overload of 'f' takes (literal int)
