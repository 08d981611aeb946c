// A library's resources may not share a register, even if no shader uses both.
// only: dxil
// shaders: lib
// model: 6.3

RWBuffer<float> First[4] : register(u0);
RWBuffer<float> Second : register(u3);             // error: overlaps 'First'
RWBuffer<float> Late[4] : register(u4294967294);   // error: past the last register

[shader("raygeneration")] void one() { First[0][0] = 1; }
[shader("raygeneration")] void other() { Second[0] = Late[3][0]; }
