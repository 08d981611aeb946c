// both: -T cs_6_2
struct Record {
    float weight;
    uint2 range;
};
ByteAddressBuffer In;
globallycoherent RWByteAddressBuffer Out;

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Out.Store2(id * 8, In.Load<Record>(id * 12).range);
}
