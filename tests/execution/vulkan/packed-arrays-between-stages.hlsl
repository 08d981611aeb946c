// -pack-optimized makes a variable of each row of an array or a matrix, and an index still finds its row.
// only: spirv
// args: -pack-optimized
// shaders: vs=vertex ps=pixel
// draw: 3
// r0: texture rgba32f 1x1
// out r0: 30.0 7.0 2.0 1.0
// spirv lacks: OpTypePointer Input %_arr
// spirv lacks: OpTypePointer Input %mat

struct Varyings {
    float4 position : SV_Position;
    nointerpolation uint index : A;
    nointerpolation float steps[3] : B;
    nointerpolation float2x2 turns[2] : C;
    nointerpolation bool flags[2] : D;
};

Varyings vertex(uint id : SV_VertexID) {
    float2 corner = float2(id == 1 ? 3 : -1, id == 2 ? -3 : 1);
    Varyings result = {corner, 0, 1, 1, 10, 20, 30, 1, 2, 3, 4, 5, 6, 7, 8, false, true};
    return result;
}

float4 pixel(Varyings input) : SV_Target {
    uint one = input.index;
    return float4(input.steps[one + 1], input.turns[one][one].x, input.turns[0][0][one], input.flags[one]);
}
