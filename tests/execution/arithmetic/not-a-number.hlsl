// With precise arithmetic, NaN is unequal to everything and unordered.
// args: -Gis
// in: 0x7fc00000 1.0 0x7f800000
// out: 1 0 0 0 1 1 0 1

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float nan = In[0], one = In[1], infinity = In[2];
    Out[0] = nan != nan;
    Out[1] = nan == nan;
    Out[2] = nan < one;
    Out[3] = nan >= one;
    Out[4] = isnan(nan);
    Out[5] = isinf(-infinity);
    Out[6] = isfinite(nan);
    Out[7] = isfinite(one);
}
