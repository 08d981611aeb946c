// spirv: -T ps_6_0 -fspv-debug=vulkan
float twice(float value) {
    return value * 2;
}

float main(float a : A) : SV_Target {
    float doubled = twice(a);
    return doubled;
}
