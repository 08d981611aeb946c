// dxil: -T lib_6_6

#if defined // error: 'defined' needs a macro name
#endif

#if defined(A // error: missing ')' after 'defined'
#endif

#if (1 // error: expected ')' in preprocessor expression
#endif

#if 1 + // error: expected a value in preprocessor expression
#endif

#if 1 / 0 // error: division by zero in preprocessor expression
#endif

#if 0 && 1 / 0
#endif

#if 1.5 // error: 1.5 is not an integer that a preprocessor expression can use
#endif

#if -1 < 1u // warning: a negative operand becomes unsigned in this preprocessor expression
#endif

#if 0x7fffffffffffffff + 1 // warning: this preprocessor expression overflows
#endif

#if __has_include "a.h" // error: expected '(' after '__has_include' // error: expected an operator in preprocessor expression
#endif

#define 1 // error: macro name must be an identifier

#define // error: macro name missing

#define defined 1 // error: 'defined' cannot be used as a macro name

#define A(x // error: missing ')' in macro parameter list

#define A(x, x) x // error: duplicate macro parameter 'x'

#define A(1) 1 // error: expected a parameter name in macro parameter list

#define A(x y) x // error: expected ',' or ')' in macro parameter list

#define A(x) ## x // error: '##' cannot appear at either end of a macro

#define A(x) #y // error: '#' is not followed by a macro parameter

#define A(...) __VA_OPT__ 1 // error: __VA_OPT__ must be followed by balanced parentheses

#define A(...) __VA_OPT__(__VA_OPT__(1)) // error: __VA_OPT__ cannot be nested

#define A+1 // warning: no space separates the macro's name from its text

#undef __LINE__ // warning: the built-in macro '__LINE__' is undefined [-Wbuiltin-macro-redefined]

#frobnicate // error: invalid preprocessing directive '#frobnicate'

#endif // error: this directive has no matching #if

#if 1
#else // note: the #else is here
#elif 1 // error: only #endif may follow #else
#endif

#ifdef A B // warning: extra tokens at end of #ifdef directive [-Wextra-tokens]
#endif

#if 1 // error: this conditional has no #endif

#line x // error: #line needs a decimal line number

#line 2 name // error: the file name after #line must be a string

#line 02 // warning: this line number is decimal, despite its leading zero

#define A(x) x // note: macro 'A' is defined here
A(1, 2) // error: too many arguments to macro 'A': expected 1, found 2

#define A(x, y) x // note: macro 'A' is defined here
A(1) // error: too few arguments to macro 'A': expected 2, found 1

#define A(x) x
A(1 // error: unterminated call of macro 'A'

#define A(x, y) x ## y // note: expanded from macro 'A'
int a = A(+, /) 1; // error: pasting formed '+/', which is not a token

#include name // error: expected "file" or <file>

#error stop here // error: stop here

int a; /* never closed // error: unterminated /* comment

#pragma once // warning: #pragma once is in the main file

#pragma pop_macro("A") // warning: this pop_macro has no push_macro before it [-Wignored-pragmas]

#pragma dxc diagnostic pop // warning: this 'pop' has no 'push' before it [-Wunknown-pragmas]

#pragma dxc diagnostic sometimes // warning: '#pragma dxc diagnostic' takes 'push', 'pop', or 'ignored', 'warning' or 'error' and a flag such as "-Wconversion" [-Wunknown-pragmas]

_Pragma(1) // error: _Pragma takes one string

#pragma pack_matrix(diagonal) // error: expected '(row_major)' or '(column_major)' after '#pragma pack_matrix'

#pragma pack_matrix(row_major) too // warning: extra tokens after '#pragma pack_matrix', which is ignored [-Wignored-pragmas]
