// A template does not look into a base that depends on its parameters, unless the name is qualified.
// out: 1 2 10 20 20 20 2 1 4

RWStructuredBuffer<uint> Out : register(u0);

static const uint size = 1;
uint code() { return 2; }
using Word = uint;

template <typename T> struct Base {
    static const uint size = 10;
    using Word = uint2;
    uint code() { return 20; }
};

template <typename T> struct Derived : Base<T> {
    uint plain_size() { return size; }
    uint plain_code() { return code(); }
    uint qualified_size() { return Base<T>::size; }
    uint own_code() { return this.code(); }
    Word word;
};

template <typename T> struct Fixed : Base<int> { uint get() { return code(); } };
struct Further : Derived<int> { uint get() { return code(); } };

template <typename T> struct Aliased {
    using Parent = Base<T>;
    struct Inner : Parent { uint get() { return code(); } };
};

template <typename T> struct Mixin : T { uint get() { return size; } };

[numthreads(1, 1, 1)]
void main() {
    Derived<float> derived;
    Out[0] = derived.plain_size();
    Out[1] = derived.plain_code();
    Out[2] = derived.qualified_size();
    Out[3] = derived.own_code();
    Fixed<float> fixed;
    Out[4] = fixed.get();
    Further further;
    Out[5] = further.get();
    Aliased<int>::Inner inner;
    Out[6] = inner.get();
    Mixin<Base<int> > mixin;
    Out[7] = mixin.get();
    Out[8] = sizeof(derived.word);
}
