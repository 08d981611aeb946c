// Conditions, bodies and switches that look mistyped.

#define IS(a, b) (a == b)
#define NOTHING(x)
enum Side { Left, Right, Middle };

int conditions(int a, const int b) {
    if (a = b) a++; // warning: [-Wparentheses]
    while (a |= b) break; // warning: [-Wparentheses]
    if ((a = b)) a++;
    if ((a == b)) a++; // warning: [-Wparentheses-equality]
    if ((b == a)) a++;
    if (IS(a, b)) a++;
    if (a > 1); // warning: [-Wempty-body]
    if (a > 1) NOTHING(a);
    if (a > 1)
        ;
    for (int i = 0; i < a; i++); // warning: [-Wempty-body]
    {
        a++;
    }
    while (a-- > 0);
    if (a > 0)
        if (b > 0) a++;
        else a--; // warning: [-Wdangling-else]
    if (a > 0) {
        if (b > 0) a++;
        else a--;
    }
    return a;
}

int switches(Side side, bool flag) {
    switch (side) { // warning: [-Wswitch]
    case Left: return 1;
    case Right: return 2;
    }
    switch (side) {
    case Left: return 1;
    case 7: return 2; // warning: [-Wswitch]
    default: break;
    }
    switch (flag) { // warning: [-Wswitch-bool]
    case true: return 3;
    }
    switch (5) { // warning: [-Wswitch-constant]
    case 4: return 4;
    }
    return 0;
}

void hints(int a) {
    [unroll] if (a) a++; // warning: [-Wattribute-statement]
    [flatten] while (a) a--; // warning: [-Wattribute-statement]
    [call] if (a) a++; // warning: [-Wattribute-statement]
    [quickly] if (a) a++; // warning: [-Wunknown-attributes]
    [branch] int b = a; // warning: [-Wattribute-statement]
}

[numthreads(1, 1, 1)]
void main() {}
