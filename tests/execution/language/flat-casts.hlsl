// A cast between aggregates deals out scalars in order, converting each, and a scalar fills every one.
// in: 2.75 -1.5 0.0 9.0
// out: 2.0 -1.5 0.0 9.0 2.0 1.0 -1.5 0.0 9.0

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

struct Inner { float value; bool flag; };
struct Outer { int whole; Inner inner; uint last; };
struct Short { float a, b; };

[numthreads(1, 1, 1)]
void main() {
    float4 v = float4(In[0], In[1], In[2], In[3]);
    Outer o = (Outer)v;
    Out[0] = o.whole;
    Out[1] = o.inner.value;
    Out[2] = o.inner.flag;
    Out[3] = o.last;
    Outer filled = (Outer)In[0];
    Out[4] = filled.last;
    Out[5] = filled.inner.flag;
    Out[6] = ((Short)v).b;
    float list[4] = (float[4])o;
    Out[7] = list[2];
    Out[8] = ((float2x2)v)[1][1];
}
