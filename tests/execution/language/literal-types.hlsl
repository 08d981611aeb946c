// A literal takes the type of what it meets, and a choice between literals is a usable float.
// in: 1 0
// out: 2.0 12.0 0.5 0.0 -1.0 4.0

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    bool yes = In[0], no = In[1];
    Out[0] = ceil(yes ? 1.25 : 3.25);
    Out[1] = dot(no ? (1.0).xxx : (2.0).xxx, 2.0);
    Out[2] = In[0] / 2.0;
    Out[3] = In[0] / 2;
    Out[4] = yes ? -1 : 1;
    Out[5] = sqrt(no ? 9 : 16);
}
