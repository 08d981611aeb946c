// Conversions between bool, signed, unsigned and float.
// in: -1 -2.75 256
// out: -2 4294967296.0 -1.0 1 0 1 2 0x7fffffff

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int minusOne = In[0];
    float f = asfloat(In[1]);
    Out[0] = (int)f;
    Out[1] = asuint((float)(uint)minusOne);
    Out[2] = asuint((float)minusOne);
    Out[3] = (bool)In[2];
    Out[4] = minusOne < 1u;
    Out[5] = (bool)(f + 2.5);
    bool yes = f < 0;
    Out[6] = yes + yes;
    Out[7] = minusOne / 2u;
}
