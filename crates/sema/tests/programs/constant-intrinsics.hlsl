static const float Pi = 3.14159265f;

HOLDS(min(-1, 2) == -1 && max(1u, 2u) == 2 && clamp(9, 0, 5) == 5 && abs(-3) == 3 && abs(-2.5f) == 2.5f);
HOLDS(select(false, 1, 2) == 2 && asint(1.0f) == 0x3f800000 && asfloat(0xc0000000u) == -2 && asuint(-1) == ~0u);

HOLDS(floor(-1.5f) == -2 && ceil(-1.5f) == -1 && trunc(-1.5f) == -1 && frac(-1.25f) == 0.75f);
HOLDS(round(2.5f) == 2 && round(3.5f) == 4 && fmod(-5.5f, 2.0f) == -1.5f);
HOLDS(saturate(1.5f) == 1 && step(1.0f, 1.0f) == 1 && step(1.0f, 0.5f) == 0);
HOLDS(lerp(2.0f, 6.0f, 0.25f) == 3 && mad(2.0f, 3.0f, 4.0f) == 10 && smoothstep(0.0f, 4.0f, 1.0f) == 0.15625f);
HOLDS(rcp(4.0f) == 0.25f && rsqrt(16.0f) == 0.25f && sqrt(9.0f) == 3 && ldexp(3.0f, 2.0f) == 12);
HOLDS(exp2(3.0f) == 8 && log2(8.0f) == 3 && pow(2.0f, 10.0f) == 1024);

NEAR(exp(1.0f), 2.718282);
NEAR(log(2.0f), 0.693147);
NEAR(log10(1000.0f), 3);
NEAR(sin(Pi / 6), 0.5);
NEAR(cos(Pi / 3), 0.5);
NEAR(tan(Pi / 4), 1);
NEAR(asin(0.5f), Pi / 6);
NEAR(acos(0.5f), Pi / 3);
NEAR(atan(1.0f), Pi / 4);
NEAR(atan2(1.0f, -1.0f), 3 * Pi / 4);
NEAR(sinh(1.0f), 1.175201);
NEAR(cosh(1.0f), 1.543081);
NEAR(tanh(1.0f), 0.761594);
NEAR(degrees(Pi / 180), 1);
NEAR(radians(90.0f), Pi / 2);
