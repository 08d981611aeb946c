// dxil: -T lib_6_8
GlobalRootSignature Globals = {"UAV(u0)"};
TriangleHitGroup Group = {"", "hit"};
RaytracingShaderConfig Sizes = {4, 8};
RaytracingPipelineConfig Depth = {1};
RaytracingPipelineConfig1 Flags = {1, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES};
StateObjectConfig Config = {STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS};
LocalRootSignature Locals = {"CBV(b0)"};
SubobjectToExportsAssociation Use = {"Locals", "call;hit"};
ProceduralPrimitiveHitGroup Boxes = {"", "hit", "intersect"};

float imported(float value);

struct Data {
    float value;
};

[shader("callable")]
void call(inout Data data) {
    data.value = imported(data.value);
}
