// both: -T lib_6_6 -fspv-target-env=universal1.5

void f() { break; } // error: 'break' must be inside a loop or a switch

void f() { continue; } // error: 'continue' must be inside a loop

void f(int x) { switch (x) { default: continue; } } // error: 'continue' must be inside a loop

int f() { return; } // error: this function must return a value of type 'int'

void f() { return 1; } // error: a void function cannot return a value

void g();
void f() { return g(); }

void f() { case 1: return; } // error: a case label must stand directly in a switch, not in a branch or loop or outside it

void f(int x) { switch (x) { case 0: if (x) { case 1: break; } } } // error: a case label must stand directly in a switch, not in a branch or loop or outside it

void f(int x) { switch (x) { default: break; default: break; } } // error: this switch already has a default label

void f(int x) { switch (x) { case 1: case 2 - 1: break; } } // error: duplicate case value 1

void f(int x) { switch (x) { case x: break; } } // error: a case label must be an integer constant

void f(int x) { switch (x) { case 1.5: break; } } // error: a case label must be an integer constant

void f(int2 x) { switch (x) { default: break; } } // error: a switch needs an integer, not 'int2'

void f(int2 x) { if (x) return; } // error: a condition must be a scalar, not 'int2'; use any() or all()

struct S { int a; };
void f(S s) { while (s) {} } // error: a condition must be a scalar, not 'S'

void f() { [unroll(-1)] for (int i = 0; i < 2; i++) {} } // error: an unroll count must be a constant integer, and not negative

void f(int n) { [unroll(n)] for (int i = 0; i < 2; i++) {} } // error: an unroll count must be a constant integer, and not negative

void f() { int a; float a; } // error: redefinition of 'a' // note: the earlier definition is here

void f(int a) { int a; } // error: redefinition of 'a' // note: the earlier definition is here

void f() { for (int i = 0; i < 2; i++) {} i = 0; } // error: use of undeclared identifier 'i'

// both: -T lib_6_6 -fspv-target-env=universal1.5 -HV 2018

void f() {
    for (int i = 0; i < 2; i++) {}
    i = 0;
    int i = 1; // warning: this hides the 'i' of an earlier loop [-Wfor-redefinition]
}
