// dxil: -T lib_6_6

float a : 1.5; // error: expected a semantic, found '1.5'

Texture2D t : register(t0, place1); // error: expected a register space, such as 'space1'

void f() { do {} until (true); } // error: expected 'while', found 'until'

struct S { int operator new(int a); }; // error: this operator cannot be overloaded

struct S { operator int() { return 1; } }; // error: conversion operators are not supported in HLSL

struct S { int operator 1(); }; // error: expected an operator, found '1'

void f(int *p); // error: pointers and references are not supported in HLSL

void f(int &r); // error: pointers and references are not supported in HLSL

void f(int a) { *a = 1; } // error: pointers are not supported in HLSL

void f(int a) { a->b = 1; } // error: the operator '->' is not supported in HLSL

template <typename... T> void f(); // error: variadic templates are not supported in HLSL

struct S { S(int a) {} }; // error: constructors are not supported in HLSL

void f(int a, ...); // error: variadic functions are not supported in HLSL

void f() { int a = ; } // error: expected an expression, found ';'

void f() { goto end; } // error: 'goto' is a reserved keyword in HLSL

int; // warning: this declares nothing [-Wmissing-declarations]

int 1; // error: expected a name, found '1'

void f() { // error: expected '}', found the end of the file // note: this '{' seems to lack its '}'

static const int a = 'ab'; // error: a character constant must hold one ASCII character

static const int a = 1q; // error: invalid suffix 'q' on integer constant

static const int a = 09; // error: invalid digits in integer constant '09'

static const int a = 0x10000000000000000; // error: integer literal is too large for any integer type

static const float a = 1.0.0; // error: expected ';', found '.0'

static const float a = 1e; // error: invalid floating-point constant '1e'

_Static_assert(true, 1); // error: expected a string, found '1'

static int a = 1 // error: expected ';' at the end of this line
static int b = 2;
