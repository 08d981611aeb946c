// RawBufferLoad reads scalars, vectors, matrices and structs through a real device address.
// only: spirv
// in: &t1
// t1: 5 6 7 8 1.0 2.0 3.0 4.0 9 0 &t2 2
// t2: 42
// out: 6 7 8 5 9 42 1

StructuredBuffer<uint64_t> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

struct Link { uint weight; uint64_t next; };

[numthreads(1, 1, 1)]
void main() {
    uint64_t address = In[0];
    Out[0] = vk::RawBufferLoad<uint>(address + 4);
    uint4 four = vk::RawBufferLoad<uint4>(address, 16);
    Out[1] = four.z;
    Out[2] = four.w;
    float2x2 m = vk::RawBufferLoad<float2x2>(address + 16, 8);
    Out[3] = m._11 + m._22;
    Link link = vk::RawBufferLoad<Link>(address + 32);
    Out[4] = link.weight;
    Out[5] = vk::RawBufferLoad(link.next);
    Out[6] = vk::RawBufferLoad<bool>(address + 48);
}
