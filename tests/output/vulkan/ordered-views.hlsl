// The interlock is entered once, outside the loop, and left on every way out.
// only: spirv
// shaders: ps=main
// spirv has: OpExecutionMode %main PixelInterlockOrderedEXT
// spirv has: OpBeginInvocationInterlockEXT
// spirv has: OpDecorate %Layers Coherent

RasterizerOrderedTexture2D<float> Layers;

void main(float4 position : SV_Position) {
    for (uint x = 0; x < position.z; ++x) {
        if (Layers[uint2(x, position.y)] > 1)
            return;
        Layers[uint2(x, position.y)] += 1;
    }
}
