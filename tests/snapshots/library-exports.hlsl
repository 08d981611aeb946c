// both: -T lib_6_6 -fspv-target-env=universal1.5
export float scale(float value, inout uint calls) {
    calls++;
    return value * 2;
}
