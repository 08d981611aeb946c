// Division rounds toward zero, and a remainder has the sign of the dividend.
// in: 13 -5 6.5 -2.0
// out: -2 3 -3 -3 2 0.5 -0.5 -0.5 0.5

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    int a = In[0], b = In[1];
    float x = asfloat(In[2]), y = asfloat(In[3]);
    Out[0] = a / b;
    Out[1] = a % b;
    Out[2] = -a % b;
    Out[3] = -a % 5;
    Out[4] = -a / b;
    Out[5] = asuint(fmod(x, y));
    Out[6] = asuint(fmod(-x, -y));
    Out[7] = asuint(-x % -y);
    Out[8] = asuint(x % y);
}
