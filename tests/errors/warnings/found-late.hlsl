// What shows only in the optimised program.

RWStructuredBuffer<int> Data;
float gain = 2; // warning: [-Wignored-initializer]
static const int weights[2] = {1, 2};

int share(int total, int parts) {
    return total / parts; // warning: [-Wzero-divisor]
}

int weight(int index) {
    return weights[index]; // warning: [-Windex-out-of-range]
}

[numthreads(1, 1, 1)]
void main() {
    int unset;
    Data[0] = unset; // warning: [-Wunset-value]
    Data[1] = share(Data[1], 0);
    Data[2] = weight(2);
}
