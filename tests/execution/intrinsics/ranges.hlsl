// Clamping and blending.
// in: 0.25 2.0 6.0
// out: 1.0 2.0 3.0 0.0 1.0 0.15625 6.5 2.0 6.0 0.5 6.0

StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    float t = In[0], low = In[1], high = In[2];
    Out[0] = saturate(low);
    Out[1] = clamp(t, low, high);
    Out[2] = lerp(low, high, t);
    Out[3] = step(low, t);
    Out[4] = step(low, low);
    Out[5] = smoothstep(low, high, 3.0);
    Out[6] = mad(t, low, high);
    Out[7] = min(low, high);
    Out[8] = max(low, high);
    Out[9] = rcp(low);
    Out[10] = select(bool2(t > 1, t < 1), low.xx, high.xx).x;
}
