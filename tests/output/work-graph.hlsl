// A node of each launch mode, with every kind of input and output.
// shaders: lib
// model: 6.8
// spirv args: -fspv-target-env=vulkan1.3
// spirv has: OpEnqueueNodePayloadsAMDX

struct [NodeTrackRWInputSharing] Job { uint3 groups : SV_DispatchGrid; uint seed; };
struct Item { float weight; uint depth; };

RWStructuredBuffer<float> Out;

[Shader("node")] [NodeLaunch("broadcasting")] [NodeIsProgramEntry] [NodeMaxDispatchGrid(8, 1, 1)] [NumThreads(4, 1, 1)]
void spread(globallycoherent RWDispatchNodeInputRecord<Job> job, uint lane : SV_GroupIndex,
            [MaxRecords(4)] NodeOutput<Item> gather, [MaxRecords(4)] [NodeArraySize(2)] [AllowSparseNodes] NodeOutputArray<Item> split,
            [MaxRecords(8)] EmptyNodeOutput count) {
    GroupNodeOutputRecords<Item> items = gather.GetGroupNodeOutputRecords(4);
    items[lane].weight = job.Get().seed;
    items[lane].depth = 0;
    items.OutputComplete();
    count.GroupIncrementOutputCount(1);
    count.ThreadIncrementOutputCount(1);
    if (split[1].IsValid() && job.FinishedCrossGroupSharing())
        Out[0] = 1;
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)]
void gather([MaxRecords(4)] GroupNodeInputRecords<Item> items, uint lane : SV_GroupIndex) {
    if (lane < items.Count())
        Out[lane] = items[lane].weight;
}

[Shader("node")] [NodeLaunch("thread")] [NodeID("split", 1)] [NodeMaxRecursionDepth(3)]
void halve(ThreadNodeInputRecord<Item> item, [MaxRecords(1)] [NodeID("split", 1)] NodeOutput<Item> again) {
    bool goes_on = GetRemainingRecursionLevels() > 0;
    ThreadNodeOutputRecords<Item> next = again.GetThreadNodeOutputRecords(goes_on);
    if (goes_on) {
        next.Get().weight = item.Get().weight / 2;
        next.Get().depth = item.Get().depth + 1;
    }
    next.OutputComplete();
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)]
void count([MaxRecords(8)] EmptyNodeInput ticks) {
    Out[8] = ticks.Count();
}
