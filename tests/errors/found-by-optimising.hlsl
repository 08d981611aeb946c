// Mistakes that only show once calls are inlined and loops unrolled. They don't fail a build.
// args: -WX

RWStructuredBuffer<uint> Data : register(u0);

struct Path {
    bool bounces;
    uint length;
};

struct Packed {
    uint low : 4;
    uint high : 4;
};

void follow(Path path) {
    if (path.bounces) Data[0] = path.length; // warning: this condition depends on a value that is never set
}

uint share(uint total, uint parts) {
    return total / parts; // warning: this divisor becomes zero
}

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupID) {
    Path path;
    path.length = id;
    follow(path);

    uint2 sum;
    sum.y = 0;
    for (uint i = 0; i < id; i++) {
        sum.x += Data[i]; // warning: this uses a value that is never set
        sum.y += Data[i];
    }
    Data[1] = sum.x + sum.y;

    Data[2] = share(id, 0);

    uint weights[2] = {id, 2};
    uint total = 0;
    [unroll] for (uint j = 0; j <= 2; j++) total += weights[j]; // warning: this index becomes 2
    Data[3] = total;

    // None of these reads what is unset.
    uint found;
    if (id > 1) found = Data[4];
    if (id > 2) Data[5] = found;
    uint3 partial;
    partial.xy = id;
    Data[6] = (partial * Data[7]).y;
    Packed packed;
    packed.low = id;
    Data[8] = packed.low;
}
