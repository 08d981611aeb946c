// The driver passes a pixel shader's view index in a spare row.
// only: dxil
// shaders: ps
// model: 6.1

float4 main(float4 many[31] : MANY, float3 last : LAST, uint view : SV_ViewID) : SV_Target { // error: signature is full
    return many[0] + view;
}
