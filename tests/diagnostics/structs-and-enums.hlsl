// both: -T lib_6_6 -fspv-target-env=universal1.5

struct S { int a; int a; }; // error: redefinition of 'a' // note: the earlier definition is here

struct S { int a; }; // note: the earlier definition is here
struct S { int a; }; // error: redefinition of 'S'

struct S { S inner; }; // error: the type 'S' is incomplete here

struct S { int a = 1; }; // error: a field cannot have a default value

struct S { int a[]; }; // error: the field 'a' needs a length

struct S { string s; }; // error: a field cannot have the type 'string'

struct S { typedef int Count; }; // error: a struct cannot hold a typedef; write 'using name = type;'

struct S { groupshared int a; }; // error: 'groupshared' is not a valid modifier for a field

struct S : float4 {}; // error: a base must be a struct or an interface, not 'float4'

struct A final {}; // warning: 'final' is an extension from C++11 [-Wc++11-extensions]
struct B : A {}; // error: 'A' cannot be inherited from

struct A { int a; };
struct B { int b; };
struct C : A, B {}; // error: a struct can have only one base that is not an interface

interface I { int a; }; // error: an interface cannot have fields

struct S<int> {}; // error: a specialisation must start with 'template<>'

struct S { int a; };
int S::b = 1; // error: 'b' is not a static member that awaits its definition

struct S { int a; };
int f() { return S::a; } // error: the field 'a' needs an object

struct S { int a; };
int f(S s) { return s.b; } // error: no member named 'b' in 'S'

struct S { int m() { return 1; } };
int f() { return S::m(); } // error: the method 'm' needs an object

struct S { int a; static int m() { return this.a; } }; // error: 'this' exists only in a method that is not static

struct S { int a; };
void S::m() {} // error: this definition of 'm' matches no declaration

struct S { int a; };
struct T { int b; };
int f(S s) { return s.T::b; } // error: 'b' is not a member of this object

struct S { int a; };
int f(int i) { return i.S::a; } // error: 'int' has no such field

struct S { static const int a = 1; };
int f(S s) { return s.S::a(); } // error: 'a' is not a method

struct S { const int a; };
void f(S s) { s.a = 1; } // error: 'a' is constant, so it cannot be modified

struct S { int a; };
struct T { int a; };
T f(S s) { return s; } // error: cannot convert from 'S' to 'T' without a cast

struct S { int a; };
struct T { int a, b; };
T f(S s) { return (T)s; } // error: cannot convert from 'S' to 'T'

struct S { float a : 3; }; // error: a bit field must be an integer, not 'float'

struct S { uint a : 33; }; // error: this bit field's width must be between 1 and 32

struct S { uint a : 0; }; // error: this bit field's width must be between 1 and 32

struct S { int operator=(int a) { return a; } }; // error: 'operator=' cannot be overloaded

struct S { int a; };
S operator+(S a, S b) { return a; } // error: 'operator+' can only be overloaded as a member of a struct

enum E : float { A }; // error: an enum must be based on an integer, not 'float'

enum E { A };
enum E { B }; // error: redefinition of 'E'

enum E { A, A }; // error: redefinition of 'A'

enum E e; // error: the enum 'E' must be defined before it is used

enum E { A = 1.5 }; // error: an enumerator's value must be an integer constant

enum class E { A };
int f() { return E::A; } // error: cannot convert from 'E' to 'int' without a cast

enum class E { A };
E f() { return A; } // error: use of undeclared identifier 'A'

enum E { A };
E f() { return 0; } // error: cannot convert from 'literal int' to 'E' without a cast

enum E { A };
void f(E e) { e++; } // error: a value of type 'E' cannot be incremented or decremented

typedef int Count;
static int a = Count::Most; // error: 'int' has no members to name with '::'

// both: -T lib_6_6 -fspv-target-env=universal1.5 -HV 2018

struct S { uint a : 3; }; // error: bit fields need -HV 2021

struct S { int a; };
struct T { int a; };
T f(S s) { return s; }
