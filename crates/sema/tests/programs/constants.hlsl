// Integers wrap at their type's width, divide toward zero, and shift by the low bits of the count.
HOLDS(-7 / 2 == -3 && -7 % 2 == -1 && 7 % -2 == 1);
HOLDS(0u - 1 == 0xffffffffu && 0xffffffffu / 2 == 0x7fffffff);
HOLDS(int(0x7fffffff) + int(1) < 0);
HOLDS((int(-8) >> 1) == -4 && (0x80000000u >> 31) == 1);
HOLDS((12 & 10) == 8 && (12 | 10) == 14 && (12 ^ 10) == 6 && ~5 == -6);
HOLDS(int(-1) > 1u && int(-1) < 1ll && 1ull << 40 == 0x10000000000ull);
HOLDS(3 >= 3 && 3 <= 3 && !(3 > 3) && 'A' == 65 && 010 == 8);

HOLDS(true > false && (true ^ true) == false && (true | false) && !(true & false) && true + true == 2);
HOLDS((false || true) && !(false && true) && (0.5 ? 1 : 2) == 1 && +true == 1);

// A float has 24 bits of mantissa, and a double 53.
HOLDS(16777216.0f + 1.0f == 16777216.0f && 16777216.0l + 1.0l > 16777216.0l);
HOLDS(1.5f - 0.25f == 1.25f && -5.5f % 2.0f == -1.5f);
HOLDS(int(-2.9f) == -2 && uint(2.9f) == 2 && float(16777217) == 16777216.0f && bool(0.1f));

HOLDS(sizeof(bool) == 4 && sizeof(float3) == 12 && sizeof(double2x3) == 48 && sizeof(int[3][2]) == 24);
struct Padded {
    float first;
    double second;
    int third;
};
HOLDS(sizeof(Padded) == 24);

enum Level { Low = -1, Middle, High = Middle + 10, Highest };
enum class Flag : uint64_t { Top = 1ull << 63 };
HOLDS(Middle == 0 && Highest == 11 && uint64_t(Flag::Top) >> 63 == 1 && sizeof(Flag) == 8);

static const int Width = 3;
struct Fields {
    uint low : Width;
    uint : 5;
    uint high : 24;
};
HOLDS(sizeof(Fields) == 4);

// The parts of constant aggregates are constants too.
struct Range {
    int first;
    uint2 rest;
    Level level;
};
static const Range Ranges[] = {1, 2.5, 3, High, int3(4, 5, 6), Low};
static const int3 Size = int3(8, 4, 2);
static const int2x2 Square = {1, 2, 3, 4};
static const int Flat[3] = (int[3])Size;
static const int3 Doubled = -Size * 2;
static const int2 Chosen = Width > 2 ? Size.zy : Size.xy;
HOLDS(sizeof(Ranges) == 32 && Ranges[0].rest.x == 2 && Ranges[1].first == 4 && Ranges[1].rest[1] == 6);
HOLDS(Ranges[0].level == High && Size.zyx.x == 2 && Square[1][0] == 3 && Flat[1] == 4);
HOLDS(Doubled.y == -8 && Chosen.x == 2 && ((int3)7).z == 7);

void locals() {
    const uint2 pair = {6, 7};
    float lengths[pair.y];
    HOLDS(sizeof(lengths) == 28);
}
