// both: -T ps_6_6
float main(uint index : INDEX, float u : U) : SV_Target {
    Texture1D<float> ramp = ResourceDescriptorHeap[index];
    SamplerState filter = SamplerDescriptorHeap[0];
    return ramp.SampleLevel(filter, u, 0);
}
