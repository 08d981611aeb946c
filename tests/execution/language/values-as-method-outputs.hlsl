// A method's output may be given a value, or a const variable, as in DXC.
// in: 4
// out: 5 8 9 10

StructuredBuffer<uint> In : register(t0);
RWStructuredBuffer<uint> Out : register(u0);

struct Count { uint value; };
struct Stepper {
    uint step(inout Count count) { return ++count.value; }
};

Count make(uint value) { Count count = { value }; return count; }
uint step_const(const Count count) { Stepper stepper; return stepper.step(count); }

[numthreads(1, 1, 1)]
void main() {
    Stepper stepper;
    Out[0] = step_const(make(In[0]));
    uint index = 1;
    while (stepper.step(make(index)) < 5) {
        Out[index] = index + 7;
        ++index;
    }
}
