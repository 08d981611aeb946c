// A hull shader's two functions are separate phases.
// shaders: hs=hull

struct Control { float value : VALUE; };
struct Patch { float edges[2] : SV_TessFactor; };

Patch constants() { return (Patch)2; }

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("constants")]
Control hull(InputPatch<Control, 2> points) { // error: 'hull' calls 'constants'
    return (Control)constants().edges[0];
}
