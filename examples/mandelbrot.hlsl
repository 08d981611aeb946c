// Draws the Mandelbrot set into a storage image.
//
//     hlslc -T cs_6_0 -Fo mandelbrot.dxil examples/mandelbrot.hlsl
//     hlslc -T cs_6_0 -spirv -fvk-u-shift 1 0 -Fo mandelbrot.spv examples/mandelbrot.hlsl

cbuffer View : register(b0) {
    float2 center;
    float unitsPerPixel;
    uint maxSteps;
};

#ifdef __spirv__
[[vk::image_format("rgba8")]] [[hlslc::access("writeonly")]]
#endif
RWTexture2D<unorm float4> Picture : register(u0);

// How many steps the point takes to escape, with a fraction that smooths the bands. Negative if it never does.
float escapeTime(float2 c) {
    float2 z = 0;
    for (uint step = 0; step < maxSteps; ++step) {
        z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        if (dot(z, z) > 256) return step + 4 - log2(log2(dot(z, z)));
    }
    return -1;
}

[RootSignature("RootConstants(b0, num32BitConstants = 4), DescriptorTable(UAV(u0))")]
[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    uint2 size;
    Picture.GetDimensions(size.x, size.y);
    if (any(pixel >= size)) return;

    float time = escapeTime(center + (pixel - 0.5 * size) * unitsPerPixel);
    float3 color = time < 0 ? 0 : 0.5 + 0.5 * cos(0.15 * time + float3(3.0, 3.6, 4.0));
    Picture[pixel] = float4(color, 1);
}
