// An out argument may be a swizzle, an indexed element, a buffer element or of another type.
// in: 1
// out: 20 10 30 2 7 11 0

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

void pair(out uint2 p) { p = uint2(10, 20); }
void triple(inout uint x) { x *= 3; }
void fraction(out float f) { f = 7.75; }
void eleven(out uint x) { x = 11; }
void clear(uint list[2]) { list[0] = 99; }

[numthreads(1, 1, 1)]
void main() {
    uint3 v = 0;
    pair(v.zx);
    Out[0] = v.x;
    Out[1] = v.z;

    uint list[2] = {0, 10}, index = In[0];
    triple(list[index++]);
    Out[2] = list[1];
    Out[3] = index;

    int whole;
    fraction(whole);
    Out[4] = whole;
    eleven(Out[5]);
    clear(list);
    Out[6] = list[0];
}
