// In `lib_6_x`, a function takes a resource.
// libraries: SHADER BY_DXC OURS
// only: dxil
// model: 6.2
// in: 7 9
// out: 16 63

int add(StructuredBuffer<int> numbers);
void put(RWStructuredBuffer<int> numbers, uint index, int value);

#ifdef BY_DXC
export int add(StructuredBuffer<int> numbers) { return numbers[0] + numbers[1]; }
#endif

#ifdef OURS
export void put(RWStructuredBuffer<int> numbers, uint index, int value) { numbers[index] = value; }
#endif

#ifdef SHADER
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    put(Out, 0, add(In));
    put(Out, 1, In[0] * In[1]);
}
#endif
