// Each overload returns a type of its own, which tells the one that was chosen.
struct First {};
struct Second {};
struct Third {};

First number(int value);
Second number(uint value);
Third number(double value);

First shape(float value);
Second shape(float3 value);

First widths(float value);
Second widths(int value);

struct Base {
    int a;
};
struct Derived : Base {};
struct Furthest : Derived {};
First nearest(Base value);
Second nearest(Derived value);

First defaults(int a, int b);
Second defaults(float a, int b = 0);

First changed(inout float value);
Second changed(inout int2 value);

template <typename T> First generic(T value);
Second generic(int value);
template <typename T, int N> Third generic(vector<T, N> value);

struct Operand {
    First operator+(int right);
    Second operator+(Operand right);
    Third operator()(int a, int b);
    First operator[](uint index);
};

void calls(int i, uint u, float f, float3 v, int2 pair, min16float mf, min16int mi, Base base, Furthest last, Operand o) {
    TYPE(number(i), First);
    TYPE(number(u), Second);
    TYPE(number(f), Third);
    TYPE(shape(i), First);
    TYPE(shape(v), Second);
    TYPE(widths(mf), First);
    TYPE(widths(mi), Second);
    TYPE(nearest(base), First);
    TYPE(nearest(last), Second);
    TYPE(defaults(i, i), First);
    TYPE(defaults(i), Second);
    TYPE(changed(f), First);
    TYPE(changed(pair), Second);
    TYPE(generic(f), First);
    TYPE(generic(i), Second);
    TYPE(generic<int>(i), First);
    TYPE(generic(v), Third);
    TYPE(o + 1, First);
    TYPE(o + o, Second);
    TYPE(o(1, 2), Third);
    TYPE(o[0], First);
}
