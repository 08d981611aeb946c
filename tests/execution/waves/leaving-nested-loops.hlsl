// Wave operations stay in their iteration when several jumps leave a nest of loops, and the converter can structure the result.
// spirv args: -fspv-target-env=vulkan1.1
// out: 0x11b5 0x11b5 0x136f5f 0x11b5

RWStructuredBuffer<uint> Out : register(u0);
static uint lane, seen;

bool chosen(uint lanes, uint round) { return lanes >> (round * 4 + lane) & 1; }
void count() { seen = seen * 17 + WaveActiveSum(1u << lane); }

void walk() {
    [loop] for (uint i = 0; i < 3; i++) {
        count();
        [loop] for (uint j = 0; j < 3; j++) {
            [loop] for (uint k = 0; k < 3; k++) {
                if (chosen(0x41b, k)) {
                    count();
                    count();
                    return;
                }
                count();
            }
            if (!chosen(0xadb, j)) return;
            if (chosen(0x77d, j)) {
                count();
                break;
            }
            count();
        }
        count();
        break;
    }
    count();
}

[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex) {
    lane = index;
    walk();
    Out[lane] = seen;
}
