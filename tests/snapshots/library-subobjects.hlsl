// dxil: -T lib_6_8
GlobalRootSignature Globals = {"UAV(u0)"};
TriangleHitGroup Group = {"", "hit"};
RaytracingShaderConfig Sizes = {4, 8};
RaytracingPipelineConfig Depth = {1};

float imported(float value);

struct Data {
    float value;
};

[shader("callable")]
void call(inout Data data) {
    data.value = imported(data.value);
}
