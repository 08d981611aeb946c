// Enumerators count on from the last, and a scoped enum converts by a cast.
// in: 6
// out: 5 6 -1 2 3

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

enum Level { Low, High = 5, Higher, Under = -1 };
enum class Flags : uint { None, Read = 1 << 0, Write = 1 << 1 };

[numthreads(1, 1, 1)]
void main() {
    Out[0] = High;
    Out[1] = Level::Higher;
    Out[2] = Under;
    switch ((Level)In[0]) {
        case Higher: Out[3] = (int)Flags::Write; break;
        default: Out[3] = (int)Flags::None; break;
    }
    int sized[High - 2];
    Out[4] = sizeof(sized) / 4;
}
