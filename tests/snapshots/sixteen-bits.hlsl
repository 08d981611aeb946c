// both: -T cs_6_2 -enable-16bit-types
RWStructuredBuffer<half2> Halves;

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Halves[id] = Halves[id].yx * 0.5h + int16_t(id);
}
