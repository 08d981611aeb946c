// Under -HV 2016 a plain constant half rounds away from zero, and anything else to even.
// only: dxil
// args: -HV 2016
// out: 1.0 -3.0 0.0 0.0

RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = round(float(1) * 0.5f);
    Out[1] = round(-2.5f);
    Out[2] = round(abs(0.5f));
    Out[3] = round(float2(0.5, 1).x);
}
