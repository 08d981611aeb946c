// Jumps out of nested loops and switches arrive where they should, also after Proton's converter has structured them.
// in: 0 1 2 3
// out: 7 41 1002 15  301 13 7 207

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

uint search(uint kind) {
    uint sum = 0;
    for (uint i = 0; i < In[2]; i++) {
        switch (kind) {
            case 0:
                if (i == In[1]) return 7;
                break;
            case 1:
                sum += 20;
                if (i == In[0]) continue;
            default:
                for (uint j = 0; j < kind; j++) {
                    if (kind == 2 && j == In[1]) return 1000 + sum;
                    if (kind == 1) break;
                    sum += 2;
                }
        }
        sum += i + kind / 3;
    }
    return sum;
}

uint sort(uint kind) {
    uint sum = 1;
    if (kind != In[2]) {
        switch (kind) {
            case 1:
                if (In[0] == 0) return 13;
                sum += 5;
                break;
            case 3:
                sum = search(In[0]);
                sum += 100;
                break;
            default:
                if (In[1] == 0) return 99;
                sum += 200;
        }
        sum += 100;
    } else {
        sum = search(In[0]);
    }
    return sum;
}

[numthreads(4, 1, 1)]
void main(uint lane : SV_GroupIndex) {
    Out[lane] = search(In[lane]);
    Out[4 + lane] = sort(In[lane]);
}
