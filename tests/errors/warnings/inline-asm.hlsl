// A semantic on the result replaces those of its fields.
// shaders: ps=main
// only: dxil

struct Colors {
    float4 first;
    float4 second : COLOR3; // warning: the semantic 'COLOR3' is overridden by 'SV_Target' on what holds it [-Winline-asm]
};

Colors main() : SV_Target {
    return (Colors)1;
}
