// A scalar output must be set before it is read, and before the function returns.

void update(inout float x) { x += 1; }
bool fill(out float x) { x = 1; return true; }

void never(out float y) {
} // warning: [-Wparameter-usage]

void read(float x, out float y) {
    y = max(x, y); // warning: [-Wparameter-usage]
}

void passed(out float y) {
    update(y); // warning: [-Wparameter-usage]
}

bool early(float x, out float y) {
    if (x < 0)
        return false; // warning: [-Wparameter-usage]
    y = x;
    return true;
}

void sometimes(float x, out float y) {
    if (x > 1) // warning: [-Wparameter-usage]
        y = 1;
}

void only_maybe(int count, out int y) {
    for (int i = 0; i < count; i++)
        y = i;
}

void switched(int x, out int y) {
    switch (x) {
    case 0: y = 1; break;
    default: break; // warning: [-Wparameter-usage]
    }
}

void both(float x, out float y) {
    if (x > 1) y = 1;
    else fill(y);
}

void endless(float x, out float y) {
    while (true) {
        if (fill(y) && y > x) break;
    }
}

void excused([maybe_unused] out float y, out float2 vectors_are_not_followed) {}

[numthreads(1, 1, 1)]
void main() {}
