// A selector equals its label only in a case that has one label and that nothing falls into.
// in: 0 1 2 3 4 9
// out: 10 11 2 3 4 9

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

[numthreads(6, 1, 1)]
void main(uint id : SV_GroupIndex) {
    int selector = In[id], result = 0;
    switch (selector) {
    case 0:
        result = selector + 10;
        break;
    case 1:
        result = 10;
    case 2:
        result += selector;
        break;
    case 3:
    case 4:
        result = selector;
        break;
    default:
        result = selector;
    }
    Out[id] = result;
}
