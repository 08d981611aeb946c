// What HLSL 2016 takes with a warning.
// args: -HV 2016

using Number = float; // warning: [-Whlsl-2021-extensions]
SamplerState Linear { Filter = MIN_MAG_MIP_LINEAR; }; // warning: [-Weffects-syntax]
Texture2D Image < string name = "a"; >; // warning: [-Weffects-syntax]
technique Old { pass P {} } // warning: [-Weffects-syntax]

void loops(float list[2]) {
    list[2] = 0; // warning: [-Warray-bounds]
    for (int i = 0; i < 2; i++) {}
    for (int i = 0; i < 2; i++) {} // warning: [-Wfor-redefinition]
}

[numthreads(1, 1, 1)]
void main() {}
