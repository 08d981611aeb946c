// An enum's bit field is signed if the enum has a negative value or is based on a signed type.
// in: 3
// out: 3 -1 -1 3 -1

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

enum Plain { P0, P3 = 3 };
enum Negative { N = -1, N1 = 1 };
enum Fixed : int { F0, F1 };
enum Unsigned : uint { U0, U3 = 3 };
enum class Scoped { S0, S1 };

struct Fields {
    Plain plain : 2;
    Negative negative : 2;
    Fixed fixed : 2;
    Unsigned without_sign : 2;
    Scoped scoped : 2;
};

[numthreads(1, 1, 1)]
void main() {
    Fields f = (Fields)0;
    f.plain = (Plain)In[0];
    f.negative = (Negative)In[0];
    f.fixed = (Fixed)In[0];
    f.without_sign = (Unsigned)In[0];
    f.scoped = (Scoped)In[0];
    Out[0] = f.plain;
    Out[1] = f.negative;
    Out[2] = f.fixed;
    Out[3] = f.without_sign;
    Out[4] = (int)f.scoped;
}
